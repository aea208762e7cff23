"""The RAM that cold_dir saves in programs that stay up, and what that costs.  Counting the files' pages needs root."""
import contextlib
import dataclasses
import json
import os
import pathlib
import random
import shutil
import statistics
import sys
import time
from typing import Callable, Optional, Sequence

import builds
import inputs
import services
from cache import cached, stamp
from harness import HERE, ROUNDS, WORK, Command, print_table, run, say
from ratios import Ratio
from recipes import chosen
from redis_client import encode
from services import Load, Server
from timing import one_core

LOADS: dict[str, Callable[[bool], Load]] = {
    "redis": services.redis, "memcached": services.memcached, "cpython": services.cpython, "hunspell": services.hunspell}
# The allocator's default.  A shorter period makes the benchmark shorter.
PERIOD_SECONDS = float(os.environ.get("PERIOD") or 10)
SETTLING_PERIODS, MEASURED_PERIODS = 12, 7
TURN_SECONDS = 0.05
SINGLE_REQUESTS = 200
PLAIN, OURS = "plain", "profile"
MIB = 2**20


def from_snapshot(load: Load, directory: pathlib.Path) -> Load:
    """Return LOAD with its data in a snapshot in DIRECTORY, in the place of its commands."""
    def save(_: pathlib.Path) -> None:
        with contextlib.ExitStack() as cleanup:
            server = Server(builds.plain("redis"), load, {}, cleanup)
            server.ask_all([encode("SAVE")])
            shutil.move(server.directory / "dump.rdb", directory)

    return dataclasses.replace(load, storing=[], others={}, snapshot=cached(directory, [b"".join(load.storing)], save) / "dump.rdb")


def loads(name: str, training: bool) -> dict[str, Load]:
    load = LOADS[name](training)
    if name != "redis":
        return {name: load}
    return {name: load, "redis from a snapshot": from_snapshot(load, WORK / "inputs" / "redis" / f"snapshot-{'training' if training else 'measured'}")}


def profile(name: str) -> pathlib.Path:
    build = builds.profiling(name)

    def train(directory: pathlib.Path) -> None:
        for number, load in enumerate(loads(name, training=True).values()):
            with contextlib.ExitStack() as cleanup:
                server = Server(build, load, {"MEMPROF_OPTIONS": f"path={directory}/{number}.memprofraw"}, cleanup)
                server.ask_all(load.serving)
                server.stop()
        run(["memprof", "merge", "-o", "app.memprof", *sorted(directory.glob("*.memprofraw"))], directory)

    return cached(WORK / "programs" / name / "server-training", [
        stamp(build.directory), HERE / "services.py", *inputs.GENERATORS, builds.command(), *builds.installed("libmemprof-rt.so")], train) / "app.memprof"


def forecast(path: pathlib.Path) -> str:
    """Return the percentage of the live heap that "memprof show" says cold_dir will free, for the profile at PATH."""
    shown = json.loads(run(["memprof", "show", "--json", "--top=1", path]))
    return " to ".join(f"{100 * shown['forecast'][f'{end}_freed_bytes'] / shown['steady_live_bytes']:.0f}" for end in ("least", "most"))


def arms(plain: builds.Build, hinted: builds.Build) -> dict[str, tuple[builds.Build, dict[str, str], Command]]:
    """Return the build, the variables and the start of the command for each way to run a server."""
    def options(more: str) -> dict[str, str]:
        return {"MEMPROF_ALLOC_OPTIONS": f"advise_interval_ms={round(PERIOD_SECONDS * 1000)}{more}"}

    return {PLAIN: (plain, {}, []), "plain again": (plain, {}, []), OURS: (hinted, options(":cold_dir=."), []),
            "cold_scope=all": (hinted, options(":cold_dir=.:cold_scope=all"), []),
            "memprof run": (plain, options(""), ["memprof", "run", "--cold-dir=.", "--"])}


@dataclasses.dataclass
class Round:
    """What one server did in one part of the time."""
    batches: int = 0
    seconds: float = 0
    cpu_seconds: float = 0
    ram_bytes: int = 0
    written_bytes: int = 0
    latencies: list[float] = dataclasses.field(default_factory=list)


