"""Runs Sandtable beside icepool, dyce and LuaJIT, checks that the answers agree, and prints ratios.

Needs `pip install -r tests/bench/requirements.txt`, `luajit` on the path, and Linux or macOS.
Give the names of parts to run only those: odds, cliffs, sim, games, cold.
Every time is processor time. PROFILE names another of Cargo's profiles than `release`.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import zip_longest
from operator import truediv
from pathlib import Path
from statistics import geometric_mean, median

from peers import CLIFFS, PROBLEMS, Model

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PROFILE = os.environ.get("PROFILE", "release")
BUILT = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / PROFILE
SANDTABLE = str(BUILT / "sandtable")
ROUNDS = 7
SLOW_MS = 2_000
TRIALS = 10_000_000
SIMULATED = {
    "morale(2d6 + 4) with flanked": "morale",
    "count(10d6, 5+)": "count",
    "volley(10)": "volley",
    "first_event": "first_event",
    "risk(10, 10)": "risk",
}


def timed(command: list[str]) -> tuple[float, float, str]:
    """The seconds that a whole process takes on one core, its peak megabytes, and its output."""
    one_core = {**os.environ, "RAYON_NUM_THREADS": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=one_core) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit, output


@dataclass
class Solved:
    """One program's answer to a problem, and its compute times in ms, one for each round."""

    command: list[str]
    odds: dict[str, str] = field(default_factory=dict)
    first: list[float] = field(default_factory=list)
    again: list[float] = field(default_factory=list)

    def add_round(self) -> None:
        """The median of three fresh processes. One that takes over two seconds is run only once."""
        if self.first and self.first[0] > SLOW_MS:
            self.first.append(self.first[0])
            return
        runs = [json.loads(timed(self.command)[2])]
        if 1e3 * runs[0]["seconds"] <= SLOW_MS:
            runs += [json.loads(timed(self.command)[2]) for _ in range(2)]
        self.odds = runs[0]["odds"]
        self.first.append(1e3 * median(run["seconds"] for run in runs))
        self.again.append(1e3 * median(run.get("again", 0) for run in runs))


def agree(ours: dict[str, str], theirs: dict[str, str]) -> bool:
    """Exactly, unless the dice have no end, which each side cuts off in its own place."""
    if sum(map(Fraction, ours.values())) == 1:
        return ours == theirs
    gaps = (Fraction(ours.get(it, 0)) - Fraction(theirs.get(it, 0)) for it in ours | theirs)
    return all(abs(gap) < 1e-11 for gap in gaps)


def ratios(rules: str, problems: dict[str, dict[str, Model]]) -> list[tuple[float, float, float]]:
    """Prints a row for each problem. Gives the faster peer's time, and Sandtable's two ratios."""
    found = []
    for line, models in problems.items():
        ours = Solved([str(BUILT / "examples" / "time-odds"), str(HERE / rules), line])
        peers = [Solved([sys.executable, str(HERE / "peers.py"), peer, line]) for peer in models]
        # A shared machine's speed drifts, so only times from the same round are compared.
        for _ in range(ROUNDS):
            for side in [ours, *peers]:
                side.add_round()
        if not all(agree(ours.odds, peer.odds) for peer in peers):
            sys.exit(f"the answers differ for {line}")
        best = min((peer.first for peer in peers), key=median)
        first, again = (median(map(truediv, best, own)) for own in (ours.first, ours.again))
        found.append((median(best), first, again))
        own = f"{median(ours.first):.2f} | {median(ours.again):.2f}"
        theirs = " | ".join(f"{median(peer.first):,.1f}" for peer in peers)
        print(f"| `{line}` | {own} | {theirs} | {first:.1f}× |", flush=True)
    return found


def summary(what: str, found: list[float]) -> None:
    print(f"\n{what}: geometric mean {geometric_mean(found):.1f}×, least {min(found):.2f}×")


def summaries(what: str, found: list[tuple[float, float, float]]) -> None:
    summary(what, [first for _, first, _ in found])
    summary("The same, by the second time", [again for _, _, again in found])


def odds() -> None:
    print("| Line | Sandtable, ms | Again, ms | icepool, ms | dyce, ms | Ratio to the faster |")
    print("|---|---|---|---|---|---|")
    found = ratios("problems.rules", PROBLEMS)
    summaries("Where the faster peer takes over 5 ms", [it for it in found if it[0] > 5])


def cliffs() -> None:
    print("| Line | Sandtable, ms | Again, ms | icepool, ms | Ratio |\n|---|---|---|---|---|")
    summaries("All of them", ratios("cliffs.rules", CLIFFS))


def sim() -> None:
    print("| Line | Sandtable, millions a second | LuaJIT | Ratio |\n|---|---|---|---|")
    found = []
    for line, name in SIMULATED.items():
        trials = TRIALS // 20 if name == "risk" else TRIALS
        command = [SANDTABLE, "sim", "-r", str(HERE / "problems.rules"), "--json", "-n"]
        lua = ["luajit", str(HERE / "trials.lua"), name, str(trials)]
        runs = [(timed([*command, str(trials), line]), timed(lua)) for _ in range(5)]
        counts = (outcome["count"] for outcome in json.loads(runs[0][0][2])["outcomes"])
        # The last outcome can be so rare that one side never meets it.
        for own, theirs in zip_longest(counts, map(int, runs[0][1][2].split()), fillvalue=0):
            if abs(own - theirs) > 6 * (own + theirs) ** 0.5:
                sys.exit(f"the simulations differ for {line}")
        ours, luajit = (trials / 1e6 / median(run[side][0] for run in runs) for side in (0, 1))
        found.append(ours / luajit)
        print(f"| `{line}` | {ours:.2f} | {luajit:.2f} | {ours / luajit:.2f}× |", flush=True)
    summary("All of them", found)


def games() -> None:
    print("| Game | Line | Whole process, ms |\n|---|---|---|")
    peak = 0.0
    for row in (HERE / "commands.tsv").read_text(encoding="utf-8").splitlines():
        game, line = row.split("\t")
        runs = [timed([SANDTABLE, "odds", "-r", game, "--json", line]) for _ in range(5)]
        peak = max(peak, *(run[1] for run in runs))
        print(f"| {game} | `{line}` | {1e3 * median(run[0] for run in runs):.0f} |")
    print(f"\nPeak memory: at most {peak:.0f} MB")


def cold() -> None:
    roll = [SANDTABLE, "roll", "-r", "arriba", "event"]
    python = [sys.executable, "-c", "import icepool; print(icepool.d8.sample())"]
    runs = [(timed(roll)[0], timed(python)[0]) for _ in range(31)]
    ours, theirs = (1e3 * median(run[side] for run in runs) for side in (0, 1))
    print(f"One roll from a cold process: Sandtable {ours:.1f} ms, icepool {theirs:.1f} ms,")
    print(f"ratio {theirs / ours:.1f}")


PARTS: dict[str, Callable[[], None]] = {
    "odds": odds,
    "cliffs": cliffs,
    "sim": sim,
    "games": games,
    "cold": cold,
}

if __name__ == "__main__":
    build = ["cargo", "build", "--quiet", "--profile", PROFILE, "--bins", "--example", "time-odds"]
    subprocess.run(build, cwd=ROOT, check=True)
    sys.set_int_max_str_digits(0)
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
        print()
