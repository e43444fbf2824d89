#!/bin/sh
# Fills corpus/ with first inputs. Usage: seed.sh SANDTABLE_BINARY
set -eu
here=$(cd "$(dirname "$0")" && pwd)
cases=$here/../cases
corpus=$here/corpus
mkdir -p "$corpus/parser" "$corpus/checker" "$corpus/spreadsheet" "$corpus/save"

find "$cases" "$here/../../rules" "$here/../../examples" -name '*.rules' -size -8k | while read -r file; do
  name=$(cksum <"$file" | cut -d' ' -f1)
  cp "$file" "$corpus/parser/$name"
  cp "$file" "$corpus/checker/$name"
done

# The first byte picks what the spreadsheet is read as.
for use in 0 1 2 3 4 5 6 7; do
  for file in "$cases"/house/*.csv; do
    { printf %s $use; cat "$file"; } >"$corpus/spreadsheet/$use-$(basename "$file")"
  done
done

rm -f "$corpus/save/game"
"$1" play --quiet --seed 1 --save "$corpus/save/game" >/dev/null <<'LINES'
choice Side { Red, Blue }
kind Unit { side: Side; men: 0 to 9 = 6; foe: Unit = none; arms: dice = 2d6kh1 }
state hand(side: Side): list of text = []
state score = (lost: 1/2, fled: false)
deck cards reshuffles { 2 | "March"; 1 | "Lull" do { score = (1, true) } }
rule fight { for u in all Unit { u.men -= roll(u.arms) }; hand(Red) += take(cards); score.lost + 1 }
let guard = add(Unit, name: "Guard", side: Red)
fight
let kept = 3d6
draw cards
undo
redo
LINES
