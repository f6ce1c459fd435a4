"""Measure players that think.

    python benches/search.py earlier EARLIER_PROGRAM [--seeds N ...] [--games GAME ...] [--level]
    python benches/search.py mistakes FOLDER PLAYER ...
    python benches/search.py lateness GAME PLAYER

`earlier` sets this search against an earlier playbreed's at equal time, with champions that the earlier one
breeds. With `--level` the games begin from openings that the champion finds level.
`mistakes` asks Connect Four players about solved positions: in each file of FOLDER, a line is the
columns played and then those that keep the position's value. `lateness` times every move of a few games
over GTP. It needs a release build.
"""

import argparse
import json
import random
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PLAYBREED = Path(__file__).parent.parent / "target" / "release" / "playbreed"
GAMES = ["othello", "connect4", "kalah"]
SOLVED_SETS = ["opening-medium", "middle-medium", "opening-hard"]
# The earlier search gets the least depth at which its mean move takes this long.
LEAST_SECONDS = 0.005
TIMING_GAMES = 20
MATCH_GAMES = 200
# An opening of this many plies is level if a search of so many nodes values it within that of a draw.
LEVEL_PLIES = 4
LEVEL_NODES = 100_000
LEVEL_VALUE = 0.15
MILLISECONDS = [1, 5, 20, 100]
TIMED_MOVES = 100


def run(program: Path, *arguments: str) -> Any:
    return json.loads(
        subprocess.run([str(program), *arguments, "--json"], check=True, capture_output=True).stdout
    )


def seconds_a_move(program: Path, game: str, player: str, folder: Path) -> float:
    """The mean time of a move in the player's games against itself."""
    record = folder / "games.txt"
    flags = ["--games", str(TIMING_GAMES), "--threads", "1", "--openings", "4", "--record", str(record)]
    seconds = float(run(program, "match", game, player, player, *flags)["seconds"])
    replays = (run(program, "replay", game, str(record), "--number", str(1 + n)) for n in range(TIMING_GAMES))
    return seconds / sum(len(replay["moves"]) - 4 for replay in replays)


def level_openings(game: str, champion: str, moves: list[str]) -> Iterator[str]:
    """The level openings that begin with these moves."""
    is_whole = len(moves) == LEVEL_PLIES
    player = f"{champion},nodes={LEVEL_NODES}" if is_whole else champion
    choices = run(PLAYBREED, "replay", game, " ".join(moves), "--with", player, "--seed", "1")["choices"]
    if not is_whole:
        for choice in choices:
            yield from level_openings(game, champion, [*moves, choice["move"]])
    elif abs(choices[0]["value"]) < LEVEL_VALUE:
        yield " ".join(moves)


def against_earlier(earlier: Path, game: str, seed: int, is_level: bool) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        champion = run(earlier, "evolve", game, "--seed", str(seed), "--out", str(folder / "run"))["champion"]
        depth = 4
        while (seconds := seconds_a_move(earlier, game, f"{champion},depth={depth}", folder)) < LEAST_SECONDS:
            depth += 1
        ours = f"{champion},time={round(seconds * 1e6)}us"
        theirs = "gtp:" + shlex.join([str(earlier), "engine", game, f"{champion},depth={depth}"])
        flags = ["--games", str(MATCH_GAMES), "--seed", str(seed)]
        if is_level:
            openings = list(level_openings(game, champion, []))
            random.Random(seed).shuffle(openings)
            (folder / "openings.txt").write_text("\n".join(openings) + "\n")
            flags += ["--openings", str(folder / "openings.txt")]
        result = run(PLAYBREED, "match", game, ours, theirs, *flags)
    score = f"{result['score']:.3f} ({result['low']:.3f} to {result['high']:.3f})"
    print(f"{game:<10}seed {seed}  depth {depth:<3}{1000 * seconds:5.1f} ms  {score}", flush=True)
    return float(result["score"])


def mistakes(positions: Path, player: str) -> float:
    """The share of the positions, in per cent, in which the player's move does not keep the value."""
    cases = [line.split() for line in positions.read_text().splitlines()]
    commands = []
    for columns, _ in cases:
        commands.append("clear_board")
        commands.extend(f"play {'bw'[ply % 2]} {column}" for ply, column in enumerate(columns))
        commands.append(f"1 genmove {'bw'[len(columns) % 2]}")
    engine = [str(PLAYBREED), "engine", "connect4", player, "--seed", "1"]
    answers = subprocess.run(
        engine, input="\n".join(commands) + "\n", check=True, capture_output=True, text=True
    )
    moves = [line.split()[1] for line in answers.stdout.splitlines() if line.startswith("=1")]
    return 100 * sum(move not in good for move, (_, good) in zip(moves, cases, strict=True)) / len(cases)


def slowest_answer(game: str, player: str) -> float:
    """The most seconds that any `genmove` takes, while the engine plays both sides."""
    command = [str(PLAYBREED), "engine", game, player]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as engine:

        def ask(request: str) -> str:
            assert engine.stdin and engine.stdout
            engine.stdin.write(request + "\n")
            answer: str = engine.stdout.readline()
            engine.stdout.readline()
            return answer.strip()

        slowest = 0.0
        for move in range(TIMED_MOVES):
            if ask("all_legal b") == ask("all_legal w") == "=":
                ask("clear_board")
            began = time.perf_counter()
            ask(f"genmove {'bw'[move % 2]}")
            slowest = max(slowest, time.perf_counter() - began)
        return slowest


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    earlier = commands.add_parser("earlier")
    earlier.add_argument("program", type=Path)
    earlier.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103])
    earlier.add_argument("--games", nargs="+", default=GAMES)
    earlier.add_argument("--level", action="store_true")
    solved = commands.add_parser("mistakes")
    solved.add_argument("folder", type=Path)
    solved.add_argument("players", nargs="+")
    lateness = commands.add_parser("lateness")
    lateness.add_argument("game")
    lateness.add_argument("player")
    arguments = parser.parse_args()

    if arguments.command == "earlier":
        for game in arguments.games:
            program = arguments.program.resolve()
            scores = [against_earlier(program, game, seed, arguments.level) for seed in arguments.seeds]
            print(f"{game:<10}median {statistics.median(scores):.3f}")
    elif arguments.command == "mistakes":
        for player in arguments.players:
            shares = (mistakes(arguments.folder / f"{name}.txt", player) for name in SOLVED_SETS)
            print(player, *(f"{share:.1f}%" for share in shares), flush=True)
    else:
        for milliseconds in MILLISECONDS:
            slowest = slowest_answer(arguments.game, f"{arguments.player},time={milliseconds}ms")
            print(f"time={milliseconds}ms: the slowest move took {1000 * slowest:.1f} ms", flush=True)


if __name__ == "__main__":
    main()
