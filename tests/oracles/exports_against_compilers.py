"""Export every kind of player to every language, compile with warnings as errors, and run the self-tests.

Each case is a position after one of a set of rival moves, and its value must equal playbreed's exactly.
So the moves are ranked alike, ties included.
"""

import importlib.util
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyspiel
from drivers.toolchains import PROJECT, build_and_run, playbreed

CASES = "10000"
QUICK = ["--generations", "3", "--set", "verdict.games=2", "--set", "validation.games=2"]
FILES = {
    "zeros.trees": "(/ black_corners (- white_edges black_edges))\n(ifstart (/ 10 0) (ifend white black))\n"
    "(* (* 1e300 black_corners) (* 1e300 (- white black)))\n",
    "least.trees": "combine min\n(/ white black_corners)\n(* 1e308 white_corners)\n(- black 3.5)\n",
    "mobile.trees": "(- (* 3 my_mobility) (+ their_mobility (* 7 my_near_open_corners)))\n",
    "kalah.toml": "game = 'kalah'\ngenome = { tuples = ['subsets 2'], bands = 5, tilings = 2, phases = 3 }\n",
    "counts.toml": "game = 'kalah'\ngenome.kind = 'weights'\n",
    "four.toml": "game = 'connect4'\ngenome = { kind = 'trees', trees = 2 }\n",
    "phases.toml": "game = 'othello'\ngenome = { tuples = ['lines 3'], phases = 4, tally = 9 }\n",
    "parity.toml": "game = 'connect4'\ngenome = { tuples = ['lines 3'], phases = 2, parity = true }\n",
    "go.toml": "game = 'go,size=5'\ngenome.tuples = ['blocks 2x2']\n",
    "pig.toml": "game = 'pig.luau,seats=3'\ngenome.tuples = ['crossed']\noptimiser.population = 2\n",
    "net.toml": "game = 'pig.luau,seats=3,target=200'\n"
    "genome = { kind = 'network', hidden = 12, lead = 50 }\noptimiser.population = 2\n",
    "after.toml": "game = 'pig.luau'\ngenome = { afterstates = true, lead = 30.5 }\n"
    "optimiser.population = 2\n",
    "turn.toml": f"game = '{PROJECT}/tests/games/turnabout.luau'\ngenome.kind = 'network'\n",
    "one-move.toml": f"game = '{PROJECT}/tests/games/gamble.luau'\ncontest.kind = 'fixed'\n",
    "solo.toml": f"game = '{PROJECT}/tests/games/reroll.luau'\n"
    "genome.kind = 'network'\ncontest.kind = 'fixed'\n",
    **{
        f"quarry-{index}.toml": f"game = '{PROJECT}/tests/games/quarry.luau'\ngenome = {{ {genome} }}\n"
        for index, genome in enumerate(
            ["kind = 'network', lead = 4", "tally = 4, lead = 4", "kind = 'weights'"]
        )
    },
    "cells.toml": "game = 'kalah'\ngenome = { kind = 'trees', trees = 1, cells = 0.5, "
    "primitives = ['max', '<', '=', '+', '1'] }\n",
    "turned.toml": f"game = '{PROJECT}/examples/hex.luau,size=5'\noptimiser.population = 4\n"
    "genome = { kind = 'trees', trees = 2, cells = 0.8, turned = true }\n",
    "flags.toml": f"game = '{PROJECT}/examples/ultimate.luau'\noptimiser.population = 2\n"
    "[genome]\nsymmetric_counts = ['target 3x3']\ntuples = ['crossed target=0 target=5 target']\n"
    "parity = true\nclock_by_pieces = true\n",
    "break.toml": f"game = '{PROJECT}/examples/breakthrough.luau'\noptimiser.population = 2\n",
}
DRIVERS = {
    "py": "import player\nprint(player.my_self_test())\n",
    "js": 'import { my_self_test } from "./player.js";\nconsole.log(my_self_test());\n',
    "c": '#include <stdio.h>\n#include "player.c"\nint main(void) { printf("%d", my_self_test()); }\n',
    "rs": 'mod player;\nfn main() { println!("{}", player::my_self_test()); }\n',
    "cs": "class Test { static void Main() { System.Console.WriteLine(MyPlayer.SelfTest()); } }\n",
    "luau": 'print(load_module("player.luau").my_self_test())\n',
}


