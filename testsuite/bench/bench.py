#!/usr/bin/env python3
"""Run the benchmarks that the arguments name, or all.  "make bench" calls this."""
import sys
from typing import Callable

import compiling
import gain
import merging
import profiling
import programs

BENCHMARKS: dict[str, Callable[[], None]] = {
    "planning": compiling.planning,
    "paths": compiling.many_paths,
    "compiling": compiling.one_file,
    "merging": merging.scaling,
    "yaml": merging.yaml,
    "profiling": profiling.costs,
    "steadiness": profiling.steadiness,
    "budgets": gain.budgets,
    "gain": gain.real,
    "chase": gain.chase,
    "pairs": gain.pairs,
}


def main() -> None:
    unknown = set(sys.argv[1:]) - set(BENCHMARKS)
    if unknown:
        sys.exit(f"no benchmark {', '.join(unknown)}; BENCH takes {' '.join(BENCHMARKS)}")
    programs.clear_builds()
    for name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[name]()


if __name__ == "__main__":
    main()
