"""What planning and compiling with a profile cost."""
import functools
import random
import re

import builds
import training
from harness import CC, CXX, Word, flags, print_table, run, together, tool
from ratios import time_ratio
from recipes import RECIPES
from standalone import Program
from timing import CACHEGRIND, Job, compare, instructions, seconds


def planning() -> None:
    rows = []
    for limit, percent in (("default", "10"), ("none", "1000000")):
        for contexts in (100_000, 1_000_000):
            runs = [run([tool("planner"), str(contexts), percent]).split() for _ in range(3)]
            rows.append([limit, runs[0][0], runs[0][1], *(f"{min(float(each[i]) for each in runs):.3f}" for i in (2, 3)),
                         int(runs[0][4]) / 1024])
    print_table("Planning a random program", ["growth limit", "contexts", "clones", "matching s", "planning s", "MiB"], rows)


def layered_program(name: str, functions: int, paths: int) -> Program:
    """Return a C program with FUNCTIONS in 12 layers, which takes PATHS random paths through
    them.  Half of the paths' blocks are cold."""
    rng = random.Random(1)
    width = functions // 12
    lines = ["#include <stdlib.h>", "#include <string.h>", "static volatile unsigned noise;"]
    for layer in reversed(range(12)):
        for index in range(width):
            calls = [f"f{layer + 1}_{rng.randrange(width)} (path / 4)" if layer < 11 else "malloc (64)" for _ in range(4)]
            cases = "".join(f"  case {way}: block = {call}; break;\n" for way, call in enumerate(calls))
            lines.append(f"__attribute__ ((noinline)) void *f{layer}_{index} (unsigned path)\n{{\n  void *block = 0;\n"
                         f"  switch (path % 4) {{\n{cases}  }}\n  noise += {rng.randrange(1000)};\n  return block;\n}}")
    roots = "".join(f"    case {index}: blocks[i] = f0_{index} (i * 2654435761u >> 8); break;\n" for index in range(width))
    # Not in main, so that its profile can be merged with another program's and stay apart.
    lines.append('int main (void) __attribute__ ((alias ("walk")));')
    lines.append(f"static char *blocks[{paths}];\nint walk (void)\n{{\n  for (unsigned i = 0; i < {paths}; i++)\n"
                 f"    switch (i % {width}) {{\n{roots}    }}\n  for (int pass = 0; pass < 3000; pass++)\n"
                 f"    for (unsigned i = 0; i < {paths}; i++)\n      if (i * 40503u >> 7 & 1)\n"
                 "        memset (blocks[i], pass, 64), noise++;\n  return 0;\n}")
    source = Program(name, []).directory / "layers.c"
    source.write_text("\n".join(lines) + "\n")
    return Program(name, [source])


def many_paths() -> None:
    program = layered_program("layers", 1200, 100_000)
    profile = program.train()
    command: list[Word] = [*CC, "-O2", "-flto", *program.files, "-o", "timed"]
    costs = compare({"plain": Job(command), "hinted": Job([*command, *flags(f"--use={profile}")])}, 3)
    heap, cold = re.findall(r"^(?:Heap|Cold): +(\d+) contexts", run(["memprof", "show", "--top=1", profile]), re.M)
    print_table("Building 1,200 functions that were trained on 100,000 paths",
                ["contexts", "cold", "plain s", "with the profile, over plain"],
                [[heap, cold, seconds(costs["plain"]), time_ratio(costs["hinted"], costs["plain"])]])


def one_file() -> None:
    other = layered_program("other", 1200, 100_000)
    unrelated = other.train()
    rows = []
    for name, compiler, file in (("yaml-cpp", [*CXX, "-Iinclude"], "src/singledocparser.cpp"), ("lua", CC, "src/lvm.c")):
        profile, large = training.profile(name), other.directory / "large.memprof"
        run(["memprof", "merge", "-o", large, profile, unrelated])
        tree = builds.plain(name).directory / RECIPES[name].packages[0]
        variants: list[list[str]] = [[], flags(f"--use={profile}"), flags(f"--use={large}")]
        plain, small, big = map(instructions, together(
            functools.partial(run, [*CACHEGRIND, *compiler, "-O2", "-flto", "-c", file, *words, "-o", other.directory / f"{index}.o"], tree)
            for index, words in enumerate(variants)))
        rows.append([f"{name} {file}", plain / 1e9, 100 * (small / plain - 1), large.stat().st_size / profile.stat().st_size, 100 * (big - small) / plain])
    print_table("Compiling one file with -O2 -flto -c",
                ["file", "plain, 10^9 instructions", "% more with its profile", "larger profile, times", "% more again"], rows)
