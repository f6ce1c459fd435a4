"""Check Go's rules against GNU Go, and play matches against GNU Go and gtp-rhino."""

import json
import subprocess
import tempfile
from pathlib import Path

PLAYBREED = str(Path(__file__).parents[2] / "target" / "release" / "playbreed")
GNUGO = "gnugo --mode gtp --level 1 --chinese-rules --capture-all-dead --positional-superko"


def playbreed(*arguments):
    return json.loads(
        subprocess.run([PLAYBREED, *arguments, "--json"], check=True, capture_output=True).stdout
    )


def replies(command, lines):
    done = subprocess.run(command, input="\n".join(lines) + "\n", text=True, check=True, capture_output=True)
    return [reply.strip() for reply in done.stdout.split("\n\n")][: len(lines)]


def check_rules(games):
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder) / "games.txt"
        playbreed("match", "go", "random", "random", "--games", str(games), "--record", str(record))
        records = [line.split() for line in record.read_text().splitlines() if not line.startswith("#")]
    assert len(records) == games
    lines = ["boardsize 9"]
    for moves in records:
        lines.append("clear_board")
        for ply, move in enumerate(moves):
            colour = ["black", "white"][ply % 2]
            lines += [f"all_legal {colour}", f"play {colour} {move}"]
    ours, theirs = replies([PLAYBREED, "engine", "go", "random"], lines), replies(GNUGO.split(), lines)
    for line, our_reply, their_reply in zip(lines, ours, theirs, strict=True):
        assert their_reply.startswith("="), (line, their_reply)
        assert set(our_reply.split()) == set(their_reply.split()), (line, our_reply, their_reply)
    print(f"GNU Go accepts all {sum(map(len, records))} moves of {games} games, and agrees on the legal ones")


def check_match(game, command):
    result = playbreed("match", game, "greedy", f"gtp:{command}", "--games", "20")
    assert (result["games"], result["forfeits"], result["incidents"]) == (20, [0, 0], [{}, {}]), result
    print(f"greedy scores {result['score']} against {command}, with no fault")


check_rules(200)
check_match("go", GNUGO)
check_match("othello", "gtp-rhino --mid 1 --end 4 --win 4")
