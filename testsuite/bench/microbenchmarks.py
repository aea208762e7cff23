"""What our allocator gains in the manual's example, and what its calls cost."""
import re

import allocators
from harness import ROOT, ROUNDS, WORKLOADS, Command, flags, print_table, run
from ratios import time_ratio
from standalone import Program
from timing import Job, compare, seconds


def chase() -> None:
    example = Program("example", sorted((ROOT / "docs" / "example").glob("*.cc")))
    plain = example.build("plain", "-flto")
    commands: dict[str, Command] = {"glibc": plain, "no hints": ["env", f"LD_PRELOAD={allocators.ours()}", *plain],
                                    "ours": example.build("hinted", "-flto", *flags(f"--use={example.train()}"))}
    rows = []
    for sessions in ("20000", "200000", "800000"):
        # The example reads the wall clock, so its runs cannot take turns.
        samples = [{name: re.findall(r"([\d.]+) ns .* (\d+) pages; (\d+) would do", run([*command, sessions]))[0]
                    for name, command in commands.items()} for _ in range(ROUNDS)]
        steps = {name: min(float(sample[name][0]) for sample in samples) for name in commands}
        _, pages, fewest = samples[0]["ours"]
        rows.append([sessions, *steps.values(), steps["ours"] / steps["no hints"], int(pages) / int(fewest)])
    print_table("The example: ns a step of a shuffled chase over hot objects that were allocated among cold ones",
                ["hot objects", *commands, "ours over no hints", "our hot pages over the fewest"], rows)


def pairs() -> None:
    program = Program("pairs", [WORKLOADS / "pairs.cc"], ["-fno-builtin"])
    jemalloc, ours = program.build("jemalloc", "-Wl,--no-as-needed", "-ljemalloc"), program.build("ours", "-DHINTED", *flags())
    rows = []
    for function in ("malloc", "new"):
        base, *others = compare({"jemalloc": Job([*jemalloc, function]),
                                 **{kind: Job([*ours, kind]) for kind in (function, f"{function}-notcold", f"{function}-cold")}}).values()
        rows.append([function, seconds(base) * 1e9 / 64e6, *(time_ratio(costs, base) for costs in others)])
    print_table("An allocation and its release, over jemalloc's", ["function", "jemalloc ns", "unhinted", "notcold", "cold"], rows)
