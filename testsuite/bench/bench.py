#!/usr/bin/env python3
"""Run the benchmarks that the arguments name: "all", or with none those of the real programs.  "make bench" calls this."""
import sys
from typing import Callable

import compiling
import delivery
import footprint
import gain
import merging
import microbenchmarks
import nginx
import profiling
import servers
import static_data
from harness import WORK

BENCHMARKS: dict[str, Callable[[], None]] = {
    "delivery": delivery.programs,
    "programs": gain.programs,
    "large": gain.large,
    "pgo": gain.with_pgo,
    "prefetches": gain.prefetch_costs,
    "builds": gain.build_costs,
    "threads": gain.threads,
    "bursts": footprint.bursts,
    "patterns": footprint.patterns,
    "tiny": footprint.tiny,
    "budgets": gain.budgets,
    "servers": servers.programs,
    "nginx": nginx.benchmark,
    "static": static_data.pages,
    "planning": compiling.planning,
    "paths": compiling.many_paths,
    "compiling": compiling.one_file,
    "merging": merging.scaling,
    "learning": merging.learning,
    "yaml": merging.yaml,
    "profiling": profiling.costs,
    "kernels": profiling.kernels,
    "steadiness": profiling.steadiness,
    "chase": microbenchmarks.chase,
    "pairs": microbenchmarks.pairs,
    "churn": microbenchmarks.churn,
}


def main() -> None:
    names = list(BENCHMARKS) if sys.argv[1:] == ["all"] else sys.argv[1:] or ["delivery", "programs", "large"]
    unknown = set(names) - set(BENCHMARKS)
    if unknown:
        sys.exit(f"no benchmark {', '.join(unknown)}; BENCH takes all, or any of {' '.join(BENCHMARKS)}")
    WORK.mkdir(exist_ok=True)
    for name in names:
        BENCHMARKS[name]()


if __name__ == "__main__":
    main()
