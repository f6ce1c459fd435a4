"""Breed an Othello bot for a contest's limit on size, build it in C, and measure it against a large champion.

    python benches/contest.py [--seeds 101 102 103] [--games 100] [--seconds 0.1] [--generations N]

It needs a release build, a C compiler, Linux, and two cores that have nothing else to do.
"""

import argparse
import json
import lzma
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).parent.parent
MAX_BYTES = 100_000
# What the first release's `evolve othello --seed 1` gives in its 55 s on two cores.
OPPONENT = PROJECT / "tests" / "cases" / "players" / "released-othello.json.xz"


@dataclass
class Figures:
    bytes: int
    without_search: float
    by_the_clock: float
    longest_wait: float
    longest_work: float


def playbreed(folder: Path, *arguments: str) -> Any:
    command = [str(PROJECT / "target" / "release" / "playbreed"), *arguments, "--json"]
    return json.loads(subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout)


def measure(seed: int, games: int, seconds: float, budget: list[str]) -> Figures:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "large.json").write_bytes(lzma.decompress(OPPONENT.read_bytes()))
        flags = [f"--max-bytes={MAX_BYTES}", f"--seed={seed}", "--set=verdict.games=2", *budget]
        playbreed(folder, "evolve", "othello", "--out=small", *flags)
        size = playbreed(folder, "export", "small", "--bot", "-o", "bot.c")["bytes"]
        shutil.copy(PROJECT / "examples" / "othello_contest.c", folder)
        strict = ["-std=c99", "-O2", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
        subprocess.run(["cc", *strict, "othello_contest.c", "-o", "bot"], cwd=folder, check=True)

        def score(seconds: float, opponent: str, games: int) -> float:
            bot = f"bot:{sys.executable} {PROJECT}/benches/contest_adapter.py times-{seconds} ./bot {seconds}"
            result = playbreed(
                folder, "match", "othello", bot, opponent, f"--games={games}", f"--seed={seed}"
            )
            assert result["forfeits"] == [0, 0], result
            return float(result["score"])

        # With no time the bot still looks one ply ahead.
        without_search = score(0, "large.json,depth=1", min(2000, 50 * games))
        by_the_clock = score(seconds, "large.json,depth=2", games)
        times = [line.split() for line in (folder / f"times-{seconds}").read_text().splitlines()]
        wait, work = (max(map(float, column)) for column in zip(*times, strict=True))
        return Figures(size, without_search, by_the_clock, wait, work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103])
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=0.1)
    parser.add_argument("--generations", type=int)
    arguments = parser.parse_args()
    budget = [f"--generations={arguments.generations}"] if arguments.generations else []
    for seed in arguments.seeds:
        print(f"seed {seed}: {measure(seed, arguments.games, arguments.seconds, budget)}", flush=True)


if __name__ == "__main__":
    main()
