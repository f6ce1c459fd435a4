"""Measure a cluster on loopback.

    python benches/cluster.py strength [--seeds 101 102 103]
    python benches/cluster.py traffic [--nodes 2 4 16] [--recipe WHAT] [--seconds 60]

It needs a release build and nats-server. Slowing nodes takes signals, which Windows lacks.
"""

import argparse
import contextlib
import json
import signal
import socket
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
PLAYBREED = ROOT / "target" / "release" / "playbreed"
HEX = f"{ROOT / 'examples' / 'hex.luau'},size=9"
NO_VERDICT = ["--set", "verdict.games=2", "--set", "verdict.sims=0"]
# A slowed node runs for one slice in this many, so that sixteen fit on two cores with the server.
SLICES = 10
SLICE_SECONDS = 0.01


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Server:
    def __init__(self, folder: Path) -> None:
        self.store = folder / "nats"
        self.port = free_port()
        self.monitor = free_port()
        self.start()

    def start(self) -> None:
        ports = ["-a", "127.0.0.1", "-p", str(self.port), "-m", str(self.monitor)]
        self.process = subprocess.Popen(
            ["nats-server", "-js", "-sd", self.store, *ports], stderr=subprocess.DEVNULL
        )
        time.sleep(1)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def bytes_moved(self) -> dict[int, tuple[int, int]]:
        """What each connection has sent and received."""
        with urllib.request.urlopen(f"http://127.0.0.1:{self.monitor}/connz") as reply:
            return {
                own["cid"]: (own["in_bytes"], own["out_bytes"]) for own in json.load(reply)["connections"]
            }


@contextlib.contextmanager
def cluster() -> Iterator[tuple[Path, Server]]:
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder))
        try:
            yield Path(folder), server
        finally:
            server.stop()


def evolve(what: str, run: Path, seconds: float, *flags: str) -> subprocess.Popen[bytes]:
    command = [
        str(PLAYBREED),
        "evolve",
        what,
        "--out",
        str(run),
        "--time",
        f"{seconds}s",
        "--json",
        *NO_VERDICT,
    ]
    with run.with_suffix(".log").open("w") as log:
        return subprocess.Popen([*command, *flags], stdout=subprocess.PIPE, stderr=log)


def outcome(process: subprocess.Popen[bytes]) -> Any:
    return json.loads(process.communicate()[0])


def score(one: Path, other: Path) -> float:
    command = [
        str(PLAYBREED),
        "match",
        HEX,
        str(one),
        str(other),
        "--openings",
        "4",
        "--games",
        "2000",
        "--json",
    ]
    return float(json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["score"])


def strength(seeds: list[int]) -> None:
    with tempfile.TemporaryDirectory() as name:
        runs = Path(name)
        for seed in seeds:
            flags = ["--seed", str(seed), "--threads"]
            lone = outcome(evolve(HEX, runs / f"lone-{seed}", 40, *flags, "1"))
            both = outcome(evolve(HEX, runs / f"both-{seed}", 40, *flags, "2"))
            with cluster() as (_, server):
                joining = [*flags, "1", "--cluster", f"127.0.0.1:{server.port}", "--node"]
                nodes = [evolve(HEX, runs / f"{node}-{seed}", 40, *joining, node) for node in "ab"]
                pooled = max(outcome(node)["pooled_games"] for node in nodes)
            print(
                f"{seed}: {lone['games']:,} games alone, {both['games']:,} on two threads, {pooled:,} pooled"
            )
        # Runs differ much from seed to seed, so each meets those of every seed.
        for one, other in [("a", "lone"), ("a", "both"), ("both", "lone")]:
            for seed in seeds:
                scores = [score(runs / f"{one}-{seed}", runs / f"{other}-{theirs}") for theirs in seeds]
                each = " ".join(f"{own:.3f}" for own in scores)
                print(
                    f"{one}-{seed} against each {other}: {each}, mean {statistics.mean(scores):.3f}",
                    flush=True,
                )


def run_slowed(nodes: list[subprocess.Popen[bytes]], seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        for turn in range(SLICES):
            for number, node in enumerate(nodes):
                node.send_signal(signal.SIGCONT if number % SLICES == turn else signal.SIGSTOP)
            time.sleep(SLICE_SECONDS)


def rates(server: Server, nodes: list[subprocess.Popen[bytes]], seconds: float) -> str:
    """The mean kB a second that a node sends and receives, and the most that any moves both ways."""
    before = server.bytes_moved()
    run_slowed(nodes, seconds)
    moved = [
        [(now - then) / seconds / 1000 for now, then in zip(after, before.get(own, (0, 0)), strict=True)]
        for own, after in server.bytes_moved().items()
    ]
    sent, received = (statistics.mean(way) for way in zip(*moved, strict=True))
    most = max(map(sum, moved))
    return f"{len(moved)} connected, {sent:.1f} kB/s sent, {received:.1f} received, at most {most:.1f}"


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def traffic(what: str, settings: list[str], count: int, seconds: float) -> None:
    with cluster() as (folder, server):
        runs = [folder / f"n{number}" for number in range(count)]
        flags = [
            "--threads",
            "1",
            "--cluster",
            f"127.0.0.1:{server.port}",
            *(f"--set={own}" for own in settings),
        ]
        nodes = [evolve(what, run, 3600, *flags, "--node", run.name) for run in runs]
        try:
            run_slowed(nodes, seconds / 3)
            print(f"{count} nodes: {rates(server, nodes, seconds / 3)}")
            server.stop()
            run_slowed(nodes, 3)
            server.start()
            run_slowed(nodes, 5)
            print(f"  after a restart: {rates(server, nodes, seconds / 3)}")
        finally:
            for node in nodes:
                node.send_signal(signal.SIGINT)
                node.send_signal(signal.SIGCONT)
        outcomes = [outcome(node) for node in nodes]
        logs = [run.with_suffix(".log").read_text() for run in runs]
        lost, back = (sum(words in log for log in logs) for words in ["does not answer", "is back"])
        games = sum(own["games"] for own in outcomes)
        pooled = min(own.get("pooled_games", 0) for own in outcomes)
        print(f"  {lost} told of losing the server, and {back} of its return")
        print(f"  {games:,} games in all, at least {pooled:,} in each one's weights")
        size = statistics.mean(map(megabytes, runs))
        print(
            f"  a run folder has {size:.1f} MB, and the server {megabytes(server.store):.1f} MB", flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["strength", "traffic"])
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103])
    parser.add_argument("--nodes", type=int, nargs="+", default=[2, 4, 16])
    parser.add_argument("--recipe", default=HEX)
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--seconds", type=float, default=60)
    arguments = parser.parse_args()
    if arguments.measure == "strength":
        strength(arguments.seeds)
    else:
        for count in arguments.nodes:
            traffic(arguments.recipe, arguments.set, count, arguments.seconds)


if __name__ == "__main__":
    main()
