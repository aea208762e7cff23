"""Profiles of the real programs."""
import dataclasses
import json
import os
import pathlib

import builds
import inputs
from cache import cached, stamp
from harness import WORK, run, tool
from inputs import Input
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


def recorded(build: builds.Build, directory: pathlib.Path, size: Input) -> pathlib.Path:
    """Return the raw profile of BUILD on one of its inputs, which is kept in DIRECTORY."""
    return cached(directory, [*inputs.key(build, size), *builds.installed("libmemprof-rt.so")],
                  lambda _: record(inputs.job(build, size), directory)) / RAW


def profile(name: str) -> pathlib.Path:
    """Return the profile of the program NAME on its training input."""
    directory = WORK / "programs" / name / "training"
    raw = directory / RAW if KEEP_PROFILES and stamp(directory).exists() else recorded(builds.profiling(name), directory, Input.TRAINING)
    return cached(directory.with_name("profile"), [raw, builds.command()],
                  lambda merged: run(["memprof", "merge", "-o", MERGED, raw], merged)) / MERGED


def gcc_profile(name: str) -> pathlib.Path:
    """Return a directory with the files of -fprofile-generate for the program NAME on its training input."""
    directory = WORK / "programs" / name / "counts"
    build = builds.with_pgo(name, "counting", directory, action="generate")
    return cached(directory, inputs.key(build, Input.TRAINING), lambda _: alone(inputs.job(build, Input.TRAINING)))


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
    # The bytes of all heaps but the default one.
    placed_bytes: int
    marks: int


def summary(path: pathlib.Path, *options: str) -> Summary:
    """Return what "memprof show" with OPTIONS says of the profile at PATH."""
    shown = json.loads(run(["memprof", "show", "--json", "--top=1", *options, path]))
    return Summary(shown["all"]["contexts"], shown["cold"]["bytes"], 100 * shown["cold"]["accesses"] / shown["all"]["accesses"],
                   sum(shown[heap]["bytes"] for heap in ("cold", "mostly_idle", "pooled") if heap in shown), len(shown.get("marks", [])))