def timed(server: Server, batch: bytes) -> float:
    start = time.perf_counter()
    server.ask(batch)
    return time.perf_counter() - start


class Traffic:
    """The same requests for each server, in turns."""

    def __init__(self, servers: dict[str, Server], load: Load, requests: Sequence[bytes]) -> None:
        self.servers = servers
        self.batches, self.singles = load.batches(requests), load.batches(requests, 1)
        self.rng = random.Random(0)
        self.next_batch, self.turn_batches = 0, 1

    def take_turns(self, rounds: dict[str, Round]) -> None:
        batches = [self.batches[(self.next_batch + count) % len(self.batches)] for count in range(self.turn_batches)]
        self.next_batch += len(batches)
        singles = self.rng.sample(self.singles, SINGLE_REQUESTS)
        replies, seconds = {}, {}
        for name in self.rng.sample(list(self.servers), len(self.servers)):
            start = time.perf_counter()
            replies[name] = [self.servers[name].ask(batch) for batch in batches]
            seconds[name] = time.perf_counter() - start
            rounds[name].seconds += seconds[name]
            rounds[name].batches += len(batches)
            rounds[name].latencies += [timed(self.servers[name], single) for single in singles]
        for name in replies:
            if replies[name] != replies[PLAIN]:
                sys.exit(f"the replies of the server '{name}' are not those of the plain one")
        self.turn_batches = max(1, min(2 * len(batches), round(len(batches) * TURN_SECONDS / seconds[PLAIN])))

    def serve(self, seconds: float, rest: float) -> dict[str, Round]:
        """Serve for so many SECONDS, with a REST after each turn of all."""
        rounds = {name: Round(cpu_seconds=-server.cpu_seconds(), written_bytes=-server.field("io", "write_bytes"))
                  for name, server in self.servers.items()}
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self.take_turns(rounds)
            time.sleep(rest)
        for name, server in self.servers.items():
            rounds[name].cpu_seconds += server.cpu_seconds()
            rounds[name].written_bytes += server.field("io", "write_bytes")
            rounds[name].ram_bytes = server.ram_bytes()
        return rounds

    def settle(self) -> dict[str, Round]:
        return self.serve(SETTLING_PERIODS * PERIOD_SECONDS, PERIOD_SECONDS / 10)

    def measure(self) -> dict[str, list[Round]]:
        parts = [self.serve(MEASURED_PERIODS * PERIOD_SECONDS / ROUNDS, 4 * TURN_SECONDS) for _ in range(ROUNDS)]
        return {name: [part[name] for part in parts] for name in self.servers}


def ram(rounds: Sequence[Round]) -> float:
    return statistics.median(each.ram_bytes for each in rounds)


def row(rounds: Sequence[Round], plain: Sequence[Round], touches: Optional[Sequence[float]] = None) -> list[object]:
    latencies = [latency for each in rounds for latency in each.latencies]
    return [f"{ram(rounds) / MIB:.1f}", ram(rounds) / ram(plain),
            Ratio([base.seconds / each.seconds for each, base in zip(rounds, plain)]),
            Ratio([base.cpu_seconds / each.cpu_seconds for each, base in zip(rounds, plain)]),
            round(statistics.quantiles(latencies, n=100)[-1] * 1e6), round(statistics.median(touches) * 1e6) if touches else None,
            round(sum(each.written_bytes for each in rounds) / 1024 / (MEASURED_PERIODS * PERIOD_SECONDS))]


def writes(seed: int) -> list[bytes]:
    """Return commands that change, replace and delete keys all over the catalogue."""
    rng = random.Random(seed)
    names = [record["Package"] for record in rng.sample(inputs.records(inputs.Input.SMALL, 25_000), 500)]
    return [command for name in names for command in (
        encode("APPEND", f"json:{name}", "x" * rng.randrange(300)), encode("HSET", f"package:{name}", "Version", str(rng.random())),
        encode("DEL", f"users:{name}"), encode("SET", f"note:{seed}:{name}", name * rng.randrange(100)))]


