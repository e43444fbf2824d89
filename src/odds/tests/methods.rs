//! Generates lines that reach each method of the engine, small enough to be played down every path.

use super::programs::{any_of, filled};
use proptest::prelude::*;

/// These go after [`super::programs::RULES`].
pub(super) const RULES: &str = r#"
state score = 0
kind Troop {
  nerve: number
  hurt: number = 0
  fled: flag = false
  shaky = hurt >= nerve
}
roster Troop {
  id | nerve
  t1 | 1
  t2 | 2
  t3 | 2
}
deck pack { 1 | n for n in 1 to 5 }
deck doubles reshuffles { 2 | 1; 1 | n for n in 2 to 3 }
deck events {
  1 | n for n in 1 to 3
  1 | n for n in 4 to 5 do { score += 1 }
  1 | 6 do { shuffle(events) }
}
deck growing { 1 | n for n in 1 to 3; 1 | 4 if score > 0 }
rule next_card { draw(pack) }
rule worth(card) { when card { 1-2 | 3; 3 | 1; else | 0 } }
rule is_high(face) { face >= 2 }
rule rally(troop: Troop) { if d2 > troop.hurt { troop.fled = false } else { troop.hurt += 1 } }
rule test_all(troops: list of Troop) { for t in troops { if d2 >= t.nerve { t.fled = true } } }
rule fled_count { count(all Troop where it.fled) }
rule rolls(n) { for i in 1 to n { d2 + i mod 2 } }
rule mixed_up(n) { pool((n)d2, d3) }
rule list_hits(faces: list of number, needs) { count(faces, >= needs) }
rule pool_hits(rolled: pool of number) {
  if score > 5 { return 0 }
  count(rolled where it > 1)
}
"#;

fn pool() -> BoxedStrategy<String> {
    any_of(&[
        "3d3",
        "4d2",
        "2d4",
        "0d3",
        "4d3kh2",
        "4d3dl",
        "3d3ro1",
        "reroll(3d3, 1)",
        "(3 of skew)",
        "(4 of skew)",
        "(2 of halves)",
        "(3 of (d2 + d2))",
        "pool(2d2, 2d3)",
        "pool(d4, d3, d2, 2)",
        "pool(d2, d2 + 1, d2 + 2, d2 * 2, d2 * 3, d2 - 1, d2 - 2, 0 - d2)",
        "pool(2d3, 3d2kh2)",
        "highest(pool(2d3, d4, 3), 3)",
        "lowest(3d4 where it > 1, 2)",
        "highest(pool(2d4, 2d3) where it != 2, k)",
        "(4d3 where it != 2)",
        "(3d3 where d2 == 1)",
        "pool(for i in 1 to 7 if i != 3 { d2 + i })",
        "pool(for i in 1 to 8 if d2 == 1 { i })",
        "pool(rolls(3))",
        "mixed_up(2)",
        "(3 of draw(pack))",
        "(2 of take(doubles))",
        "(5 of draw(doubles))",
        "{ draw(pack); 2 of draw(pack) }",
        "pool(2 of draw(pack), 3)",
        "matches(4d3)",
        "matches(3 of draw(doubles))",
        "cancel(3d3, 2d3)",
        "cancel(pool(2d3, 2), 3d3 where it > 1)",
    ])
}

