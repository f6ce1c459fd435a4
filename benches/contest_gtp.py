"""Let a bot that speaks as examples/othello_contest.c does play in playbreed's matches, as an engine of GTP.

    playbreed match othello "gtp:python3 benches/contest_gtp.py TIMES ./bot 0.1" swh

For each move it appends to the file TIMES the seconds from the question to the answer, and the seconds of
processor time that the bot used. The second needs Linux.
"""

import subprocess
import sys
import time
from pathlib import Path

START = "." * 27 + "OX" + "." * 6 + "XO" + "." * 27
DIRECTIONS = [(across, down) for across in [-1, 0, 1] for down in [-1, 0, 1] if across or down]


def play(board: list[str], side: str, move: str) -> None:
    if move == "pass":
        return
    column, row = ord(move[0]) - ord("a"), int(move[1]) - 1
    board[8 * row + column] = side
    for across, down in DIRECTIONS:
        ray = [(column + step * across, row + step * down) for step in range(1, 8)]
        squares = [8 * y + x for x, y in ray if 0 <= x < 8 and 0 <= y < 8]
        run = "".join(board[square] for square in squares).partition(".")[0]
        for square in squares[: max(0, run.find(side))]:
            board[square] = side


def processor_seconds(process: int) -> float:
    return int(Path(f"/proc/{process}/schedstat").read_text().split()[0]) / 1e9


def main() -> None:
    bot = subprocess.Popen(sys.argv[2:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert bot.stdin and bot.stdout
    board = list(START)
    for line in sys.stdin:
        command, *words = line.lower().split()
        side = "X" if words and words[0].startswith("b") else "O"
        answer = ""
        if command == "clear_board":
            board = list(START)
        elif command == "play":
            play(board, side, words[1])
        elif command == "genmove":
            began, used = time.perf_counter(), processor_seconds(bot.pid)
            print("".join(board), side, file=bot.stdin, flush=True)
            answer = bot.stdout.readline().strip()
            with open(sys.argv[1], "a") as times:
                print(time.perf_counter() - began, processor_seconds(bot.pid) - used, file=times)
            play(board, side, answer)
        print(f"= {answer}\n", flush=True)


if __name__ == "__main__":
    main()