def snapshot_under_load(server: Server, seed: int) -> bytes:
    """Let Redis write a snapshot while its data changes, and return the replies to the changes."""
    replies = server.ask_all([encode("BGSAVE"), *writes(seed)])
    while b"rdb_bgsave_in_progress:1" in (state := server.ask_all([encode("INFO", "persistence")])):
        time.sleep(0.05)
    if not replies.startswith(b"+Background saving started") or b"rdb_last_bgsave_status:ok" not in state:
        sys.exit(f"BGSAVE has failed:\n{server.errors()}")
    return replies


def check_snapshots(traffic: Traffic, start: Callable[[str, Load], Server]) -> list[object]:
    """Stop unless Redis has the same data after BGSAVE, and after a restart from that, in each arm.  Return the row of the RAM."""
    results = {name: [snapshot_under_load(server, seed) for seed in range(2)] for name, server in traffic.servers.items()}
    settled = traffic.settle()
    digest = [encode("DEBUG", "DIGEST")]
    for name, server in traffic.servers.items():
        restarted = start(name, dataclasses.replace(server.load, storing=[], snapshot=server.directory / "dump.rdb"))
        results[name] += [server.ask_all(digest), restarted.ask_all([*digest, *server.load.serving])]
        restarted.stop()
        if results[name] != results[PLAIN] or not results[name][2].startswith(b"+"):
            sys.exit(f"after BGSAVE, the data of the server '{name}' is not that of the plain one")
    return [f"{each.ram_bytes / MIB:.1f}" for each in settled.values()]


def measure(name: str, title: str, load: Load, hinted: builds.Build) -> tuple[list[list[object]], float]:
    """Return the rows for the program NAME under LOAD, and the percentage of RAM that the HINTED build saves."""
    ways = arms(builds.plain(name), hinted)
    say(f"serving with {title}")
    with contextlib.ExitStack() as cleanup, one_core():
        def start(arm: str, what: Load) -> Server:
            build, variables, prefix = ways[arm]
            return Server(build, what, variables, cleanup, prefix)

        traffic = Traffic({arm: start(arm, load) for arm in ways}, load, load.serving)
        traffic.settle()
        rounds = traffic.measure()
        touches = {arm: [timed(server, batch) for batch in load.batches(load.unused, 1)] for arm, server in traffic.servers.items()}
        rows: list[list[object]] = [[title, arm, *row(rounds[arm], rounds[PLAIN], touches[arm])] for arm in ways]
        for other, requests in load.others.items():
            changed = Traffic(traffic.servers, load, requests)
            # What a change of the busy keys costs is over once they have settled.
            if other != services.MOVED:
                changed.settle()
            later = changed.measure()
            rows += [[f"{title}, {other}", arm, *row(later[arm], later[PLAIN])] for arm in ways]
        for server in traffic.servers.values():
            server.stop()
            if "memprof-alloc:" in server.errors():
                sys.exit(server.errors())
        if title == "redis":
            # The other loads have made most of the data busy, so this takes new servers.
            fresh = Traffic({arm: start(arm, load) for arm in ways}, load, load.serving)
            fresh.settle()
            print_table("MiB of Redis after two BGSAVEs under write load.  Each has the same data then, and after a restart",
                        list(ways), [check_snapshots(fresh, start)])
    return rows, 100 - 100 * ram(rounds[OURS]) / ram(rounds[PLAIN])


def programs() -> None:
    if os.geteuid():
        say("skipping servers: only root can count the pages of another process's unlinked files")
        return
    rows: list[list[object]] = []
    savings = []
    for name in chosen(list(LOADS)):
        path = profile(name)
        hinted = builds.hinted(name, path, "server")
        for title, load in loads(name, training=False).items():
            measured, saved = measure(name, title, load, hinted)
            rows += measured
            savings.append([title, forecast(path), saved])
    print_table(f"Servers with most of their data idle, with a period of {PERIOD_SECONDS:g} s",
                ["program", "arm", "MiB", "RAM ratio", "throughput", "per CPU second", "p99 µs", "first touch µs", "KiB/s to disk"], rows)
    print_table("The RAM that cold_dir saves", ["program", "% forecast", "% measured"], savings)
