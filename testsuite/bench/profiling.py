"""What profiling costs, beside LLVM's profiler, and how steady its answer is."""
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
from typing import Optional

import builds
import inputs
import training
from harness import WORKLOADS, flags, print_table, run, say
from inputs import Input
from ratios import time_ratio
from recipes import chosen
from standalone import Program
from timing import Job, alone, compare, megabytes, seconds

LLVM_PROFILING = ["-fmemory-profile", "-gmlt", "-fdebug-info-for-profiling", "-fno-omit-frame-pointer",
                  "-mno-omit-leaf-frame-pointer", "-fno-optimize-sibling-calls"]
HEADER = ["plain s", "ours", "LLVM", "overhead ratio", "plain MiB", "our memory", "LLVM's memory"]


def cost_row(name: str, jobs: dict[str, Job], pinned: bool = True) -> list[Optional[object]]:
    costs = compare(jobs, pinned=pinned)
    ours = time_ratio(costs["ours"], costs["plain"]).value
    llvm = time_ratio(costs["llvm"], costs["clang"]).value if "llvm" in costs else None
    return [name, seconds(costs["plain"]), ours, llvm, (ours - 1) / (llvm - 1) if llvm and llvm > 1 else None,
            megabytes(costs["plain"]), megabytes(costs["ours"]) / megabytes(costs["plain"]),
            megabytes(costs["llvm"]) / megabytes(costs["clang"]) if llvm else None]


def clang_jobs(name: str) -> dict[str, Job]:
    """Return the training runs of clang's builds of the program NAME, unless LLVM cannot profile it."""
    if not shutil.which("clang-22"):
        return {}
    try:
        llvm = inputs.job(builds.build(name, "clang-profiling", LLVM_PROFILING, clang=True), Input.TRAINING)
        alone(llvm)
        return {"llvm": llvm, "clang": inputs.job(builds.build(name, "clang-plain", clang=True), Input.TRAINING)}
    except SystemExit as failure:
        say(f"skipping LLVM's profiler: {failure}")
        return {}


def costs() -> None:
    print_table("Profiling the training run: time and peak memory over each compiler's plain build, without -flto", ["program", *HEADER],
                (cost_row(name, {"plain": inputs.job(builds.build(name, "plain"), Input.TRAINING),
                                 "ours": inputs.job(builds.profiling(name), Input.TRAINING), **clang_jobs(name)}) for name in chosen()))


def kernels() -> None:
    program = Program("kernels", [WORKLOADS / "kernels.cc"], ["-O3", "-pthread"])
    commands = {"plain": program.build("plain"), "ours": program.build("profiling", *flags("--generate"))}
    if shutil.which("clang-22"):
        commands |= {"clang": program.build("clang", clang=True), "llvm": program.build("llvm", *LLVM_PROFILING, clang=True)}
    # The threads of the last must run at the same time.
    print_table("Profiling kernels", ["kernel", *HEADER],
                (cost_row(name, {build: Job([*command, name]) for build, command in commands.items()}, pinned=name != "shared")
                 for name in ("churn", "bare", "sweep", "shared")))
    lengths = {scale: alone(Job([*commands["ours"], "churn", scale])) for scale in ("1", "10")}
    print_table("Peak memory of the churn kernel by length of run", ["length", "s", "MiB"],
                ([scale, cost.seconds, cost.megabytes] for scale, cost in lengths.items()))


def cold_set(job: Job, options: str = "") -> dict[str, int]:
    """Return the bytes of each cold stack in a run of JOB with the profiler's OPTIONS."""
    with tempfile.TemporaryDirectory() as directory:
        table = run(["memprof", "show", "--top=0", "--all-frames", training.train(job, pathlib.Path(directory), options)])
    return {stack: int(size) for size, stack in re.findall(r"^ *\d+ cold +(\d+) .*\n((?:        \S.*\n)+)", table, re.M)}


def agreement(first: dict[str, int], second: dict[str, int]) -> Optional[float]:
    """Return the percentage of the bytes cold in either set that are cold in both."""
    either = sum({**first, **second}.values())
    return 100 * sum(size for stack, size in second.items() if stack in first) / either if either else None


def steadiness_row(name: str) -> list[Optional[object]]:
    job = inputs.job(builds.profiling(name), Input.TRAINING)
    idle = cold_set(job)
    load = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(2 * len(os.sched_getaffinity(0)))]
    try:
        loaded = cold_set(job)
    finally:
        for process in load:
            process.kill()
            process.wait()
    return [name, sum(idle.values()) / 1e6, agreement(idle, loaded), agreement(idle, cold_set(job, ":sample_period=1"))]


def steadiness() -> None:
    print_table("The cold set: percent of its bytes that agree with an idle, sampled run",
                ["program", "cold MB", "on a loaded machine", "with every access counted"], map(steadiness_row, chosen()))
