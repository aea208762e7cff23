"""Profiles of the real programs."""
import dataclasses
import os
import pathlib
import re
from typing import Optional

import builds
import inputs
from cache import cached, stamp
from harness import WORK, run, tool
from timing import Job, alone

# After a change to the plugin that leaves profiles as they are, this saves the profiling builds.
KEEP_PROFILES = os.environ.get("KEEP_PROFILES") == "1"
RAW, MERGED = "app.memprofraw", "app.memprof"


def record(job: Job, directory: pathlib.Path, options: str = "") -> pathlib.Path:
    """Run JOB, which is of a profiling build, with the profiler's OPTIONS.  Return its raw profile, in DIRECTORY."""
    (directory / RAW).unlink(missing_ok=True)
    alone(job.setting(MEMPROF_OPTIONS=f"path={directory / RAW}{options}"))
    return directory / RAW


def train(job: Job, directory: pathlib.Path, options: str = "") -> pathlib.Path:
    """Like record, but return the merged profile."""
    run(["memprof", "merge", "-o", directory / MERGED, record(job, directory, options)])
    return directory / MERGED


def recorded(build: builds.Build, directory: pathlib.Path, training: bool) -> pathlib.Path:
    """Return the raw profile of BUILD on one of its inputs, which is kept in DIRECTORY."""
    return cached(directory, [*inputs.key(build, training), *builds.installed("libmemprof-rt.so")],
                  lambda _: record(inputs.job(build, training), directory)) / RAW


def profile(name: str) -> pathlib.Path:
    """Return the profile of the program NAME on its training input."""
    directory = WORK / "programs" / name / "training"
    raw = directory / RAW if KEEP_PROFILES and stamp(directory).exists() else recorded(builds.profiling(name), directory, training=True)
    return cached(directory.with_name("profile"), [raw, builds.command()],
                  lambda merged: run(["memprof", "merge", "-o", MERGED, raw], merged)) / MERGED


def random_profile(name: str, seed: int) -> pathlib.Path:
    """Return the profile of the program NAME with marks and heaps that SEED chooses."""
    real = profile(name)
    return cached(real.parent.with_name("random-profile"), [real, seed, tool("random-rule")],
                  lambda directory: run([tool("random-rule"), str(seed), real, MERGED], directory)) / MERGED


@dataclasses.dataclass(frozen=True)
class Summary:
    contexts: int
    cold_bytes: int
    # The percentage of the accesses that go to the cold bytes.
    cold_accesses: float
    # Only the groups rule has these.
    sites: Optional[int]
    marks: Optional[int]


def summary(path: pathlib.Path, *options: str) -> Summary:
    """Return what "memprof show" with OPTIONS says of the profile at PATH."""
    text = " ".join(run(["memprof", "show", "--top=1", *options, path]).split())
    contexts, size, share = re.findall(r"Heap: (\d+) context.*? Cold: \d+ contexts?, (\d+) bytes .*? accesses \(([\d.]+)%\)", text)[0]
    rule = re.search(r"allocation sites: (\d+), marked calls: (\d+)", text)
    return Summary(int(contexts), int(size), float(share), int(rule[1]) if rule else None, int(rule[2]) if rule else None)
