"""Check Go's rules and dead stones against GNU Go, and play matches against GNU Go and gtp-rhino."""

import json
import subprocess
import tempfile
from pathlib import Path

PLAYBREED = str(Path(__file__).parents[2] / "target" / "release" / "playbreed")
PATTERNS = Path(__file__).parents[1] / "cases" / "go" / "champion.json"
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


def ask(engine, line):
    engine.stdin.write(line + "\n")
    engine.stdin.flush()
    reply = "".join(iter(engine.stdout.readline, "\n"))
    assert reply.startswith("="), (line, reply)
    return reply[1:].strip()


def count_of_a_game(seed):
    """Whether we and GNU Go name the same dead stones and score, after a game that both end by passing."""
    commands = [
        [PLAYBREED, "engine", "go", f"{PATTERNS},sims=300", "--never-resign", "--seed", str(seed)],
        [*GNUGO.replace("--capture-all-dead", "--never-resign").split(), "--seed", str(seed)],
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(commands[0], **pipes) as ours, subprocess.Popen(commands[1], **pipes) as theirs:
        engines = [ours, theirs] if seed % 2 else [theirs, ours]
        for engine in engines:
            ask(engine, "boardsize 9")
            ask(engine, "komi 7.5")
        moves = []
        while moves[-2:] != ["pass", "pass"]:
            seat = len(moves) % 2
            moves.append(ask(engines[seat], f"genmove {'bw'[seat]}").lower())
            ask(engines[1 - seat], f"play {'bw'[seat]} {moves[-1]}")
        dead = [set(ask(engine, "final_status_list dead").split()) for engine in engines]
        scores = [ask(engine, "final_score") for engine in engines]
    return dead[0] == dead[1] and scores[0] == scores[1], bool(dead[0])


def check_counts(games):
    agreed, with_dead = map(sum, zip(*map(count_of_a_game, range(1, games + 1)), strict=True))
    print(
        f"GNU Go agrees on the dead stones and the score in {agreed} of {games} games; {with_dead} have some"
    )
    assert agreed >= 0.85 * games and with_dead >= games / 2


check_rules(200)
check_counts(40)
check_match("go", GNUGO)
check_match("othello", "gtp-rhino --mid 1 --end 4 --win 4")