def breed(folder):
    for name, text in FILES.items():
        (folder / name).write_text(text)
    playbreed(folder, "new", "pig.luau", "--template", "dice")
    players = ["swh", "kalah-classic", "zeros.trees", "least.trees", "mobile.trees"]
    for index, recipe in enumerate(
        ["nim", "nim,last=wins", *(name for name in FILES if name.endswith(".toml"))]
    ):
        players.append(f"run{index}")
        playbreed(folder, "evolve", recipe, "--out", players[-1], *QUICK, "--set", "verdict.sims=0")
    # Evolved tuples have phases of their own, and are repeated over the board.
    for name, recipe in [("found-on-a-board", "connect4"), ("found-in-counts", "kalah")]:
        players.append(name)
        small = ["genome.evolution.every=1", "genome.evolution.max_weights=60000", "verdict.sims=0"]
        playbreed(folder, "evolve", recipe, "--out", name, *QUICK, *(f"--set={key}" for key in small))
        assert '"timing"' in (folder / name / "champion.json").read_text()
    # Tapes with every operator, a branch, the facts about a move, and sums that overflow.
    code = "00g9*11g-20g3+/01g7+3%+02g!+21g1`+ 12g!#@_ 05g15g*+25g+ 22g5*:*:*:*:*+@"
    for name, game, rules in [
        ("tape", "othello", "after_move=true,turned=true,board=relative"),
        ("window", "go,size=5", "window=2,turned=true,gain=true"),
        ("counts", "kalah", "after_move=true"),
    ]:
        rows = [code[:35].ljust(40) + "v", "v" + " " * 39 + "<", ">" + code[35:]]
        (folder / f"{name}.b98").write_text("\n".join(rows))
        players.append(f"{name}.b98,mode=scorer,{rules} --game {game}")
    for kind in ["trees", "critter", "weights", "network"]:
        players.append(f"answers-{kind}")
        flags = ["--out", players[-1], "--set", f"genome.kind={kind}"]
        playbreed(folder, "evolve", PROJECT / "examples" / "problems" / "braking.luau", *flags, *QUICK)
    # The name of a column must stay text in the code.
    weather = (PROJECT / "examples" / "seattle-weather.csv").read_text()
    (folder / "weather.csv").write_text(weather.replace("wind", '"w*/ ""\\\nï??/"', 1))
    for kind in ["trees", "weights"]:
        players.append(kind)
        flags = ["--target", "temp_max", "--out", kind, "--set", f"genome.kind={kind}"]
        playbreed(folder, "forecast", "weather.csv", *flags, *QUICK)
    return players


def check(folder, player):
    for extension, driver in DRIVERS.items():
        place = folder / f"{player.split(',')[0]}-{extension}"
        place.mkdir()
        # Luau rules are slow to sample.
        cases = CASES if player in ["swh", "zeros.trees", "run5"] else "1000"
        flags = ["-o", place / f"player.{extension}", "--prefix", "my_", "--tests", cases]
        playbreed(folder, "export", *player.split(), *flags)
        assert (place / f"player.{extension}").read_bytes().isascii()
        (place / f"main.{extension}").write_text(driver)
        assert build_and_run(extension, place).strip() == "0", place
    print(f"{player}: six languages agree on {cases} positions", flush=True)


def check_against_real_games(folder):
    """With OpenSpiel's rules and the header's encoding, the export picks the moves that playbreed played."""
    spec = importlib.util.spec_from_file_location("player", folder / "run5-py" / "player.py")
    player = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(player)
    flags = ["--seat", "0", "--openings", "0", "--games", "10", "--record", "games.txt"]
    playbreed(folder, "match", "othello", "run5,endings=false,ties=first", "random", *flags)

    def value(state, action):
        planes = state.child(action).observation_tensor(0)
        return player.my_evaluate(
            [int(planes[64 + cell] + 2 * planes[128 + cell]) for cell in range(64)], 0, 1
        )

    for line in (folder / "games.txt").read_text().splitlines()[1::2]:
        state = pyspiel.load_game("othello").new_initial_state()
        for name in line.split():
            action = state.string_to_action(name)
            if state.current_player() == 0:
                assert action == max(
                    state.legal_actions(), key=lambda other, state=state: value(state, other)
                )
            state.apply_action(action)


with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(2) as pool:
    list(pool.map(lambda player: check(Path(name), player), breed(Path(name))))
    check_against_real_games(Path(name))
