"""The pages of static data that a run touches, with and without partition-static-data."""
import re

import builds
import inputs
import training
from cache import cached
from harness import CC, WORK, WORKLOADS, flags, print_table, run
from inputs import Input
from recipes import chosen
from timing import compare

PARTITION = "-fplugin-arg-memprof-partition-static-data"


def row(name: str) -> list[object]:
    source = WORKLOADS / "static-pages.c"
    counter = cached(WORK / "static-pages", [source], lambda directory: run(
        [*CC, "-O2", "-fPIC", "-shared", "-D_GNU_SOURCE", source, "-o", "counter.so"], directory)) / "counter.so"
    profiling = builds.build(name, "profiling-data", [*flags("--generate"), PARTITION], files=builds.compile_time_files())
    profile = training.recorded(profiling, profiling.directory.with_name("training-data"), Input.TRAINING)
    arms = {"without": builds.hinted(name, training.profile(name)), "with": builds.hinted(name, profile, "partitioned", [PARTITION])}
    costs = compare({arm: inputs.job(build, Input.SMALL).setting(LD_BIND_NOW="1", LD_PRELOAD=str(counter), STATIC_PAGES=str(WORK / "programs"))
                     for arm, build in arms.items()}, rounds=1)
    return [name, *(re.findall(r"^static pages: (.*)", costs[arm][0].errors, re.M)[0] for arm in arms)]


def pages() -> None:
    print_table("Pages of static data that the small input touches.  Both builds give the same output",
                ["program", "without partitioning", "with it"], map(row, chosen(["cpython", "xerces"])))
