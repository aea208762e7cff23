"""What hints gain and cost in the real programs."""
import dataclasses
import pathlib
import statistics
import sys
from typing import Optional

import allocators
import builds
import inputs
import training
from harness import print_table, say
from ratios import Ratio, mean, time_ratio
from recipes import chosen
from timing import Cost, compare, megabytes, seconds

BASELINE, CONTROL = "glibc", "glibc again"
# The baseline must be this close to itself for the other times to count.
TOLERANCE = 0.03


@dataclasses.dataclass(frozen=True)
class Result:
    name: str
    plain: builds.Build
    hinted: builds.Build
    costs: dict[str, list[Cost]]
    # The profiling build's CPU seconds, then its time and its memory over the plain run's.
    profiling: tuple[Optional[float], ...]

    def ratio(self, arm: str, baseline: str = BASELINE) -> Ratio:
        return time_ratio(self.costs[arm], self.costs[baseline])

    @property
    def better_peer(self) -> str:
        return min(allocators.peers(), key=lambda peer: self.ratio(peer).value)


def time_arms(plain: builds.Build, hinted: builds.Build) -> dict[str, list[Cost]]:
    # The override of mimalloc needs this, so all arms have it.
    base, ours = (inputs.job(build, training=False).setting(LD_BIND_NOW="1") for build in (plain, hinted))
    arms = {BASELINE: base, CONTROL: base, **{peer: base.setting(**variables) for peer, variables in allocators.peers().items()},
            "no hints": base.setting(LD_PRELOAD=str(allocators.ours()))}
    for job in arms.values():
        allocators.check_bindings(job, pathlib.Path(job.environment.get("LD_PRELOAD", "libc.so.6")).name, plain.libraries)
    allocators.check_bindings(ours, allocators.ours().name, hinted.libraries)
    return compare({**arms, "ours": ours})


def profiling_cost(plain: builds.Build) -> tuple[Optional[float], ...]:
    if training.KEEP_PROFILES:
        return None, None, None
    build = builds.profiling(plain.name)
    before, after = compare({"plain": inputs.job(plain, training=True), "profiling": inputs.job(build, training=True)}, 1).values()
    return build.seconds, time_ratio(after, before).value, megabytes(after) / megabytes(before)


def measure(name: str) -> Result:
    plain, profile = builds.plain(name), training.profile(name)
    hinted = builds.hinted(name, profile)
    say(f"measuring {name}")
    return Result(name, plain, hinted, time_arms(plain, hinted), profiling_cost(plain))


def print_times(results: list[Result]) -> None:
    columns = {arm: [result.ratio(arm) for result in results] for arm in results[0].costs if arm != BASELINE}
    columns["ours over no hints"] = [result.ratio("ours", "no hints") for result in results]
    if allocators.peers():
        columns["ours over the better peer"] = [result.ratio("ours", result.better_peer) for result in results]
    print_table("CPU time over glibc's, with 95% confidence intervals", ["program", "glibc, s", *columns],
                [*([result.name, seconds(result.costs[BASELINE]), *ratios] for result, *ratios in zip(results, *columns.values())),
                 ["geometric mean", None, *map(mean, columns.values())]])


def print_memory(results: list[Result]) -> None:
    arms = [arm for arm in results[0].costs if arm != CONTROL]
    rows: list[list[object]] = []
    for result in results:
        figures = {result.name: {arm: megabytes(result.costs[arm]) for arm in arms}}
        if result.costs[BASELINE][0].serving_megabytes is not None:
            figures[f"{result.name}, while serving"] = {
                arm: statistics.median(cost.serving_megabytes or 0 for cost in result.costs[arm]) for arm in arms}
        rows += [[label, *(f"{sizes[arm]:.1f}" for arm in arms), sizes["ours"] / sizes[result.better_peer] if allocators.peers() else None]
                 for label, sizes in figures.items()]
    print_table("Peak resident MiB", ["program", *arms, "ours over the better peer"], rows)


def print_costs(results: list[Result]) -> None:
    rows = []
    for result in results:
        build, *running = result.profiling
        rows.append([result.name, *(each and round(each) for each in (result.plain.seconds, result.hinted.seconds, build)), *running])
    print_table("CPU time of the builds, and the profiling run over the plain run",
                ["program", "plain build, s", "hinted build, s", "profiling build, s", "profiling time", "profiling memory"], rows)


def programs() -> None:
    results = [measure(name) for name in chosen()]
    print(f"\nReal programs, {'with' if builds.LTO else 'without'} -flto")
    for table in (print_times, print_memory, print_costs):
        table(results)
    noisy = [result.name for result in results if abs(result.ratio(CONTROL).value - 1) > TOLERANCE]
    if noisy:
        sys.exit(f"glibc is not within {TOLERANCE:.0%} of itself on {', '.join(noisy)}; measure again with more ROUNDS")


def budgets() -> None:
    percents = ["0.5", "1", "2", "3", "5"]
    rows = []
    for name in chosen():
        found = [training.summary(training.profile(name), f"--cold-budget={percent}") for percent in percents]
        rows.append([name, *(f"{each.cold_bytes / 1e6:.1f} ({each.cold_accesses:.1f}%)" for each in found)])
    print_table("Cold MB, and their share of all accesses, by cold-budget", ["program", *percents], rows)
