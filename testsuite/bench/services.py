"""Programs that stay up with most of their data idle: how each is started, loaded and asked."""
import contextlib
import dataclasses
import json
import os
import pathlib
import random
import re
import subprocess
import sys
import tempfile
import time
from typing import Callable, Iterable, Optional, Sequence, TypeVar

import debian
import inputs
import redis_client
from builds import Build
from harness import WORK, WORKLOADS, Command, run
from recipes import CONFIGURE, MAKE, PYTHON, RECIPES, Recipe

# Only this benchmark has memcached, which needs libevent-dev.
RECIPES["memcached"] = Recipe(["memcached"], f"""
    cd memcached
    {CONFIGURE} --disable-docs --disable-coverage
    {MAKE} memcached""", "memcached/memcached", autoreconf=True)

FIRST_TOUCHES = 200
MOVED, SKEWED = "busy keys changed", "Zipf"
Item = TypeVar("Item")


@dataclasses.dataclass(frozen=True)
class Load:
    arguments: Command
    # A request that ends each batch, and its reply.
    last_request: bytes
    last_reply: bytes
    storing: Sequence[bytes]
    serving: Sequence[bytes]
    # Requests for data that serving does not use.
    unused: Sequence[bytes]
    # Whether it answers on a pipe, and not on a socket.
    piped: bool = False
    snapshot: Optional[pathlib.Path] = None
    variables: dict[str, str] = dataclasses.field(default_factory=dict)
    # Other requests in the place of those of serving, by name.
    others: dict[str, Sequence[bytes]] = dataclasses.field(default_factory=dict)

    def batches(self, requests: Sequence[bytes], size: int = redis_client.PIPELINE) -> list[bytes]:
        return [b"".join(requests[first:first + size]) + self.last_request for first in range(0, len(requests), size)]


def unused(names: Iterable[str], serving: Sequence[bytes]) -> list[str]:
    """Return some of the NAMES that no request of SERVING has."""
    used = set(re.split(r"[\s:]+", b"".join(set(serving)).decode()))
    return random.Random(0).sample(sorted(set(names) - used), FIRST_TOUCHES)


