"""What our allocator gains in the manual's example, what its calls cost, and how its memory holds up."""
import concurrent.futures
import itertools
import os
import re
from typing import Sequence

import allocators
from harness import ROOT, ROUNDS, WORKLOADS, Command, flags, print_table, run
from ratios import time_ratio
from standalone import Program
from timing import Job, compare, seconds

PAIRS = 2**26
CHURN_SECONDS = int(os.environ.get("CHURN_SECONDS") or 600)
CHURN_THREADS = 20000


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
    program = Program("pairs", [WORKLOADS / "pairs.cc"], ["-fno-builtin", "-pthread"])
    plain, ours = program.build("plain"), program.build("ours", "-DHINTED", *flags())

    def table(title: str, peer: str, patterns: Sequence[str], heaps: Sequence[str]) -> None:
        if peer not in allocators.peers():
            return
        rows = []
        for pattern, function in itertools.product(patterns, ("malloc", "new")):
            jobs = {peer: Job([*plain, pattern, function, "plain"], allocators.peers()[peer]),
                    **{heap: Job([*ours, pattern, function, heap]) for heap in heaps}}
            base, *others = compare({name: job.setting(LD_BIND_NOW="1") for name, job in jobs.items()}, pinned=pattern != "threads").values()
            rows.append([pattern, function, seconds(base) * 1e9 / PAIRS, *(time_ratio(costs, base) for costs in others)])
        print_table(title, ["pattern", "function", f"{peer} ns", *heaps], rows)

    table("A pooled allocation and its release, over mimalloc's", "mimalloc", ("few", "many", "random", "threads"), ("pool", "region"))
    table("Any other allocation and its release, over jemalloc's", "jemalloc", ("few", "random"), ("plain", "notcold", "cold"))


def churn() -> None:
    program = Program("churn", [WORKLOADS / "churn.cc"], ["-fno-builtin", "-pthread"]).build("ours", *flags())
    command = [*program, str(CHURN_SECONDS), str(CHURN_THREADS)]
    # Both mostly sleep, and neither is timed.
    with concurrent.futures.ThreadPoolExecutor() as threads:
        pooled, unpooled = threads.map(lambda pools: run(["env", f"MEMPROF_ALLOC_OPTIONS=pools={pools}", *command]).splitlines(), (1, 0))
    moments = [*(f"to {CHURN_SECONDS * tenth / 10:g} s" for tenth in range(1, 11)), "all freed"]
    print_table(f"The most resident MiB under churn in shifting pools and sizes, with {CHURN_THREADS} short threads",
                ["time", "live MiB", "pools", "pools=0"],
                [[moment, *ours.split(), other.split()[1]] for moment, ours, other in zip(moments, pooled, unpooled, strict=True)])
