"""Replays our random games in OpenSpiel, which must agree on every turn, legal move and result."""

import json
import subprocess
from pathlib import Path

import pyspiel

TRACES = Path(__file__).parents[2] / "target" / "release" / "examples" / "random_games"
GAMES = 3000


def square(width):
    return lambda action: (
        "pass" if action == width**2 else f"{'abcdefgh'[action % width]}{action // width + 1}"
    )


def taken(action):
    return str(action // 2 + 1)


# Our game, theirs, and our name for each of their actions.
CASES = [
    ("othello", "othello", square(8)),
    ("tictactoe", "tic_tac_toe", square(3)),
    ("connect4", "connect_four", lambda action: str(action + 1)),
    ("kalah,capture=occupied", "mancala", lambda action: str(action % 7)),
    # Their Nim has no limit on the number taken.
    ("nim,pile=12,take=12", "nim(pile_sizes=12;0,is_misere=True)", taken),
    ("nim,pile=12,take=12,last=wins", "nim(pile_sizes=12;0,is_misere=False)", taken),
]

for ours, theirs, name_of in CASES:
    game = pyspiel.load_game(theirs)
    traces = subprocess.check_output([TRACES, ours, str(GAMES)]).splitlines()
    assert len(traces) == GAMES
    for trace in map(json.loads, traces):
        state = game.new_initial_state()
        for seat, legal, played in trace["plies"]:
            actions = {name_of(action): action for action in state.legal_actions()}
            assert (state.current_player(), sorted(actions)) == (seat, sorted(legal)), f"{ours}\n{state}"
            state.apply_action(actions[played])
        assert state.is_terminal() and state.returns()[0] == 2 * trace["share"] - 1, f"{ours}\n{state}"
    print(f"{ours}: {GAMES} games agree")
print(f"{len(CASES)} passed, 0 failed")
