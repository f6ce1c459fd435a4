"""Export bots to every language, compile them with warnings as errors, and hold their moves to playbreed's.

A bot's rules here are a table of positions that playbreed has printed, so one driver for each language plays
any game. A position whose moves were not printed leads to the table's first ones, so a search never runs out.
"""

import json
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from drivers.toolchains import BUILT, COMMANDS, PROJECT, build_and_run, playbreed, run

SELF_TEST, TEST_RULES, CHOOSE, AT_DEPTH = range(4)
QUICK = ["--generations", "4", "--set=verdict.games=2", "--set=verdict.sims=0", "--set=validation.games=2"]
GO = ["imitation.games=4", "imitation.sims=50", "optimiser.pairs=1", "training.sims=16", "verdict.nodes=100"]
# For each bot: how it is bred, and the positions that it is asked about.
BOTS = {
    "othello": (["othello", "--max-bytes", "60000"], ["positions,1000,2", "positions,15,3", "endings,20,5"]),
    "pig": (["pig.luau,seats=3", "--set=genome.hidden=12"], ["positions,1000,2", "positions,10,4"]),
    "turnabout": (
        [PROJECT / "tests/games/turnabout.luau", "--set=genome.afterstates=false"],
        ["positions,50,1", "endings,20,4"],
    ),
    "names": ([PROJECT / "tests/games/awkward_names.luau"], ["endings,5,7"]),
    "2048": ([PROJECT / "examples/2048.luau", "--max-bytes", "60000"], ["positions,10,2"]),
    "go": (["go,size=7", "--set=verdict.mcts_games=2", *(f"--set={key}" for key in GO)], ["positions,30,1"]),
    "leduc": (["leduc"], ["positions,3,1"]),
    "cards": (["cards.luau", "--max-bytes", "60000"], ["positions,3,1"]),
}


class Trial:
    """The table of one game, and tasks for its bot. Each task has a test of the line that the bot prints."""

    def __init__(self, folder, name, requests):
        self.folder, self.name = folder, name
        self.has_search = name not in ["go", "leduc", "cards"]
        source = self.export("py").read_text()
        self.seats = int(re.search(r"MY_SEATS = (\d+)", source)[1])
        sample = re.findall(r'"(.*?)"', re.search(r"MY_SAMPLE_MOVES = \((.*?)\n\)", source, re.S)[1])
        line = ",".join(["line", *sample[1:]])
        tree = json.loads(run([BUILT / "examples" / "game_tree", name, *requests, line, line], folder))
        self.nodes = [[str(first), *text.split(" ")] for first, text in tree["nodes"]]
        self.tasks = [([SELF_TEST, 0, 0, 0], "0".__eq__)]
        *answers, right_line, wrong_line = tree["answers"]
        self.ask_to_test_rules(right_line, wrong_line, sample)
        for request, roots in zip(requests, answers, strict=True):
            for root in roots:
                self.ask_about(root, *request.split(",")[::2])
        for level in range(1, 6):
            self.expect([CHOOSE, answers[0][0]["node"], 30, level], answers[0][0], lambda rank: True)

    def export(self, extension):
        place = self.folder / f"{self.name}-{extension}"
        place.mkdir(exist_ok=True)
        path = place / f"bot.{extension}"
        if not path.exists():
            flags = ["--bot", "--exact", "--prefix=my_", "--tests=150", "--games=2", "-o", path]
            playbreed(self.folder, "export", self.name, *flags)
        return path

    def ask_to_test_rules(self, right_line, wrong_line, sample):
        self.tasks.append(([TEST_RULES, right_line[0], 0, 0], "".__eq__))
        ply = next(ply for ply, node in enumerate(wrong_line) if ply > 1 and int(self.nodes[node][1]) >= 0)
        # Every move there leads to a wrong first cell, as if the caller had numbered it otherwise.
        first, count = (int(self.nodes[wrong_line[ply - 1]][field]) for field in [0, 5])
        right = self.nodes[wrong_line[ply]][7 + self.seats]
        for node in self.nodes[first : first + count]:
            node[7 + self.seats] = "77"
        difference = rf"After {re.escape(sample[ply])}, cell 0 \(.*\) is 77 and should be {right}"
        message = difference + re.escape(f". The moves so far: {' '.join(sample[1 : ply + 1])}")
        self.tasks.append(([TEST_RULES, wrong_line[0], 0, 0], re.compile(message).fullmatch))

    def ask_about(self, root, kind, depth):
        ranks = root["ranks"]
        best = max(rank for rank in ranks if rank is not None)
        if kind == "endings":
            self.expect([CHOOSE, root["node"], 20000, 5], root, lambda rank: best - rank <= 1e-5 * abs(best))
        elif self.has_search:
            first_best = str(int(self.nodes[root["node"]][0]) + ranks.index(best))
            self.tasks.append(([AT_DEPTH, root["node"], depth, 0], first_best.__eq__))
        elif self.name == "go":
            # With no time it plays its policy's favourite, which playbreed works out in 32 bits.
            self.expect([CHOOSE, root["node"], 0, 5], root, lambda rank: rank > 0.999 * best)
        else:
            self.expect([CHOOSE, root["node"], 0, 5], root, lambda rank: rank > 1e-6)

    def expect(self, task, root, is_good):
        first = int(self.nodes[root["node"]][0])
        good = [str(first + place) for place, rank in enumerate(root["ranks"]) if is_good(rank or 0)]
        self.tasks.append((task, good.__contains__))

    def table(self):
        rows = [[self.seats, len(self.tasks)], *(task for task, _ in self.tasks), *self.nodes]
        return "".join(" ".join(map(str, row)) + "\n" for row in rows)

    def check(self, extension):
        place = self.export(extension).parent
        (place / "tree.txt").symlink_to(self.folder / f"{self.name}.txt")
        driver = (Path(__file__).parent / "drivers" / f"main.{extension}").read_text()
        if not self.has_search:
            driver = re.sub(r"(bot.|bot::|MyBot.)?(my_move_at_depth|MoveAtDepth)\(.*?\)\)", "0)", driver)
        (place / f"main.{extension}").write_text(driver)
        answers = build_and_run(extension, place).splitlines()
        for (task, is_right), answer in zip(self.tasks, answers, strict=True):
            assert is_right(answer), f"{place}: the task {task} gave {answer!r}"


def check(folder, name):
    recipe, requests = BOTS[name]
    playbreed(folder, "evolve", *recipe, "--out", name, *QUICK)
    trial = Trial(folder, name, requests)
    (folder / f"{name}.txt").write_text(trial.table())
    for extension in COMMANDS:
        trial.check(extension)
    print(f"{name}: six languages did {len(trial.tasks)} tasks as playbreed does", flush=True)


with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(2) as pool:
    folder = Path(temporary)
    playbreed(folder, "new", "pig.luau", "--template", "dice")
    playbreed(folder, "new", "cards.luau", "--template", "cards")
    list(pool.map(lambda name: check(folder, name), sys.argv[1:] or BOTS))
