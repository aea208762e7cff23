"""What profiling costs, beside LLVM's profiler, and how steady its answer is."""
import dataclasses
import functools
import os
import re
import shutil
import subprocess
from typing import Callable, Optional

from harness import Command, measure, print_table, run, together
from programs import WORKLOADS, Program, real_programs

LLVM_PROFILING = ["-fmemory-profile", "-gmlt", "-fdebug-info-for-profiling", "-fno-omit-frame-pointer",
                  "-mno-omit-leaf-frame-pointer", "-fno-optimize-sibling-calls"]


def build_all(program: Program) -> dict[str, Command]:
    jobs: dict[str, Callable[[], Command]] = {"plain": functools.partial(program.build, "plain"),
                                              "ours": program.profiling_build}
    if shutil.which("clang-22"):
        jobs["clang"] = functools.partial(program.build, "clang", clang=True)
        jobs["llvm"] = functools.partial(program.build, "llvm", *LLVM_PROFILING, clang=True)
    return dict(zip(jobs, together(jobs.values())))


def cost_row(name: str, program: Program, commands: dict[str, Command]) -> list[Optional[object]]:
    costs = measure(commands, program.folder)
    assert len({cost.output for cost in costs.values()}) == 1, f"the builds of {name} disagree"
    ours = costs["ours"].seconds / costs["plain"].seconds
    llvm = costs["llvm"].seconds / costs["clang"].seconds if "llvm" in costs else None
    return [name, costs["plain"].seconds, ours, llvm, (ours - 1) / (llvm - 1) if llvm and llvm > 1 else None,
            costs["plain"].megabytes, costs["ours"].megabytes / costs["plain"].megabytes,
            costs["llvm"].megabytes / costs["clang"].megabytes if llvm else None]


def costs() -> None:
    header = ["workload", "plain s", "ours", "LLVM", "overhead ratio", "plain MiB", "our memory", "LLVM's memory"]
    print_table("Profiling real programs: time and peak memory over each compiler's plain build", header,
                (cost_row(program.name, program, build_all(program)) for program in real_programs()))
    kernels = Program("kernels", [WORKLOADS / "kernels.cc"], ["-O3", "-pthread"])
    commands = build_all(kernels)
    print_table("Profiling kernels", header,
                (cost_row(name, kernels, {build: [*command, name] for build, command in commands.items()})
                 for name in ("churn", "bare", "sweep", "shared")))
    lengths = measure({scale: [*commands["ours"], "churn", scale] for scale in ("1", "10")}, kernels.folder, 1)
    print_table("Peak memory of the churn kernel by length of run", ["length", "s", "MiB"],
                ([scale, cost.seconds, cost.megabytes] for scale, cost in lengths.items()))


def cold_set(program: Program, command: Command) -> dict[str, int]:
    """Return the bytes of each cold stack in a run of COMMAND."""
    table = run(["memprof", "show", "--top=0", "--all-frames", program.train(command)])
    return {stack: int(size) for size, stack in re.findall(r"^ *\d+ cold +(\d+) .*\n((?:        \S.*\n)+)", table, re.M)}


def agreement(first: dict[str, int], second: dict[str, int]) -> float:
    """Return the percentage of the bytes cold in either set that are cold in both."""
    either = sum({**first, **second}.values())
    return 100 * sum(size for stack, size in second.items() if stack in first) / either if either else 100.0


def steadiness_row(program: Program) -> list[object]:
    command = program.profiling_build()
    idle = cold_set(program, command)
    load = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(2 * (os.cpu_count() or 1))]
    try:
        loaded = cold_set(program, command)
    finally:
        for process in load:
            process.kill()
            process.wait()
    counting = dataclasses.replace(program, settings=":sample_period=1")
    return [program.name, sum(idle.values()) / 1e6, agreement(idle, loaded), agreement(idle, cold_set(counting, command))]


def steadiness() -> None:
    print_table("The cold set: percent of its bytes that agree with an idle, sampled run",
                ["workload", "cold MB", "on a loaded machine", "with every access counted"], map(steadiness_row, real_programs()))
