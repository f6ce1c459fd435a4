"""Breed players of games with secrets, and measure each beside the players that need no breeding.

    python benches/cards.py [kuhn leduc leduc-network cards bids whist] [--seeds 101 102 103]

It needs a release build, and two cores that have nothing else to do.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parent.parent
PLAYBREED = ROOT / "target" / "release" / "playbreed"
SEARCH = "mcts,sims=100"
GAMES = 4000


class Trial(NamedTuple):
    game: str
    time: str
    settings: tuple[str, ...] = ()


TRIALS = {
    "kuhn": Trial("kuhn", "60s"),
    "leduc": Trial("leduc", "60s"),
    "leduc-network": Trial("leduc", "60s", ("--set=genome.kind=network",)),
    "cards": Trial(str(ROOT / "templates" / "cards.luau"), "30s"),
    "bids": Trial(str(ROOT / "templates" / "bids.luau"), "30s"),
    "whist": Trial(str(ROOT / "examples" / "whist.luau"), "2m"),
}


def run(*arguments: str) -> Any:
    output = subprocess.run([str(PLAYBREED), *arguments, "--json"], check=True, capture_output=True)
    return json.loads(output.stdout)


def result(game: str, player: str, opponent: str, seed: int) -> str:
    """The amount that is won in a game where there are stakes, and otherwise the score."""
    report = run("match", game, player, opponent, f"--games={GAMES}", f"--seed={seed}")
    found = report.get("amount") or report
    return f"{found['score']:.3f} ({found['low']:.3f} to {found['high']:.3f}) against {opponent}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="trial", default=list(TRIALS))
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103])
    arguments = parser.parse_args()
    for name in arguments.names:
        game, budget, settings = TRIALS[name]
        print(f"{name}: {SEARCH} has {result(game, SEARCH, 'random', 0)}", flush=True)
        for seed in arguments.seeds:
            with tempfile.TemporaryDirectory() as folder:
                champion = f"{folder}/run"
                bred = run(
                    "evolve", game, f"--time={budget}", f"--seed={seed}", f"--out={champion}", *settings
                )
                found = bred["verdict"]["exploitability"]
                exploitability = f"{'exactly' if found['exact'] else 'at least'} {found['value']:.5f}"
                results = ", ".join(result(game, champion, opponent, seed) for opponent in ("random", SEARCH))
                print(f"{name} seed {seed}: exploitability {exploitability}, {results}", flush=True)


if __name__ == "__main__":
    main()
