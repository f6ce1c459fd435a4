"""OpenSpiel must find the same games of Kuhn and Leduc poker, and the same exploitability of our players."""

import json
import subprocess
import tempfile
from pathlib import Path

import pyspiel
from open_spiel.python import policy
from open_spiel.python.algorithms import exploitability

PLAYBREED = Path(__file__).parents[2] / "target" / "release" / "playbreed"
TOLERANCE = 1e-6

# Our game, theirs, its number of leaves, and our names for their cards and their actions.
GAMES = [
    ("kuhn", "kuhn_poker", 30, ["J", "Q", "K"], ["pass", "bet"]),
    ("leduc", "leduc_poker", 5520, ["Js", "Jh", "Qs", "Qh", "Ks", "Kh"], ["fold", "call", "raise"]),
]
# Half-trained players, whose strategies are far from both uniform play and an equilibrium.
RECIPES = {
    "table": [],
    "network": ["--set", "genome.kind=network"],
}


def playbreed(*words):
    return json.loads(subprocess.check_output([PLAYBREED, *words, "--json"], stderr=subprocess.DEVNULL))


def leaves(state):
    return 1 if state.is_terminal() else sum(leaves(state.child(action)) for action in state.legal_actions())


def their_exploitability(game, strategy, cards, actions):
    ours = {
        (decision["seat"], *decision["seen"]): {
            one["move"]: one["probability"] for one in decision["choices"]
        }
        for decision in strategy["decisions"]
    }
    theirs = policy.TabularPolicy(game)
    assert len(ours) == len(theirs.states)
    for state in theirs.states:
        seat = state.current_player()
        seen = [
            "?" if ply == 1 - seat else (cards if step.player < 0 else actions)[step.action]
            for ply, step in enumerate(state.full_history())
        ]
        chances = ours[(seat, *seen)]
        assert sorted(chances) == sorted(actions[action] for action in state.legal_actions())
        theirs.policy_for_key(state.information_state_string())[:] = [
            chances.get(name, 0) for name in actions
        ]
    return exploitability.exploitability(game, theirs)


passed = 0
for name, their_name, leaf_count, cards, actions in GAMES:
    game = pyspiel.load_game(their_name)
    assert leaves(game.new_initial_state()) == leaf_count
    assert playbreed("perft", name, "30")["leaves"] == leaf_count
    passed += 1
    with tempfile.TemporaryDirectory() as folder:
        # Each player, with the figure of its verdict if it has one.
        players = {"random": None, "perfect": None}
        for label, settings in RECIPES.items():
            quick = ["--generations", "2", "--set", "verdict={games=100, sims=0}", *settings]
            verdict = playbreed("evolve", name, "--out", f"{folder}/{label}", *quick)["verdict"]
            assert verdict["exploitability"]["exact"] and verdict["made_by"] == "learning"
            players[f"{folder}/{label}/champion.json"] = verdict["exploitability"]["value"]
        for player, in_verdict in players.items():
            strategy = playbreed("show", player, "--game", name)["strategy"]
            expected = their_exploitability(game, strategy, cards, actions)
            print(f"{name}, {player.removeprefix(folder)}: {strategy['exploitability']}, theirs {expected}")
            assert abs(strategy["exploitability"] - expected) < TOLERANCE
            assert in_verdict is None or abs(in_verdict - expected) < TOLERANCE
            assert player != "perfect" or expected < 1e-3
            passed += 1
print(f"{passed} passed, 0 failed")
