"""Runs Sandtable beside icepool, dyce and LuaJIT, checks that the answers agree, and prints ratios.

Needs `pip install -r tests/bench/requirements.txt`, `luajit` on the path, and Linux or macOS.
Give the names of parts to run only those: odds, sim, games, cold.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from peers import PROBLEMS

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
RELEASE = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"
SANDTABLE = str(RELEASE / "sandtable")
TRIALS = 30_000_000


def timed(command: list[str]) -> tuple[float, float, str]:
    """The seconds that a whole process takes on one core, its peak megabytes, and its output."""
    one_core = {**os.environ, "RAYON_NUM_THREADS": "1"}
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=one_core) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return time.perf_counter() - began, usage.ru_maxrss / unit, output


def solved(command: list[str]) -> tuple[float, Any]:
    """The median compute time in ms, each in a fresh process, and the odds."""
    runs = [json.loads(timed(command)[2])]
    runs += [json.loads(timed(command)[2]) for _ in range(4 if runs[0]["seconds"] < 2 else 0)]
    return 1e3 * median(run["seconds"] for run in runs), runs[0]["odds"]


def odds() -> None:
    print("| Line | Sandtable, ms | icepool, ms | dyce, ms | Ratio to the faster |")
    print("|---|---|---|---|---|")
    counted = []
    for line, models in PROBLEMS.items():
        ours, answer = solved([str(RELEASE / "examples" / "time-odds"), line])
        peers = [solved([sys.executable, str(HERE / "peers.py"), peer, line]) for peer in models]
        if any(theirs != answer for _, theirs in peers):
            sys.exit(f"the answers differ for {line}")
        best = min(took for took, _ in peers)
        counted += [best / ours] if best > 5 else []
        times = " | ".join(f"{took:,.1f}" for took, _ in peers)
        print(f"| `{line}` | {ours:.2f} | {times} | {best / ours:.0f}× |", flush=True)
    mean, least = geometric_mean(counted), min(counted)
    print(
        f"\nWhere the faster peer takes over 5 ms: geometric mean {mean:.0f}×, least {least:.0f}×"
    )


def sim() -> None:
    line = "morale(2d6 + 4) with flanked"
    command = [SANDTABLE, "sim", "-r", str(HERE / "problems.rules"), "--json", "-n", str(TRIALS)]
    lua = ["luajit", str(HERE / "morale.lua"), str(TRIALS)]
    runs = [(timed([*command, line]), timed(lua)) for _ in range(5)]
    counts = [outcome["count"] for outcome in json.loads(runs[0][0][2])["outcomes"]]
    for count, theirs in zip(counts, map(int, runs[0][1][2].split()), strict=True):
        if abs(count - theirs) > 6 * (count + theirs) ** 0.5:
            sys.exit("the simulations differ")
    ours, luajit = (TRIALS / 1e6 / median(run[side][0] for run in runs) for side in (0, 1))
    print(f"`{line}`, millions a second on one core:")
    print(f"Sandtable {ours:.1f}, LuaJIT {luajit:.1f}, ratio {ours / luajit:.2f}")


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


PARTS: dict[str, Callable[[], None]] = {"odds": odds, "sim": sim, "games": games, "cold": cold}

if __name__ == "__main__":
    build = ["cargo", "build", "--quiet", "--release", "--bins", "--example", "time-odds"]
    subprocess.run(build, cwd=ROOT, check=True)
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
        print()
