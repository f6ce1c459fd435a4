"""Time tree search on the empty 9x9 board, with pattern playouts and with uniform ones.

    python benches/playouts.py runs/go-1 [--baseline PROGRAM] [--sims 3000] [--rounds 7]

It needs a release build. PROGRAM is an earlier playbreed, whose uniform playouts are timed too.
"""

import argparse
import statistics
import subprocess
import time
from pathlib import Path

PLAYBREED = str(Path(__file__).parent.parent / "target" / "release" / "playbreed")
SEARCHES = 20


def rate(program: str, player: str, sims: int) -> float:
    """Simulations a second. An engine spends all that it is given, and the time includes its start."""
    began = time.perf_counter()
    command = [program, "engine", "go", f"{player},sims={sims}"]
    subprocess.run(command, input=b"clear_board\ngenmove b\n" * SEARCHES, check=True, capture_output=True)
    return SEARCHES * sims / (time.perf_counter() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player")
    parser.add_argument("--baseline")
    parser.add_argument("--sims", type=int, default=3000)
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    entrants = {"patterns": (PLAYBREED, arguments.player), "uniform": (PLAYBREED, "mcts")}
    if arguments.baseline:
        entrants["the baseline's uniform"] = (arguments.baseline, "mcts")
    rates: dict[str, list[float]] = {name: [] for name in entrants}
    for _ in range(arguments.rounds):
        for name, (program, player) in entrants.items():
            rates[name].append(rate(program, player, arguments.sims))
    uniform = statistics.median(rates["uniform"])
    for name, measured in rates.items():
        median = statistics.median(measured)
        print(f"{name}: {median:,.0f} simulations a second, {median / uniform:.2f} of uniform")


if __name__ == "__main__":
    main()
