"""Profiles of the real programs."""
import os
import pathlib
import re

import builds
import inputs
from cache import cached, stamp
from harness import WORK, run
from timing import Job, alone

# After a change to the plugin that leaves profiles as they are, this saves the profiling builds.
KEEP_PROFILES = os.environ.get("KEEP_PROFILES") == "1"


def train(job: Job, directory: pathlib.Path, options: str = "") -> pathlib.Path:
    """Run JOB, which is of a profiling build, with the profiler's OPTIONS.  Return its profile, in DIRECTORY."""
    raw, merged = directory / "app.memprofraw", directory / "app.memprof"
    raw.unlink(missing_ok=True)
    alone(job.setting(MEMPROF_OPTIONS=f"path={raw}{options}"))
    run(["memprof", "merge", "-o", merged, raw])
    return merged


def profile(name: str) -> pathlib.Path:
    """Return the profile of the program NAME on its training input."""
    directory = WORK / "programs" / name / "profile"
    if not (KEEP_PROFILES and stamp(directory).exists()):
        build = builds.profiling(name)
        job = inputs.job(build, training=True)
        cached(directory, [stamp(build.directory), *builds.installed("libmemprof-rt.so"), builds.command(),
                           *(word for word in job.command if isinstance(word, str)), *inputs.files(name, job), job.environment],
               lambda _: train(job, directory))
    return directory / "app.memprof"


def cold_bytes(path: pathlib.Path, *options: str) -> tuple[int, float]:
    """Return the cold bytes of the profile at PATH under OPTIONS, and their percentage of the accesses."""
    summary = run(["memprof", "show", "--top=1", *options, path])
    size, share = re.findall(r"^Cold: .* (\d+) bytes .* \(([\d.]+)%\)$", summary, re.M)[0]
    return int(size), float(share)