/// A number got from the pool `r`. `k` is 2.
fn reading() -> BoxedStrategy<String> {
    any_of(&[
        "sum(r)",
        "count(r)",
        "count(r, 2)",
        "count(r, >= k)",
        "count(r, >= levy.strength)",
        "count(r, >= d2 + 1)",
        "count(r, > count(r, 1))",
        "count(r where it >= 2)",
        "count(r where is_high(it))",
        "sum(r where it != 2)",
        "count(r where d2 < it)",
        "sum(for x in r { x * x })",
        "sum(for x in r if x > 1 { d2 })",
        "max([0] + (for x in r { 3 - x }))",
        "sum(highest(r, k))",
        "sum(lowest(r where it > 1, k))",
        "sum(lowest(highest(r, 3), 2))",
        "(if count(r) > 2 { r[k] } else { 0 })",
        "(if count(r) > 1 { let top = highest(r, k); top[1] * 5 + top[2] } else { 0 })",
        "{ let t = count(r); for i in 1 to min(3, count(r)) { t = t * 5 + r[i] }; t }",
        "(if count(r) > 2 { r[1] - r[3] } else { 0 })",
        "(if count(r) > 0 { highest(r) * 4 + lowest(r) } else { 0 })",
        "(if contains(r, 2) { 1 } else { 0 })",
        "(if count(r) > 0 { count(r, highest(r)) } else { 0 })",
        "(if count(r) > 0 { let low = lowest(r); count(r, > low) * 10 + count(r, < highest(r)) } else { 0 })",
        "{ let t = 0; for i in 1 to min(k, count(r)) { t = t * 5 + r[i] }; t }",
        "{ let s = 2d2; let t = 0; for i in 1 to min(count(r), count(s)) { if r[i] > s[i] { t += 1 } }; t }",
        "{ let t = 0; for i in 2 to 3 { t += r[i] }; t }",
        "count((count(r, 2+))d2, 2)",
        "sum(highest(r where it != 1, k)) * 10 - count(r, 1)",
        "(if count(r) > 1 { sorted(r)[k] } else { 0 })",
        "list_hits(r, 2)",
        "hits(r, k)",
        "pool_hits(r)",
        "beats(r, 2d3)",
        "beats([3, 2], r)",
        "count(matches(r), 2+)",
        "sum(highest(matches(r), 1))",
        "sum(cancel(r, 2d2))",
        "count(cancel([1, 2, 2], r))",
        "{ let t = 0; for x in r { t += x mod 2 }; t }",
        "{ let a = 0; let b = 0; for x in r { if x > 1 { a += d2 } else { b -= 1 } }; a * 10 + b }",
        "{ let t = 0; for x in r { t = t * 2 + x }; t }",
        "{ let t = 0; for x in r { if x >= 2 { t = max(t, d2) + 1 } }; t }",
        "{ let t = 0; for x in r { if x == 2 { t = t * 3 } else { t = 1 - t } }; t }",
        "{ let t = 0; for x in r { if t > 2 { break }; t += x }; t }",
        "{ for x in r { if is_high(x) { score += 1 } }; score }",
        "{ let t = 0; for x in r { t += count(r, x) }; t }",
        "{ for x in r { require x < 3 else \"high\" }; 0 }",
        "{ let xs = [1]; for x in r { if x > 1 { xs += x } }; sum(xs) + count(xs) }",
    ])
}

fn pool_readings() -> BoxedStrategy<String> {
    let forms = any_of(&[
        "@",
        "@",
        "@ - @",
        "@ * 3 + @",
        "@ + @ / 2",
        "[@, @]",
        "let a = @; let b = @ + a * k; [a, b]",
        "let a = @; let more = d2; a + more + @",
        "if (@) > 1 { @ } else { -1 }",
        "let total = d2; total += @; total += @; total",
        "let total = 0; for turn in 1 to 2 { total += @ }; total",
    ]);
    (pool(), filled(forms, '@', reading()))
        .prop_map(|(pool, readings)| format!("let k = 2; let r = {pool}; {readings}"))
        .boxed()
}

