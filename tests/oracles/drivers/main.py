"""Does the tasks of bots_against_compilers.py with the Python bot. The other drivers are its twins."""

from functools import cache
from pathlib import Path

import bot

head, *lines = Path("tree.txt").read_text().splitlines()
seats, task_count = map(int, head.split())


@cache
def node(index):
    *numbers, name = lines[task_count + index].split()
    scores = [float(word) for word in numbers[7 : 7 + seats]]
    cells = [int(word) for word in numbers[7 + seats :]]
    return *map(int, numbers[:6]), float(numbers[6]), scores, cells, name


class Rules:
    def turn(self, state):
        return {-1: "over", -2: "dice"}.get(node(state)[1], node(state)[1])

    def moves(self, state):
        return range(node(state)[0], node(state)[0] + node(state)[5])

    def after(self, state, move):
        return move

    def cells(self, state):
        return node(state)[8]

    def scores(self, state):
        return node(state)[7]

    def odds(self, state, face):
        return node(face)[6]

    def roller(self, state):
        return node(state)[2]

    def name(self, state, move):
        return node(move)[9]

    def played(self, state, ago):
        return node(state)[3 + ago]


for task in lines[:task_count]:
    kind, state, number, level = map(int, task.split())
    if kind == 0:
        print(bot.my_self_test())
    if kind == 1:
        print(bot.my_test_rules(Rules(), state))
    if kind == 2:
        print(bot.my_choose_move(Rules(), state, number / 1000, level))
    if kind == 3:
        print(bot.my_move_at_depth(Rules(), state, number))
