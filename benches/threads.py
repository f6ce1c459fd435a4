"""Time the same generations of some recipes on one thread and on two.

    python benches/threads.py othello examples/hex.luau [--seconds 2] [--rounds 3] [--seed 101]

It needs a release build, and two cores that have nothing else to do.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

PLAYBREED = Path(__file__).parent.parent / "target" / "release" / "playbreed"
NO_VERDICT = ["--set=verdict.games=2", "--set=verdict.sims=0"]


def evolve(what: str, seed: int, threads: int, budget: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        flags = [f"--seed={seed}", f"--threads={threads}", budget, f"--out={folder}/run", "--json"]
        command = [str(PLAYBREED), "evolve", what, *flags, *NO_VERDICT]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipes", nargs="+")
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=101)
    arguments = parser.parse_args()
    for what in arguments.recipes:
        generations = evolve(what, arguments.seed, 2, f"--time={arguments.seconds}s")["generations"]
        budget = f"--generations={generations}"
        ratios = []
        for _ in range(arguments.rounds):
            one, two = (evolve(what, arguments.seed, threads, budget)["seconds"] for threads in (1, 2))
            ratios.append(one / two)
        each = " ".join(f"{ratio:.2f}" for ratio in ratios)
        print(f"{what}: {statistics.median(ratios):.2f} over {generations} generations ({each})", flush=True)


if __name__ == "__main__":
    main()
