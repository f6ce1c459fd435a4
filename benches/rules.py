"""Measure rules files beside an earlier playbreed, on one thread, in one sitting.

    python benches/rules.py EARLIER_PROGRAM [--games FOLDER] [--seed N]

It needs a release build. FOLDER holds the seven games that are named below, as `examples` does.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parent.parent
PLAYBREED = ROOT / "target" / "release" / "playbreed"
SEATS = {"2048": 1, "cantstop": 2, "checkers": 2, "dots": 2, "hex": 2, "ultimate": 2, "yahtzee": 1}
STYLES = sorted((ROOT / "tests" / "games" / "styles").glob("*.luau"))
WITH_CHAMPIONS = ["hex", "checkers", "dots", "ultimate"]
ROUNDS = 3
SECONDS = 3


class Workload(NamedTuple):
    program: Path
    game: str
    players: list[str]
    compiled: bool = True


def run(program: Path, *arguments: str, compiled: bool = True) -> Any:
    command = [str(program), *arguments, "--threads", "1", "--json"]
    environment = os.environ | {"PLAYBREED_COMPILE": "on" if compiled else "off"}
    return json.loads(subprocess.run(command, check=True, capture_output=True, env=environment).stdout)


def rate(workload: Workload, games: int, seed: int) -> float:
    program, game, players, compiled = workload
    flags = ["--games", str(games), "--seed", str(seed)]
    result = run(program, "match", game, *players, *flags, compiled=compiled)
    return float(result["games"] / result["seconds"])


def games_in_time(workload: Workload) -> int:
    games = 20
    while (seconds := games / rate(workload, games, 0)) < SECONDS / 6:
        games *= 3
    return 2 * round(games * SECONDS / seconds / 2)


def compare(name: str, ours: Workload, theirs: Workload, seed: int) -> float:
    """Prints the median rate of each, taken in turn, and returns the median ratio."""
    sized = [(workload, games_in_time(workload)) for workload in (ours, theirs)]
    rounds = [[rate(workload, games, seed + turn) for workload, games in sized] for turn in range(ROUNDS)]
    our_rate, their_rate = (statistics.median(side) for side in zip(*rounds, strict=True))
    ratio = statistics.median(one / other for one, other in rounds)
    print(f"{name:<36}{our_rate:>12,.0f}{their_rate:>12,.0f}{ratio:>10,.2f}", flush=True)
    return ratio


def breed(program: Path, game: str, seed: int, folder: Path) -> str:
    quick = ["--set", "verdict.games=2", "--set", "verdict.opponents=[]"]
    run(program, "evolve", game, "--time", "15s", "--seed", str(seed), "--out", str(folder), *quick)
    return str(folder / "champion.json")


def seconds_to_compile(game: str) -> float:
    """What compiling adds to a whole command that plays two games."""

    def seconds(compiled: bool) -> float:
        start = time.perf_counter()
        run(PLAYBREED, "match", game, "random", "random", "--games", "2", compiled=compiled)
        return time.perf_counter() - start

    return statistics.median(seconds(True) - seconds(False) for _ in range(9))


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure rules files beside an earlier playbreed.")
    parser.add_argument("earlier", type=Path, metavar="EARLIER_PROGRAM")
    parser.add_argument("--games", type=Path, default=ROOT / "examples", metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    options = parser.parse_args()
    files = {name: str(options.games / f"{name}.luau") for name in SEATS}

    def beside_earlier(label: str, name: str, player: str) -> float:
        ours, theirs = (
            Workload(program, files[name], [player] * SEATS[name]) for program in (PLAYBREED, options.earlier)
        )
        return compare(f"{label} {name}", ours, theirs, options.seed)

    print(f"{f'games a second, median of {ROUNDS}':<36}{'now':>12}{'earlier':>12}{'ratio':>10}")
    ratios = [beside_earlier("random", name, "random") for name in SEATS]
    print(f"{'geometric mean':<60}{statistics.geometric_mean(ratios):>10,.2f}")
    with tempfile.TemporaryDirectory() as folder:
        champions = {
            name: breed(options.earlier, files[name], options.seed, Path(folder) / name)
            for name in WITH_CHAMPIONS
        }
        ratios = [beside_earlier("one ply,", name, champion) for name, champion in champions.items()]
    print(f"{'geometric mean':<60}{statistics.geometric_mean(ratios):>10,.2f}")
    built_in, in_luau = (
        Workload(PLAYBREED, game, ["random"] * 2)
        for game in ("connect4", str(ROOT / "examples" / "connect4.luau"))
    )
    compare("random connect4, built in / Luau", built_in, in_luau, options.seed)
    for file in STYLES:
        on, off = (Workload(PLAYBREED, str(file), ["random"] * 2, compiled) for compiled in (True, False))
        compare(f"random {file.stem}, on / off", on, off, options.seed)
    for game in [*files.values(), *map(str, STYLES)]:
        print(f"{f'seconds to compile {Path(game).stem}':<36}{seconds_to_compile(game):>12.3f}")


if __name__ == "__main__":
    main()