/// Dice that are rolled for each hit of earlier dice, with counts that are and are not sums of what each die earns.
fn rolls_for_hits() -> BoxedStrategy<String> {
    let first = any_of(&[
        "2d2",
        "3d2",
        "2d3",
        "2d4",
        "3d2kh2",
        "reroll(2d2, 1)",
        "(3d2 where it > 1)",
        "pool(d2, d3)",
        "pool(2d2, 2)",
        "(2 of draw(doubles))",
    ]);
    let hits = any_of(&[
        "count(r, 2+)",
        "count(r, >= k)",
        "count(r)",
        "count(r where it > 1)",
        "count(r, 1) + count(r, 1)",
        "count(r) - count(r, 1)",
        "count(r, 2+) - count(r, 1)",
        "count(r, 2) * (k - 1)",
        "count(r, 2) * (1 / k)",
        "count(r, 2) + 1",
        "1 - count(r, 2)",
        "min(1, count(r, 2))",
        "(if k > 1 { count(r, 2) } else { 0 })",
        "(if k > 2 { count(r, 2) } else { 1 })",
    ]);
    let more = any_of(&[
        "count((hits)d2, 2)",
        "count((hits)d2)",
        "count((hits)d2, >= k) + hits",
        "count((hits)d2, > hits)",
        "count((count((hits)d2, 1))d2, 1)",
        "count(reroll((hits)d2, 1), 2)",
        "count((hits)d2 where it > 1)",
        "sum((hits)d2)",
        "sum((hits)d2kh1)",
        "(hits)d2 + (hits)d2",
        "(hits)d2 + d2",
        "count((hits)d2, 2) * 3 - count((hits)d2, 1)",
        "sum(hits of skew)",
        "sum(hits of (d2 + hits))",
        "count(hits of luck, 1+)",
        "sum(hits of draw(pack))",
        "{ let s = (hits)d2; count(s, 1) * 10 + sum(s) }",
    ]);
    let last = any_of(&["more", "[hits, more]", "score += more; score", "more * more"]);
    (first, hits, more, last)
        .prop_map(|(first, hits, more, last)| {
            format!("let k = 2; let r = {first}; let hits = {hits}; let more = {more}; {last}")
        })
        .boxed()
}

fn folded_lists() -> BoxedStrategy<String> {
    let list = any_of(&[
        "(for i in 1 to 4 { d3 })",
        "(for i in 1 to 4 { d2 * i })",
        "(for i in 1 to d3 { d2 })",
        "(for i in [3, 1, 3] if d2 == 1 { i + d2 })",
        "(for i in 1 to 3 { draw(pack) })",
        "(for i in 1 to 3 { worth(next_card) })",
        "(for i in 1 to 3 { score += d2; score })",
        "(for i in 1 to 3 { score += 1; score * d2 })",
        "(for i in 1 to 2 { sum(for j in 1 to 2 { d2 }) })",
        "(for x in (for i in 1 to 3 { d3 }) if x > 1 { x - d2 })",
        "{ let xs = []; for i in 1 to 2 { for j in 1 to 2 { xs += d2 } }; xs }",
        "{ let xs = [2]; while count(xs) < 4 and d2 == 1 { xs += d2 }; xs }",
        "rolls(3)",
        "[d2 + 0, 2, d3 - 1, luck]",
        "[draw(pack), d2 * 2, draw(pack)]",
    ]);
    let forms = any_of(&[
        "sum(%)",
        "count(%)",
        "count(%, 2+)",
        "max(% + [0])",
        "sum(highest(%, 2))",
        "sum(lowest(%, 2)) + score",
        "let xs = %; [sum(xs), count(xs, 2), count(xs)]",
        "let xs = %; if count(xs) > 1 { xs[2] } else { 0 }",
        "let xs = pool(%); if count(xs) > 1 { xs[2] } else { 0 }",
        "let xs = %; xs += d2; sum(xs)",
        "let xs = %; count(xs, >= d3)",
        "min(% + [9]) * 10 + max(d2, 1, d3, d2 + 1)",
        "let xs = %; let t = 0; for i in 1 to min(2, count(xs)) { t = t * 10 + xs[i] }; t",
        "let xs = sorted(%); if count(xs) > 1 { xs[2] * 10 + count(xs, 3) } else { 0 }",
        "let xs = sorted(%); let t = 0; for i in 1 to min(2, count(xs)) { t = t * 10 + xs[i] }; t",
        "sorted(%)[1]",
        "list_hits(%, 2)",
        "%",
    ]);
    filled(forms, '%', list)
}

