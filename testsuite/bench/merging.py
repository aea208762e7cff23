"""What merging and converting profiles cost."""
import os
import pathlib
import shutil

from compiling import layered_program
from harness import WORK, Command, measure, print_table, run

FOLDER = WORK / "merging"


def synthetic(contexts: int) -> pathlib.Path:
    """Return a merged profile with so many CONTEXTS."""
    FOLDER.mkdir(exist_ok=True)
    path = FOLDER / f"{contexts}.memprof"
    run([pathlib.Path("testsuite/bench/profiles").resolve(), str(contexts), path])
    return path


def fleet(raw: pathlib.Path, count: int) -> pathlib.Path:
    """Return a folder with the profile RAW under COUNT names."""
    folder = FOLDER / f"fleet{count}"
    folder.mkdir(parents=True)
    for i in range(count):
        os.link(raw, folder / f"{i}.memprofraw")
    return folder


def scaling() -> None:
    program = layered_program("fleet", 600, 2000)
    raw = program.train(program.profiling_build()).with_suffix(".memprofraw")
    pairs = {"raw files of 2,000 contexts": [(count, fleet(raw, count)) for count in (100, 1000)],
             "contexts in one profile": [(count, synthetic(count)) for count in (100_000, 1_000_000)]}
    rows = []
    for name, ((_, small), (count, large)) in pairs.items():
        costs = measure({size: ["memprof", "merge", "-o", "sum", path] for size, path in (("small", small), ("large", large))}, FOLDER)
        rows.append([f"{count:,} {name}", costs["large"].seconds, costs["large"].megabytes,
                     costs["large"].seconds / costs["small"].seconds, costs["large"].megabytes / costs["small"].megabytes])
    print_table("Merging", ["input", "s", "MiB", "time over a tenth of it", "memory over a tenth of it"], rows)


def yaml() -> None:
    run(["sh", "-c", 'memprof show --yaml "$0" > large.yaml', synthetic(100_000)], FOLDER)
    commands: dict[str, Command] = {tool: [tool, "merge", "large.yaml", "-o", "converted"]
                                    for tool in ("memprof", "llvm-profdata-22") if shutil.which(tool)}
    costs = measure(commands, FOLDER)
    print_table(f"Converting {(FOLDER / 'large.yaml').stat().st_size // 10**6} MB of YAML, with 100,000 contexts",
                ["tool", "s", "MiB", "time over ours"],
                [[tool, cost.seconds, cost.megabytes, cost.seconds / costs["memprof"].seconds] for tool, cost in costs.items()])
