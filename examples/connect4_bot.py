"""A hand-written Connect Four bot with five poor constants, for `playbreed tune`.

    playbreed match connect4 "bot:python3 examples/connect4_bot.py" mcts,sims=100 --games 20
    playbreed tune --game connect4 --bot "python3 examples/connect4_bot.py {params}" \
        --params examples/connect4_bot.params

It weighs the position after each move. Each argument, such as centre=4, replaces one constant.
"""

import sys

WEIGHTS = {"centre": 0.0, "two": 8.0, "three": 10.0, "caution": 0.3, "danger": 3.0}

# A side's discs are the bits of a number: seven for each column, of which the top one stays empty.
LINES = [
    sum(1 << 7 * (column + across * step) + row + up * step for step in range(4))
    for across, up in [(1, 0), (0, 1), (1, 1), (1, -1)]
    for column in range(7 - 3 * across)
    for row in range(6)
    if 0 <= row + 3 * up < 6
]
CENTRE = 0b111111 << 21


def has_won(discs: int) -> bool:
    return any(discs & discs >> step & discs >> 2 * step & discs >> 3 * step for step in [1, 6, 7, 8])


def promise(mine: int, theirs: int) -> float:
    counts = [(line & mine).bit_count() for line in LINES if not line & theirs]
    return (
        WEIGHTS["centre"] * (mine & CENTRE).bit_count()
        + WEIGHTS["two"] * counts.count(2)
        + WEIGHTS["three"] * counts.count(3)
    )


def disc_in(column: int, taken: int) -> int:
    """The bit that a disc falls to, or 0 in a full column."""
    return (taken + (1 << 7 * column)) & 0b111111 << 7 * column


def worth(mine: int, theirs: int) -> float:
    """What a position is worth to the side that has just moved."""
    if has_won(mine):
        return float("inf")
    can_lose = any(has_won(theirs | disc_in(column, mine | theirs)) for column in range(7))
    return promise(mine, theirs) - WEIGHTS["caution"] * promise(theirs, mine) - WEIGHTS["danger"] * can_lose


def best_move(legal: list[str], mine: int, theirs: int) -> str:
    return max(legal, key=lambda move: worth(mine | disc_in(int(move) - 1, mine | theirs), theirs))


def main() -> None:
    for argument in sys.argv[1:]:
        name, value = argument.split("=")
        WEIGHTS[name] = float(value)
    seat, discs = 0, [0, 0]
    for line in sys.stdin:
        keyword, *words = line.split()
        if keyword == "game":
            seat, discs = int(words[2]), [0, 0]
        elif keyword == "move":
            discs[int(words[0])] |= disc_in(int(words[1]) - 1, discs[0] | discs[1])
        elif keyword == "legal":
            print(best_move(words, discs[seat], discs[1 - seat]), flush=True)


if __name__ == "__main__":
    main()