fn sums() -> BoxedStrategy<String> {
    let term = any_of(&[
        "d2",
        "2d2",
        "d3",
        "3d2kh2",
        "3d3kl2",
        "skew",
        "halves",
        "3",
        "k",
        "a",
        "count(2d3, 3)",
        "shot(levy)",
        "luck",
        "draw(pack)",
        "max(d2, d2)",
        "wound(levy, d2)",
        "sum(3d2 where it > 1)",
    ]);
    let forms = any_of(&[
        "@ + @",
        "@ - @",
        "(@ + @) * 5",
        "k * (@ - @)",
        "@ * 1000 + @",
        "@ / 2 + @",
        "@ * @",
        "sum([@, @, d2 * 3])",
        "sum([d2, 2d2, d2]) - @",
        "max([@, d2 + 1, @])",
    ]);
    let part = filled(forms, '@', term);
    let forms = any_of(&[
        "@ + @",
        "(@) * 7 - (@)",
        "let b = @; let c = @; b * 3 + c",
        "let b = @; b + b + (@)",
        "let b = 0; for i in 1 to 2 { b += @ }; b",
        "let b = @; let r = 2d2; b += count(r, 1); b += count(r, 2) * 2; b += d2; b",
    ]);
    filled(forms, '@', part).prop_map(|sum| format!("let k = 2; let a = d2; {sum}")).boxed()
}

fn units() -> BoxedStrategy<String> {
    let step = any_of(&[
        "for t in all Troop { if d2 >= t.nerve { t.fled = true } }",
        "for t in all Troop { t.hurt += d2 - 1 }",
        "for t in all Troop if not t.fled { rally(t) }",
        "for t in all Troop where it.nerve > 1 { rally(t) }",
        "for turn in 1 to 2 { for t in [t1, t2] { rally(t) } }",
        "for turn in 1 to 2 { for t in all Troop { if t.nerve == turn { t.hurt = t.hurt * 2 + d2 } } }",
        "for t in [t1, t1, t2] { t.hurt += d2; t.fled = t.shaky }",
        "for t in all Troop { t.hurt += t1.hurt + d2 }",
        "for t in all Troop { t.hurt += d2; score += t.hurt }",
        "for t in all Troop { t.fled = fled_count < d2 }",
        "for t in all Troop { t.hurt += d2; require t.hurt < 2 or t.nerve < 2 else \"{t}\" }",
        "{ let last = t3; for t in all Troop { last.hurt += d2; last = t } }",
        "for t in all Troop { t.fled = d2 == 1; if t.fled { break } }",
        "{ let failed = all Troop where d2 >= it.nerve; for t in failed { t.fled = true }; score += count(failed) }",
        "{ let hit = all Troop where d2 > it.hurt; for t in hit { t.hurt += count(hit) } }",
        "{ let hit = all Troop where d2 == 1; score += count(hit); for t in hit { t.hurt += score } }",
        "{ let hit = all Troop where d2 == 1; for t in hit { t.hurt += 1 }; for t in hit { t.fled = t.shaky }; score += sum(hit.hurt) }",
        "{ let hit = all Troop where d2 == 1; for t in hit { t.hurt += 1; break }; score += count(hit) }",
        "{ let hit = [t1]; for t in [t2, t3] { if d2 == 1 { hit += t } }; for t in hit { t.hurt += 1 }; score += count(hit) }",
        "{ let hit = all Troop where false; let before = hit; for t in all Troop { if d2 == 1 { hit += t } }; for t in before { t.hurt += 1 }; score += count(hit) }",
        "{ let hit = []; for t in all Troop { if d2 == 1 { hit += t } }; for t in hit { t.hurt += 1 }; score += count(hit) }",
        "test_all(all Troop)",
        "test_all(all Troop where it.shaky)",
        "t2.fled = d2 == 1",
        "score += fled_count",
        "add(Troop, nerve: 1)",
    ]);
    let reading = any_of(&[
        "fled_count",
        "count(all Troop where it.shaky)",
        "sum((all Troop).hurt)",
        "sum((all Troop where not it.fled).nerve)",
        "count(all Troop where it.fled or t1.shaky)",
        "sum(for t in all Troop { 6 / (2 - t.hurt) })",
        "max((all Troop).hurt)",
        "t2.hurt",
        "score",
    ]);
    let forms = any_of(&["$; @", "$; $; @", "$; @ * 10 + @", "let before = @; $; @ - before"]);
    filled(filled(forms, '@', reading), '$', step)
}

