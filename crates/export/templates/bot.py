from __future__ import annotations

import math
import random
import time
from collections.abc import Sequence
from typing import Any

# <model>
# An export has its player here. These stand in for it, so that this file can be checked as it is.
STAND_IN: Any = None
SEATS = SHOWN = MEMORY = AFTERSTATES = READS_SCORES = HAS_SECRETS = SAMPLE_PLIES = 1
LEVELS = SAMPLE_MOVES = FACT_NAMES = lead_of = differences = note_change = STAND_IN
is_sample_move = log_odds = plant = add_move = sprout = simulate = merit = STAND_IN


def judge(*arguments: Any) -> float:
    return 0.0


outcome = sample_faces = judge
# </model>


# The bot stops early by this share of its time and so many seconds more, to have its answer out in time.
SPARE_SHARE = 0.1
SPARE_SECONDS = 0.001


class Thinker:
    """The choice of one move. Values are for its owner, against whom it takes all other seats to play."""

    def __init__(self, rules: Any, owner: int) -> None:
        self.rules = rules
        self.owner = owner
        self.memory = [0] * MEMORY
        # <search>
        self.deadline = math.inf
        self.is_late = False
        self.is_cut_short = False  # whether any line has stopped before the end of the game
        self.width: int | None = None  # how many of the moves that look best are followed, if not all
        # </search>
        # <dice>
        self.rolls = 0  # how often the dice have just been rolled in a row
        self.samples = math.inf  # how many faces the next roll may look at,
        self.later_samples = math.inf  # and the rolls of later turns
        self.samplings = 0
        self.luck = random.random()
        # </dice>

    def to_move(self, state: Any, mover: int) -> int:
        """The seat to move, -1 at the end, or with dice next SEATS plus the seat whose roll it is."""
        turn = self.rules.turn(state)
        # <roller>
        if turn == "dice":
            mover = self.roller(state, mover)
        # </roller>
        if turn == "dice":
            return SEATS + mover
        return -1 if turn == "over" else int(turn)

    # <roller>
    def roller(self, state: Any, mover: int) -> int:
        """Rules that do not say leave it to a guess: the mover, if it often moves next after the dice."""
        given = self.rules.roller(state) if hasattr(self.rules, "roller") else None
        if given is not None and given >= 0:
            return int(given)
        keeps = 0
        for trial in range(8):
            rolled = state
            for roll in range(16):
                if self.rules.turn(rolled) != "dice":
                    break
                faces = self.rules.moves(rolled)
                rolled = self.rules.after(rolled, faces[(trial + 3 * roll) % 8 * len(faces) // 8])
            keeps += self.rules.turn(rolled) == mover
        return mover if keeps >= 3 else (mover + 1) % SEATS

    # </roller>
    # <search>
    def deepen(
        self,
        state: Any,
        moves: Sequence[Any],
        order: list[int],
        max_depth: int,
        deadline: float,
        prunes: bool,
    ) -> None:
        """Sorts order by ever deeper searches. The first is always finished."""
        depth = 1
        # <dice>
        self.width = 4
        self.samples = 8
        # </dice>
        while depth <= max_depth and not self.is_late:
            self.is_cut_short = depth == 1
            # <dice>
            self.later_samples = max(4, self.samples / 8)
            self.samplings = 0
            # </dice>
            self.rank(state, self.owner, moves, order, depth, prunes)
            self.deadline = deadline
            # <dice>
            if self.samplings > 0 and self.samples < 512:
                self.samples *= 4
                continue
            self.samples = min(self.samples, 32)
            # </dice>
            if not self.is_cut_short:
                break
            depth += 1

    def rank(
        self, state: Any, seat: int, moves: Sequence[Any], order: list[int], depth: int, prunes: bool
    ) -> None:
        """Sorts order, a list of places in moves, from the seat's best. If it prunes, only that is sure."""
        sign = 1 if seat == self.owner else -1
        merits = [-math.inf] * len(moves)
        alpha = -math.inf
        for index in order[: self.width if depth > 1 else None]:
            value = self.value(self.rules.after(state, moves[index]), seat, depth - 1, alpha, math.inf)
            if self.is_late:
                break
            merits[index] = sign * value
            if prunes:
                alpha = max(alpha, value)
        order.sort(key=lambda index: -merits[index])

    def value(self, state: Any, mover: int, depth: int, alpha: float, beta: float) -> float:
        """The value of the position after a move. Beyond alpha and beta it is only a bound."""
        if time.perf_counter() > self.deadline:
            self.is_late = True
            return 0.0
        to_move = self.to_move(state, mover)
        if to_move < 0:
            return outcome(self.rules.scores(state), self.owner, depth)
        if to_move < SEATS and depth > 0:
            return self.best_reply(state, to_move, depth, alpha, beta)
        # <dice>
        if to_move >= SEATS and (depth > 0 and self.rolls < 16 if AFTERSTATES else self.rolls < 4):
            return self.average(state, mover, to_move, depth)
        # </dice>
        return self.estimate_of(state, to_move)

    def estimate_of(self, state: Any, to_move: int) -> float:
        lead = lead_of(self.rules.scores(state), self.owner) if READS_SCORES else 0.0
        return judge(self.rules.cells(state), self.owner, to_move, lead, self.memory)

    def best_reply(self, state: Any, seat: int, depth: int, alpha: float, beta: float) -> float:
        """Alpha-beta, which tries first the moves that look best one ply ahead."""
        moves = self.rules.moves(state)
        order = list(range(len(moves)))
        if depth == 1:
            self.is_cut_short = True
        elif len(moves) > 1:
            self.rank(state, seat, moves, order, 1, False)
        best = -math.inf if seat == self.owner else math.inf
        for index in order[: self.width if depth > 1 else None]:
            value = self.value(self.rules.after(state, moves[index]), seat, depth - 1, alpha, beta)
            if seat == self.owner:
                best = max(best, value)
                alpha = max(alpha, value)
            else:
                best = min(best, value)
                beta = min(beta, value)
            if alpha >= beta or self.is_late:
                break
        return best

    # </search>
    # <dice>
    def average(self, state: Any, mover: int, to_move: int, depth: int) -> float:
        """Expectimax: the mean over the faces, or over a sample that is the same for rival moves."""
        rolls, samples, luck, samplings = self.rolls, self.samples, self.luck, self.samplings
        faces = self.rules.moves(state)
        weights = [float(self.rules.odds(state, face)) for face in faces]
        total = sample_faces(len(faces), samples, luck, weights)
        self.samplings += len(faces) > samples
        weighted = 0.0
        for index, weight in enumerate(weights):
            if weight > 0 and not self.is_late:
                rolled = self.rules.after(state, faces[index])
                rolls_again = self.rules.turn(rolled) == "dice"
                self.rolls = rolls + 1 if rolls_again else 0
                self.samples = max(1, samples * weight / total) if rolls_again else self.later_samples
                self.luck = (luck + 0.618034 * (index + 1)) % 1
                weighted += weight * self.value(rolled, mover, depth, -math.inf, math.inf)
        self.rolls, self.samples, self.luck = rolls, samples, luck
        mean = weighted / total
        if AFTERSTATES and rolls == 0 and self.samplings > samplings:
            # A sample is noisy, so the estimate from before the roll counts as 8 more.
            mean += (self.estimate_of(state, to_move) - mean) * 8 / (8 + samples)
        return mean

    # </dice>
    # <secrets>
    def name_of(self, state: Any, move: Any) -> bytes:
        return str(self.rules.name(state, move) if hasattr(self.rules, "name") else move).encode()

    def draw_order(self, state: Any, moves: Sequence[Any], order: list[int]) -> None:
        """Puts each move first with the policy's chance for it, by adding Gumbel noise."""
        cells = self.rules.cells(state)
        merits = []
        for move in moves:
            name = self.name_of(state, move)
            noise = -math.log(1e-300 - math.log(1 - random.random()))
            merits.append(log_odds(cells, self.owner, name, len(name), self.memory) + noise)
        order.sort(key=lambda index: -merits[index])

    # </secrets>
    # <playouts>
    def grow_tree(self, state: Any, moves: Sequence[Any], order: list[int], deadline: float) -> None:
        """Sorts order by tree search until the deadline, and without time for that by the policy alone."""
        rules, board = self.rules, self.memory
        tree = [0.0] * int(min(8e6, 2e4 + 3e5 * max(0, deadline - time.perf_counter())))
        last, before = (rules.played(state, ago) if hasattr(rules, "played") else -1 for ago in range(2))
        plant(rules.cells(state), self.owner, last, before, random.randrange(2**30), len(tree), board)
        for move in moves:
            child = rules.after(state, move)
            add_move(rules.cells(child), int(rules.turn(child) == "over"), board, tree)
        began = time.perf_counter()
        sprout(board, tree)
        longest = time.perf_counter() - began
        while (began := time.perf_counter()) + 2 * longest < deadline:
            simulate(board, tree)
            longest = max(longest, time.perf_counter() - began)
        order.sort(key=lambda index: -merit(index, tree))

    # </playouts>
    def agrees(self, state: Any, mover: int, ply: int, report: list[int]) -> bool:
        """Whether a position is that of the sample game after some plies."""
        rules = self.rules
        if rules.turn(state) not in ["dice", "over", *range(SEATS)]:
            raise ValueError(f"turn gives {rules.turn(state)!r}, which is no seat from 0, 'dice' or 'over'")
        to_move = self.to_move(state, mover)
        choices = len(rules.moves(state)) if to_move >= 0 else 0
        cells = rules.cells(state) if 0 <= to_move < SEATS or not HAS_SECRETS else [0] * SHOWN
        scores = rules.scores(state) if READS_SCORES or to_move < 0 else [0] * SEATS
        if (len(cells), len(scores)) != (SHOWN, SEATS):
            raise ValueError(f"{len(cells)} cells and {len(scores)} scores should be {SHOWN} and {SEATS}")
        return not differences(ply, cells, to_move, choices, scores, report)

    def follow(self, state: Any, mover: int, ply: int, report: list[int]) -> bool:
        """Whether some moves lead from here through the rest of the sample game."""
        if not self.agrees(state, mover, ply, report):
            return False
        turn = self.rules.turn(state)
        for move in self.rules.moves(state) if ply < SAMPLE_PLIES else []:
            # <secrets>
            name = self.name_of(state, move)
            if not is_sample_move(ply + 1, name, len(name), report):
                continue
            # </secrets>
            child = self.rules.after(state, move)
            if not self.agrees(state, mover, ply, report):
                note_change(ply, report)
                return False
            if self.follow(child, mover if turn == "dice" else turn, ply + 1, report):
                return True
        return ply == SAMPLE_PLIES


def choose_move(rules: Any, state: Any, seconds: float, level: int = 5) -> Any:
    """One of rules.moves(state), within the time. Level 1 is the weakest and 5 the strongest."""
    deadline = time.perf_counter() + seconds * (1 - SPARE_SHARE) - SPARE_SECONDS
    if level not in range(1, 6):
        raise ValueError("level must be from 1 to 5")
    if rules.turn(state) not in range(SEATS):
        raise ValueError(f"turn gives {rules.turn(state)!r}, and a seat from 0 must be to move")
    blunders, mistakes, depth = LEVELS[3 * level - 3 : 3 * level]
    moves = rules.moves(state)
    order = random.sample(range(len(moves)), len(moves))
    if len(moves) > 1 and 100 * random.random() >= blunders:
        thinker = Thinker(rules, rules.turn(state))
        # <search>
        thinker.deepen(state, moves, order, depth, deadline, mistakes == 0)
        # </search>
        # <secrets>
        thinker.draw_order(state, moves, order)
        # </secrets>
        # <playouts>
        thinker.grow_tree(state, moves, order, deadline if depth > 1 else 0)
        # </playouts>
    # Each move is as likely as the next better one, times the rate of mistakes.
    place = 0
    while 100 * random.random() < mistakes:
        place += 1
    return moves[order[place % len(moves)]]


# <search>
def move_at_depth(rules: Any, state: Any, depth: int) -> Any:
    """The first of the best moves by a search of every move and face to this depth, with no clock."""
    moves = rules.moves(state)
    order = list(range(len(moves)))
    thinker = Thinker(rules, rules.turn(state))
    thinker.rank(state, thinker.owner, moves, order, max(1, depth), True)
    return moves[order[0]]


# </search>
def test_rules(rules: Any, start: Any) -> str:
    """Where the rules first differ from playbreed's in a sample game, or "" if they agree."""
    report = [0] * 6
    if Thinker(rules, 0).follow(start, 0, 0, report):
        return ""
    ply, _, fact, found, expected, _ = report
    difference = f"{FACT_NAMES[fact]} is {found} and should be {expected}"
    return f"After {SAMPLE_MOVES[ply]}, {difference}. The moves so far: {' '.join(SAMPLE_MOVES[1 : ply + 1])}"


# <data>
# </data>
