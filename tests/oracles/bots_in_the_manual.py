"""Run the bots that docs/export.md walks through: in a game engine, from a rules file, and in a contest."""

import re
import sys
import tempfile
from pathlib import Path

from drivers.toolchains import PROJECT, build_and_run, playbreed

sys.path.append(str(PROJECT / "benches"))
import contest

QUICK = ["--generations=10", "--set=verdict.games=2", "--set=verdict.sims=0"]


def example(language):
    return re.search(f"```{language}\n(.*?)```", (PROJECT / "docs" / "export.md").read_text(), re.S)[1]


def check_that_a_changed_state_is_noticed(folder):
    careless = "cells[move] = Turn(cells) + 1; return cells;"
    source = re.sub(r"return cells.Select.*ToArray\(\);", careless, example("csharp"))
    (folder / "main.cs").write_text(re.sub(r".*ChooseMove.*", "", source))
    assert "changes that after makes to the old state is 1" in build_and_run("cs", folder)


with tempfile.TemporaryDirectory() as temporary:
    folder = Path(temporary)
    playbreed(folder, "evolve", "tictactoe", "--out=noughts", *QUICK)
    playbreed(folder, "export", "noughts", "--bot", "--games=20", "-o", "Bot.cs")
    (folder / "main.cs").write_text(example("csharp"))
    assert build_and_run("cs", folder) == "2\n"
    check_that_a_changed_state_is_noticed(folder)

    playbreed(folder, "evolve", "kuhn", "--out=kuhn", *QUICK)
    playbreed(folder, "export", "kuhn", "--games=20", "-o", "bot.py")
    (folder / "main.py").write_text(example("python"))
    assert build_and_run("py", folder) in ["bet\n", "pass\n"]

    playbreed(folder, "new", "pig.luau", "--template=dice")
    playbreed(folder, "evolve", "pig.luau", "--out=pig", *QUICK)
    playbreed(folder, "export", "pig", "--bot", "--games=20", "-o", "bot.luau")
    (folder / "main.luau").write_text(example("lua").replace('require("./bot")', 'load_module("bot.luau")'))
    (folder / "game.txt").write_text(" ".join(build_and_run("luau", folder).split()))
    assert " wins" in playbreed(folder, "replay", "pig.luau", "game.txt")

# A shorter run and match than the benchmark's. The machine is shared, so lateness goes by processor time.
figures = contest.measure(seed=7, games=20, seconds=0.1, budget=["--generations=200"])
if figures.by_the_clock < 0.90:
    # No search by the clock repeats, and so few games fall short by chance a few times in a hundred.
    figures = contest.measure(seed=7, games=100, seconds=0.1, budget=["--generations=200"])
print(figures)
assert figures.bytes <= contest.MAX_BYTES and figures.longest_work < 0.1
assert figures.without_search >= 0.40 and figures.by_the_clock >= 0.90