fn cards() -> BoxedStrategy<String> {
    let step = any_of(&[
        "if @ > 3 { score += 1 }",
        "score += worth(@)",
        "score += @ mod 2",
        "{ let n = 0; while n < 3 and @ != 3 { n += 1 }; score += n }",
        "{ let card = @; if d2 == 1 and card > 2 { score += 2 } }",
        "if @ <= score { score = 0 } else { score += 1 }",
        "score += count(2 of @, 1-2)",
        "score += sum(2 of @)",
        "score += 12 / (@ - score)",
        "require @ != 2 else \"two\"",
        "@",
    ]);
    let last = any_of(&[
        "score",
        "score",
        "score + count(left(pack))",
        "score + sum(left(pack))",
        "score + @",
    ]);
    let draw = any_of(&[
        "draw(pack)",
        "next_card",
        "take(pack)",
        "draw(doubles)",
        "draw(events)",
        "take(growing)",
        "draw(orders(Red))",
    ]);
    let between = any_of(&["", "", "", "shuffle(pack); shuffle(growing);"]);
    (step.clone(), between, step, last, draw)
        .prop_map(|(a, between, b, last, draw)| {
            format!("{a}; {between} {b}; {last}").replace('@', &draw)
        })
        .boxed()
}

/// Rolls of many outcomes, and then sums and tests by which those part company or do not.
fn branchings() -> BoxedStrategy<String> {
    let roll =
        any_of(&["d8", "2d4 + 0", "sum(3d3)", "d6 * 2", "d8 / 2", "draw(events)", "luck + d6"]);
    let step = any_of(&[
        "if x > 3 { a += 1 }",
        "if x > a { a += 2 } else { b -= 1 }",
        "if x > 5 { a = x } else if x < 3 { b = x * 2 }",
        "if x mod 2 == 0 and x > b { b = a - x }",
        "a = min(x, 3); if a == 3 { x = 0 }",
        "b = max(a, x) - x",
        "x = x * 2 - 7",
        "{ let swap = a; a = x; x = swap }",
        "for i in 1 to min(3, floor(x)) { a += i }",
        "for i in 1 to 3 { if x > 2 * i { b += 1 } else { break } }",
        "if x > 4 { a += d6 }",
        "if x < 3 { score += 1 }",
        "if x > 6 { a = 1 / 2 }",
        "if x > 4 { a += 9223372036854775807 }",
        "if x == 2 { b = 6 mod (a - 1) }",
        "require x != 4 else \"four\"",
        "while x > 5 { x -= 3; b += 1 }",
        "{ let r = 2d3; if r[1] > x - 3 { a += r[2] } else { b += 1 } }",
        "{ let r = 3d3; let s = 2d3; for i in 1 to 2 { if r[i] > s[i] { a += 1 } else { b += 1 } } }",
    ]);
    let last =
        any_of(&["a", "[a, b]", "a + b + score", "a > b", "[x, a]", "if x > 2 { a } else { b }"]);
    (roll, step.clone(), step, last)
        .prop_map(|(roll, first, second, last)| {
            format!("let a = 1; let b = 0; let x = {roll}; {first}; {second}; {last}")
        })
        .boxed()
}

pub(super) fn line() -> impl Strategy<Value = String> {
    prop_oneof![5 => pool_readings(), 3 => rolls_for_hits(), 3 => branchings(), 2 => folded_lists(), 2 => sums(), 2 => units(), 2 => cards()]
}
