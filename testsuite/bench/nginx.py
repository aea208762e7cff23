"""The RAM that cold_dir saves in nginx with two workers, before and after reloads.  It needs root and wrk."""
import contextlib
import os
import pathlib
import random
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Sequence

import builds
import services
from cache import cached, stamp
from harness import HERE, WORK, WORKLOADS, Command, print_table, run, say
from ratios import Ratio
from recipes import RECIPES, Recipe
from servers import MEASURED_PERIODS, MIB, PERIOD_SECONDS, PLAIN, SETTLING_PERIODS, arms, forecast

RECIPES["nginx"] = Recipe(["nginx"], """
    cd nginx
    ./configure --with-cc="$cc @$flags" --with-cc-opt="$optimize -Wno-error" --with-ld-opt="$optimize"
    make -f objs/Makefile binary""", "nginx/objs/nginx")
WORKERS, RELOADS = 2, 5
TRAINING_SITES, SITES = 2000, 10_000


def configuration(sites: int, port: int) -> str:
    hosts = "".join(f"""
      server {{
        listen 127.0.0.1:{port}; server_name s{site}.test; root .; add_header X-Site {site};
        location / {{ try_files $uri /index.html; }}
        location /old/ {{ return 301 /new/{site}; }}
        location /api/ {{ return 200 "{site} $request_uri"; }}
        location /static/ {{ expires 1d; }}
      }}""" for site in range(sites))
    return f"""daemon off; user root; worker_processes {WORKERS}; pid pid; error_log errors;
      events {{ }}
      http {{ access_log off; server_names_hash_max_size 65536; server_names_hash_bucket_size 256; open_file_cache max=100; {hosts} }}"""


class Nginx:
    """A master and its workers, which serve SITES on a free port of the loopback interface."""

    def __init__(self, command: Command, variables: dict[str, str], sites: int, cleanup: contextlib.ExitStack) -> None:
        self.directory = pathlib.Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=WORK, prefix="s")))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        (self.directory / "nginx.conf").write_text(configuration(sites, self.port))
        (self.directory / "index.html").write_text("x" * 600)
        self.process = cleanup.enter_context(subprocess.Popen(
            [*command, "-p", self.directory, "-e", "errors", "-c", "nginx.conf"], cwd=self.directory, env={"PATH": os.environ["PATH"], **variables}))
        cleanup.callback(self.process.terminate)
        self.wait_for_workers([])

    def workers(self) -> list[str]:
        return pathlib.Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children").read_text().split()

    def wait_for_workers(self, old: Sequence[str]) -> None:
        while len(now := self.workers()) != WORKERS or set(now) & set(old):
            if self.process.poll() is not None:
                sys.exit("nginx has ended")
            time.sleep(0.05)

    def reload(self) -> None:
        old = self.workers()
        self.process.send_signal(signal.SIGHUP)
        self.wait_for_workers(old)

    def serve(self, sites: Sequence[int], seconds: int = 1) -> tuple[float, float]:
        """Ask for the SITES in their order.  Return the requests per second, and the 99th percentile in microseconds."""
        (self.directory / "sites").write_text("\n".join(map(str, sites)))
        output = run(["wrk", "-t1", "-c16", f"-d{seconds}", "-s", WORKLOADS / "sites.lua", f"http://127.0.0.1:{self.port}/"], self.directory)
        rate, latency, errors = map(float, output.split()[-3:])
        if errors:
            sys.exit(f"nginx has failed to answer:\n{output}")
        return rate, latency

    def ram_bytes(self) -> int:
        return services.ram_bytes([pathlib.Path(f"/proc/{pid}") for pid in (self.process.pid, *self.workers())])


def profile() -> pathlib.Path:
    build = builds.profiling("nginx")

    def train(directory: pathlib.Path) -> None:
        with contextlib.ExitStack() as cleanup:
            Nginx([build.executable], {"MEMPROF_OPTIONS": f"path={directory}/"}, TRAINING_SITES, cleanup).serve(range(3, TRAINING_SITES, 50), 15)
        run(["memprof", "merge", "-o", "app.memprof", *sorted(directory.glob("*.memprofraw"))], directory)

    return cached(WORK / "programs" / "nginx" / "server-training", [
        stamp(build.directory), HERE / "nginx.py", builds.command(), *builds.installed("libmemprof-rt.so")], train) / "app.memprof"


def serve(servers: dict[str, Nginx], sites: Sequence[int], periods: int) -> dict[str, list[tuple[float, float]]]:
    """Let the SERVERS take turns for so many PERIODS."""
    turns: dict[str, list[tuple[float, float]]] = {name: [] for name in servers}
    rng = random.Random(0)
    end = time.monotonic() + periods * PERIOD_SECONDS
    while time.monotonic() < end:
        order = rng.sample(sites, len(sites))
        for name in rng.sample(list(servers), len(servers)):
            turns[name].append(servers[name].serve(order))
    return turns


def measure(title: str, servers: dict[str, Nginx], sites: Sequence[int], settle: bool = True) -> list[list[object]]:
    serve(servers, sites, SETTLING_PERIODS if settle else 0)
    turns = serve(servers, sites, MEASURED_PERIODS)
    ram = {name: server.ram_bytes() for name, server in servers.items()}
    return [[title, name, f"{ram[name] / MIB:.1f}", ram[name] / ram[PLAIN],
             Ratio([each[0] / base[0] for each, base in zip(turns[name], turns[PLAIN])]),
             round(statistics.median(each[1] for each in turns[name]))] for name in servers]


def benchmark() -> None:
    if os.geteuid():
        say("skipping nginx: only root can count the pages of another process's unlinked files")
        return
    path = profile()
    ways = arms(builds.plain("nginx"), builds.hinted("nginx", path, "server"))
    del ways["plain again"]
    busy = range(7, SITES, 50)
    others = services.other_loads(range(SITES), lambda site: [b"%d" % site], 50_000)
    with contextlib.ExitStack() as cleanup:
        servers = {name: Nginx([*prefix, build.executable], variables, SITES, cleanup) for name, (build, variables, prefix) in ways.items()}
        rows = measure("uniform", servers, busy)
        for _ in range(RELOADS):
            for server in servers.values():
                server.reload()
                server.serve(busy)
        rows += measure(f"after {RELOADS} reloads", servers, busy)
        for name, sites in others.items():
            rows += measure(name, servers, list(map(int, sites)), settle=name != services.MOVED)
    print_table(f"nginx with {SITES} sites, with a period of {PERIOD_SECONDS:g} s.  The forecast is a saving of {forecast(path)}%",
                ["load", "arm", "MiB", "RAM ratio", "throughput", "p99 µs"], rows)
