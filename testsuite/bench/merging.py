"""What merging and converting profiles cost."""
import os
import pathlib
import shutil

import training
from compiling import layered_program
from harness import WORK, print_table, run, tool
from timing import Job, compare, megabytes, seconds

DIRECTORY = WORK / "merging"


def synthetic(contexts: int) -> pathlib.Path:
    """Return a merged profile with so many CONTEXTS."""
    DIRECTORY.mkdir(exist_ok=True)
    path = DIRECTORY / f"{contexts}.memprof"
    run([tool("profiles"), str(contexts), path])
    return path


def fleet(raw: pathlib.Path, count: int) -> pathlib.Path:
    """Return a directory with the profile RAW under COUNT names."""
    directory = DIRECTORY / f"fleet{count}"
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)
    for i in range(count):
        os.link(raw, directory / f"{i}.memprofraw")
    return directory


def scaling() -> None:
    program = layered_program("fleet", 600, 2000)
    raw = program.train().with_suffix(".memprofraw")
    pairs = {"raw files of 2,000 contexts": [(count, fleet(raw, count)) for count in (100, 1000)],
             "contexts in one profile": [(count, synthetic(count)) for count in (100_000, 1_000_000)]}
    rows = []
    for name, ((_, small), (count, large)) in pairs.items():
        tenth, whole = compare({path.name: Job(["memprof", "merge", "-o", "sum", path]) for path in (small, large)}).values()
        rows.append([f"{count:,} {name}", seconds(whole), megabytes(whole),
                     seconds(whole) / seconds(tenth), megabytes(whole) / megabytes(tenth)])
    print_table("Merging", ["input", "s", "MiB", "time over a tenth of it", "memory over a tenth of it"], rows)


def learning() -> None:
    """Merging one profile is reading it, choosing its rule and writing it."""
    DIRECTORY.mkdir(exist_ok=True)
    small, large = training.profile("cpython"), DIRECTORY / "replicated.memprof"
    run([tool("replicate"), "10", small, large])
    profiles = {"CPython's": small, "ten times that": large}
    costs = compare({name: Job(["memprof", "merge", "-o", "sum", path]) for name, path in profiles.items()}, 1)
    print_table("Choosing the groups rule, with reading and writing the profile", ["profile", "contexts", "s", "MiB"],
                ([name, f"{training.summary(path).contexts:,}", seconds(costs[name]), round(megabytes(costs[name]))]
                 for name, path in profiles.items()))


def yaml() -> None:
    run(["sh", "-c", 'memprof show --yaml "$0" > large.yaml', synthetic(100_000)], DIRECTORY)
    costs = compare({tool: Job([tool, "merge", DIRECTORY / "large.yaml", "-o", "converted"])
                     for tool in ("memprof", "llvm-profdata-22") if shutil.which(tool)})
    print_table(f"Converting {(DIRECTORY / 'large.yaml').stat().st_size // 10**6} MB of YAML, with 100,000 contexts",
                ["tool", "s", "MiB", "time over ours"],
                [[tool, seconds(each), megabytes(each), seconds(each) / seconds(costs["memprof"])] for tool, each in costs.items()])
