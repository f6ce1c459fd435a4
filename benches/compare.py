"""Measure playbreed beside other programs, on one thread, in one sitting.

    python benches/compare.py [--baseline PROGRAM]

It needs a release build and the packages in requirements-dev.txt. PROGRAM is a single-purpose Othello
program that takes `random|squares|pairs GAMES` and prints its games per second first.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyspiel
from deap import algorithms, base, creator, tools

PLAYBREED = Path(__file__).parent.parent / "target" / "release" / "playbreed"
ROUNDS = 5
LEAGUE = ["swh,endings=false", "--noise", "0.1", "--openings", "0"]


def playbreed(*arguments: str) -> Any:
    command = [str(PLAYBREED), *arguments, "--threads", "1", "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def speed(*arguments: str) -> float:
    result = playbreed(*arguments)
    return float(result["games"] / result["seconds"])


def report(name: str, pairs: list[tuple[float, float]]) -> None:
    ours, theirs = (statistics.median(side) for side in zip(*pairs, strict=True))
    print(f"{name:<40}{ours:>12,.0f}{theirs:>12,.0f}{ours / theirs:>10,.2f}", flush=True)


def write_pairs_player(path: Path) -> None:
    """All 210 pairs of neighbours, with random weights."""
    tables = [
        f"2 1 {8 * row + column} {8 * (row + down) + column + across} "
        + " ".join(str(random.randint(-500, 500)) for _ in range(9))
        for row in range(8)
        for column in range(8)
        for across, down in [(1, 0), (0, 1), (1, 1), (-1, 1)]
        if 0 <= column + across < 8 and row + down < 8
    ]
    path.write_text("\n".join([str(len(tables)), *tables]))


def against_baseline(baseline: str, folder: Path) -> None:
    write_pairs_player(folder / "pairs.player")
    workloads = {
        "random": (600_000, ["random", "random", "--openings", "0"]),
        "squares": (160_000, ["swh,endings=false", *LEAGUE]),
        "pairs": (100_000, [f"{folder / 'pairs.player'},endings=false", *LEAGUE]),
    }
    for name, (games, players) in workloads.items():
        pairs = []
        for _ in range(ROUNDS):
            output = subprocess.run([baseline, name, str(games)], check=True, capture_output=True).stdout
            pairs.append(
                (speed("match", "othello", *players, "--games", str(games)), float(output.split()[0]))
            )
        report(f"othello {name} / baseline", pairs)


def open_spiel_game(weights: list[list[float]]) -> float:
    """One Othello game between two sets of square weights at one ply. Returns Black's result."""
    state, vectors = pyspiel.load_game("othello").new_initial_state(), np.array(weights)
    while not state.is_terminal():
        seat = state.current_player()
        planes = np.array([state.child(move).observation_tensor(seat) for move in state.legal_actions()])
        values = (planes[:, 64:128] - planes[:, 128:]) @ vectors[seat]
        state.apply_action(state.legal_actions()[int(values.argmax())])
    return float(state.returns()[0])


def deap_speed() -> float:
    """Games a second of the usual glue code: DEAP's simple GA, coevolving 64 weights on OpenSpiel."""
    population = [creator.Weights(random.uniform(-1, 1) for _ in range(64)) for _ in range(30)]
    results: list[float] = []

    def evaluate(weights: list[float]) -> tuple[float]:
        results.extend(open_spiel_game([weights, peer]) for peer in random.sample(population, 4))
        return (sum(results[-4:]),)

    toolbox = base.Toolbox()
    toolbox.register("evaluate", evaluate)
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.1, indpb=0.2)
    toolbox.register("select", tools.selTournament, tournsize=3)
    began = time.perf_counter()
    algorithms.eaSimple(population, toolbox, cxpb=0.9, mutpb=1.0, ngen=1, verbose=False)
    return len(results) / (time.perf_counter() - began)


def against_open_spiel() -> None:
    games = [
        ("kalah,capture=occupied", "mancala", 20_000),
        ("connect4", "connect_four", 20_000),
        ("go", "go(board_size=9)", 2_000),
    ]
    for ours, theirs, count in games:
        # Each of the bot's two simulations plays its random games wholly in C++.
        game, rollouts = pyspiel.load_game(theirs), pyspiel.RandomRolloutEvaluator(count // 2, 1)
        bot = pyspiel.MCTSBot(game, rollouts, 2.0, 2, 100, False, 1, False)
        pairs = []
        for _ in range(ROUNDS):
            began = time.perf_counter()
            bot.step(game.new_initial_state())
            rate = count / (time.perf_counter() - began)
            pairs.append(
                (
                    speed("match", ours, "random", "random", "--openings", "0", "--games", str(40 * count)),
                    rate,
                )
            )
        report(f"random {theirs} / OpenSpiel", pairs)


def evolve_speed(recipe: str, *settings: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        quick = ["--set", "verdict.games=2", "--set", "verdict.opponents=[]"]
        return speed("evolve", recipe, "--time", "2s", "--out", folder, *quick, *settings)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure playbreed beside other programs.")
    parser.add_argument("--baseline", metavar="PROGRAM")
    baseline = parser.parse_args().baseline
    random.seed(1)
    creator.create("Fitness", base.Fitness, weights=(1.0,))
    creator.create("Weights", list, fitness=creator.Fitness)

    print(f"{f'games a second, median of {ROUNDS}':<40}{'playbreed':>12}{'other':>12}{'ratio':>10}")
    if baseline:
        with tempfile.TemporaryDirectory() as folder:
            against_baseline(baseline, Path(folder))
    against_open_spiel()
    squares = ["othello-squares", "--set", "genome.symmetric=false"]
    report(
        "evolve 64 weights / DEAP on OpenSpiel",
        [(evolve_speed(*squares), deap_speed()) for _ in range(ROUNDS)],
    )


if __name__ == "__main__":
    main()
