"""Let a bot that speaks as examples/othello_contest.c does play in playbreed's matches.

    playbreed match othello "bot:python3 benches/contest_adapter.py TIMES ./bot 0.1" swh

For each move it appends to the file TIMES the seconds from the question to the answer, and the seconds of
processor time that the bot used. The second needs Linux.
"""

import subprocess
import sys
import time
from pathlib import Path


def processor_seconds(process: int) -> float:
    return int(Path(f"/proc/{process}/schedstat").read_text().split()[0]) / 1e9


def main() -> None:
    bot = subprocess.Popen(sys.argv[2:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert bot.stdin and bot.stdout
    # What stands for an empty square, the bot's own disc and the other side's.
    marks = ".XO"
    board = ""
    for line in sys.stdin:
        keyword, *words = line.split()
        if keyword == "game":
            marks = [".XO", ".OX"][int(words[2])]
        elif keyword == "view":
            board = "".join(marks[int(cell)] for cell in words)
        elif keyword == "legal":
            began, used = time.perf_counter(), processor_seconds(bot.pid)
            print(board, marks[1], file=bot.stdin, flush=True)
            answer = bot.stdout.readline().strip()
            with open(sys.argv[1], "a") as times:
                print(time.perf_counter() - began, processor_seconds(bot.pid) - used, file=times)
            print(answer, flush=True)


if __name__ == "__main__":
    main()