def other_loads(items: Sequence[Item], requests: Callable[[Item], Sequence[bytes]], count: int) -> dict[str, Sequence[bytes]]:
    """Return the REQUESTS for COUNT draws from another 2% of the ITEMS, and for as many from all of them by Zipf's law."""
    rng = random.Random(0)
    ranked = rng.sample(items, len(items))
    drawn = {MOVED: rng.choices(ranked[:len(items) // 50], k=count),
             SKEWED: rng.choices(ranked, [rank ** -0.99 for rank in range(1, len(items) + 1)], k=count)}
    return {name: [request for item in chosen for request in requests(item)] for name, chosen in drawn.items()}


def redis(training: bool) -> Load:
    records = inputs.records(inputs.Input.TRAINING if training else inputs.Input.SMALL, 10_000 if training else 25_000)
    serving = list(redis_client.serving(records, 100_000 if training else 20_000))
    return Load(["--port", "0", "--unixsocket", redis_client.SOCKET, "--save", "", "--enable-debug-command", "yes"],
                redis_client.PING, b"+PONG\r\n", list(redis_client.storing(records)), serving,
                [redis_client.encode("GET", f"json:{name}") for name in unused((record["Package"] for record in records), serving)],
                others=other_loads(records, redis_client.visit, 100_000))


def memcached(training: bool) -> Load:
    """The same catalogue as Redis has, with 2% of it in use."""
    values = {record["Package"]: json.dumps(record).encode() for record in inputs.records(inputs.Input.TRAINING if training else inputs.Input.SMALL, 20_000 if training else 40_000)}
    rng = random.Random(len(values))
    serving = [f"get {name}\r\n".encode() for name in rng.choices(rng.sample(list(values), len(values) // 50), k=400_000 if training else 100_000)]
    return Load(["-s", redis_client.SOCKET, "-m", "1024", *([] if os.geteuid() else ["-u", "root"])], b"mn\r\n", b"MN\r\n",
                [b"set %s 0 0 %d\r\n%s\r\n" % (name.encode(), len(value), value) for name, value in values.items()], serving,
                [f"get {name}\r\n".encode() for name in unused(values, serving)],
                others=other_loads(list(values), lambda name: [f"get {name}\r\n".encode()], 400_000))


def hunspell(training: bool) -> Load:
    """It lists the wrong words of each line.  Suggestions would search the whole dictionary, and leave none of it idle."""
    files = sorted((debian.source(PYTHON) / "Doc").glob("howto/*.rst" if training else "library/[a-d]*.rst"))
    serving = [line for file in files for line in file.read_bytes().splitlines(keepends=True) if line.strip()]
    german = re.findall(r"^[A-Z][a-z]+(?=/)", pathlib.Path("/usr/share/hunspell/de_DE.dic").read_text(errors="replace"), re.M)
    return Load(["-i", "utf-8", "-d", "/usr/share/hunspell/en_US,/usr/share/hunspell/de_DE", "-l"], b"qqqzzz\n", b"qqqzzz\n",
                [], serving, [f"{word}\n".encode() for word in unused(german, serving)], piped=True)


def cpython(training: bool) -> Load:
    """The same catalogue as Redis has, with 2% of it in use."""
    records = {record["Package"]: record for record in inputs.records(inputs.Input.TRAINING if training else inputs.Input.SMALL, 10_000 if training else 25_000)}
    rng = random.Random(len(records))
    serving = [f"get {name}\n".encode() for name in rng.choices(rng.sample(list(records), len(records) // 50), k=100_000 if training else 20_000)]
    return Load(["-B", "-S", WORKLOADS / "catalogue.py"], b"ping\n", b"PONG\n",
                [f"store {json.dumps(record)}\n".encode() for record in records.values()], serving,
                [f"get {name}\n".encode() for name in unused(records, serving)], piped=True,
                variables={"PYTHONMALLOC": "malloc", "PYTHONHASHSEED": "0"},
                others=other_loads(list(records), lambda name: [f"get {name}\n".encode()], 200_000))


def ram_bytes(processes: Sequence[pathlib.Path]) -> int:
    """Return the anonymous memory of the PROCESSES in /proc, plus what the page cache has of their cold files, mapped or not."""
    files = {inode: process / "map_files" / addresses for process in processes for addresses, inode in re.findall(
        r"^(\S+) rw-s \S+ \S+ (\d+) .* \(deleted\)$", (process / "maps").read_text(), re.M)
        if int(addresses.partition("-")[2], 16) - int(addresses.partition("-")[0], 16) == os.sysconf("SC_PAGE_SIZE")}
    cached = run(["fincore", "--bytes", "--noheadings", "--output=RES", *files.values()]).split() if files else []
    return sum(map(int, cached)) + sum(
        1024 * int(re.findall(r"^Pss_Anon: +(\d+)", (process / "smaps_rollup").read_text(), re.M)[0]) for process in processes)


class Server:
    """A program that has started and stored its data, in an empty directory on the disk of the build."""

    def __init__(self, build: Build, load: Load, variables: dict[str, str], cleanup: contextlib.ExitStack, prefix: Command = ()) -> None:
        self.load = load
        self.directory = pathlib.Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=WORK, prefix="s")))
        if load.snapshot:
            (self.directory / "dump.rdb").hardlink_to(load.snapshot)
        # env gives the variables to the program alone.
        command: Command = ["env", *(f"{name}={value}" for name, value in {**load.variables, **variables}.items()),
                            *(["stdbuf", "-oL"] if load.piped else []), *prefix, build.executable, *load.arguments]
        with (self.directory / "errors").open("w") as errors:
            self.process = cleanup.enter_context(subprocess.Popen(
                command, cwd=self.directory, env={"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", "LD_LIBRARY_PATH": build.library_path},
                stdin=subprocess.PIPE, stdout=subprocess.PIPE if load.piped else errors, stderr=errors))
        cleanup.callback(self.process.kill)
        self.proc = pathlib.Path(f"/proc/{self.process.pid}")
        if self.process.stdin and self.process.stdout:
            self.requests, self.replies = self.process.stdin.fileno(), self.process.stdout.fileno()
        else:
            self.requests = self.replies = cleanup.enter_context(redis_client.connect(self.directory)).fileno()
        self.wait_until_ready()
        self.ask_all(load.storing)

    def wait_until_ready(self) -> None:
        os.write(self.requests, self.load.last_request)
        while self.receive().startswith(b"-LOADING"):
            time.sleep(0.05)
            os.write(self.requests, self.load.last_request)

    def receive(self) -> bytes:
        return os.read(self.replies, 1 << 18) or sys.exit(f"a server has ended:\n{self.errors()}")

    def ask(self, batch: bytes) -> bytes:
        sent = 0
        while sent < len(batch):
            sent += os.write(self.requests, batch[sent:])
        replies = self.receive()
        while not replies.endswith(self.load.last_reply):
            replies += self.receive()
        return replies

    def ask_all(self, requests: Sequence[bytes]) -> bytes:
        return b"".join(map(self.ask, self.load.batches(requests)))

    def errors(self) -> str:
        return (self.directory / "errors").read_text(errors="replace")

    def stop(self) -> None:
        if not self.load.piped:
            self.process.terminate()
        self.process.communicate()
        if self.process.returncode:
            sys.exit(f"a server ended with status {self.process.returncode}:\n{self.errors()}")

    def field(self, file: str, name: str) -> int:
        return int(re.findall(rf"^{name}:\s+(\d+)", (self.proc / file).read_text(), re.M)[0])

    def ram_bytes(self) -> int:
        return ram_bytes([self.proc])

    def cpu_seconds(self) -> float:
        """Return the time of all its threads, from the clock that clock_getcpuclockid would name."""
        return time.clock_gettime(~self.process.pid << 3 | 2)
