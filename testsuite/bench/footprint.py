"""The allocator's RAM after a burst, its worst case among random patterns, and the cost of its start."""
import functools
import os
import pathlib
import re
import statistics
import subprocess
import time
from typing import Callable, Iterator

import builds
import gain
import inputs
import redis_client
import training
from cache import cached
from harness import CC, HERE, ROUNDS, WORK, WORKLOADS, flags, print_table, run
from inputs import Input
from recipes import PYTHON, chosen
from standalone import Program
from timing import Job, alone

PATTERNS = int(os.environ.get("PATTERNS") or 150)
# Training uses other seeds than those that are measured.
TRAINING_SEEDS = range(1000, 1012)


def redis_burst(build: builds.Build) -> Job:
    """One key in twenty stays."""
    def commands(deleting: bool) -> Iterator[bytes]:
        for number, record in enumerate(inputs.records(Input.SMALL, 50_000)):
            for key, value in record.items() if not deleting or number % 20 else ():
                yield redis_client.encode("DEL", f"{number}:{key}") if deleting else redis_client.encode("SET", f"{number}:{key}", value)

    def write(directory: pathlib.Path) -> None:
        for name, deleting in (("storing", False), ("serving", True)):
            every = list(commands(deleting))
            (directory / name).write_bytes(b"".join(b"".join(every[first:first + 500]) + redis_client.PING for first in range(0, len(every), 500)))

    return inputs.redis_job(build, cached(WORK / "inputs" / "redis" / "burst", [HERE / "footprint.py"], write))


# Each ends without freeing its survivors.  The other programs free their documents before they exit.
BURSTS: dict[str, Callable[[builds.Build], Job]] = {
    "cpython": lambda build: Job([build.executable, "-B", "-S", WORKLOADS / "burst.py", *inputs.files(PYTHON, "Lib/*.py")], {"PYTHONMALLOC": "malloc"}),
    "lua": lambda build: Job([build.executable, WORKLOADS / "burst.lua", inputs.lua_index(Input.LARGE)]),
    "redis": redis_burst,
    **{name: functools.partial(inputs.job, size=Input.SMALL) for name in ("xsltproc", "jq", "yaml-cpp")}}


def bursts() -> None:
    source = HERE / "after-burst.c"
    probe = cached(WORK / "after-burst", [source], lambda directory: run(
        [*CC, "-O2", "-fPIC", "-shared", "-D_GNU_SOURCE", source, "-o", "probe.so"], directory)) / "probe.so"
    rows, ratios = [], []
    for name in chosen(list(BURSTS)):
        jobs = gain.arms(builds.plain(name), {gain.OURS: builds.hinted(name, training.profile(name))}, BURSTS[name])
        del jobs[gain.NO_PROFILE]
        sizes = {}
        for arm, job in jobs.items():
            # Each peer has its default settings here.
            environment = {key: value for key, value in job.environment.items() if key != "MALLOC_CONF"}
            environment["LD_PRELOAD"] = f"{probe} {environment.get('LD_PRELOAD', '')}"
            cost = alone(Job(job.command, environment, job.status, job.client))
            sizes[arm] = [int(kilobytes) / 1024 for kilobytes in re.findall(r"^after the burst: (\d+) (\d+)$", cost.errors, re.M)[-1]]
        ratios.append(sizes[gain.OURS][0] / min(size[0] for arm, size in sizes.items() if arm != gain.OURS))
        rows.append([name, *(f"{default:.1f} ({purged:.1f})" for default, purged in sizes.values()), ratios[-1]])
    print_table("Anonymous MiB one second after a burst, and in parentheses after a forced purge", ["program", *sizes, "ours over the best default peer"],
                [*rows, ["mean", *(None for _ in sizes), statistics.mean(ratios)]])


def patterns() -> None:
    program = Program("patterns", [WORKLOADS / "patterns.c"], ["-pthread", "-fno-builtin"])
    plain, profiling = program.build("plain"), program.build("profiling", *flags("--generate"))
    directory = program.directory
    raws = [training.record(Job([*profiling, str(seed)]), directory).rename(directory / f"{seed}.memprofraw") for seed in TRAINING_SEEDS]
    run(["memprof", "merge", "-o", directory / training.MERGED, *raws])
    ours = program.build("hinted", *flags(f"--use={directory / training.MERGED}"))
    rows = []
    for seed in range(1, PATTERNS + 1):
        costs = [[alone(Job([*command, str(seed)])) for command in (plain, ours)] for _ in range(2)]
        seconds = [min(cost.seconds for cost in each) for each in zip(*costs)]
        peaks = [min(cost.megabytes for cost in each) for each in zip(*costs)]
        asleep = [min(int(cost.errors.split()[-1]) / 1024 for cost in each) for each in zip(*costs)]
        rows.append([seed, costs[0][0].errors.splitlines()[0], seconds[0], seconds[1] / seconds[0],
                     *(figure for glibc, own in (peaks, asleep) for figure in (glibc, own / (2 * glibc + 16)))])
    header = ["seed", "pattern", "glibc, s", "time over glibc's", "glibc's peak MiB", "peak over twice that plus 16", "glibc's MiB asleep", "MiB asleep over twice that plus 16"]
    print_table(f"The worst of {PATTERNS} random patterns for time, for the peak and for RAM while asleep", header,
                [*(max(rows, key=lambda row: float(str(row[column]))) for column in (3, 5, 7)),
                 ["geometric mean", None, *(statistics.geometric_mean(float(str(row[column])) for row in rows) for column in range(2, 8))]])
    (directory / "all.txt").write_text("".join(f"{row}\n" for row in rows))


def tiny() -> None:
    program = Program("tiny", [WORKLOADS / "tiny.c"])
    commands = {"glibc": program.build("plain"), "ours": program.build("ours", *flags())}
    samples: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(100 * ROUNDS):
        for name, command in commands.items():
            start = time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            samples[name].append(1000 * (time.perf_counter() - start))
    print_table("A tiny run, in ms from the fork to the exit", list(commands), [[statistics.median(each) for each in samples.values()]])
