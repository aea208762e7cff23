"""What hints gain and cost in the real programs."""
import dataclasses
import functools
import pathlib
import shlex
import statistics
import sys
from typing import Callable, Optional, Sequence

import allocators
import builds
import inputs
import training
from cache import cached
from harness import WORK, flags, print_table, run, say, together
from inputs import Input
from ratios import Ratio, mean, time_ratio
from recipes import chosen
from timing import CACHEGRIND, Cost, Job, alone, compare, instructions, megabytes, seconds

BASELINE, CONTROL, OURS = "glibc", "glibc again", "ours"
# Our allocator when it is preloaded, so that all blocks are in one pool; and the one that a program comes with.
NO_PROFILE, NO_PREFETCH, OWN = "no profile", "prefetch=0", "its own"
PGO_PROGRAMS = ("xsltproc", "jq", "lua")
# At a higher level Valgrind would drop a load whose value only a prefetch uses.
MEMCHECK = ["valgrind", "-q", "--vex-iropt-level=0", "--undef-value-errors=no"]
# The baseline must be this close to itself for the other times to count.
TOLERANCE = 0.03


@dataclasses.dataclass(frozen=True)
class Result:
    name: str
    costs: dict[str, list[Cost]]

    def ratio(self, arm: str, baseline: str = BASELINE) -> Optional[Ratio]:
        return time_ratio(self.costs[arm], self.costs[baseline]) if arm in self.costs and baseline in self.costs else None

    @property
    def better_peer(self) -> str:
        return min(allocators.peers(), key=lambda peer: time_ratio(self.costs[peer], self.costs[BASELINE]).value, default="")


def arms(plain: builds.Build, ours: dict[str, builds.Build], job: Callable[[builds.Build], Job]) -> dict[str, Job]:
    """Return JOB of PLAIN with each allocator, and of each of OURS."""
    # The override of mimalloc needs this, so all arms have it.
    base = job(plain).setting(LD_BIND_NOW="1")
    return {BASELINE: base, **{peer: base.setting(**variables) for peer, variables in allocators.peers().items()},
            NO_PROFILE: base.setting(LD_PRELOAD=str(allocators.ours())),
            **{name: job(build).setting(LD_BIND_NOW="1") for name, build in ours.items()}}


def checked_arms(plain: builds.Build, ours: dict[str, builds.Build], size: Input) -> dict[str, Job]:
    jobs = arms(plain, ours, lambda build: inputs.job(build, size))
    for name, job in jobs.items():
        allocator = allocators.ours() if name in ours else pathlib.Path(job.environment.get("LD_PRELOAD", "libc.so.6"))
        allocators.check_bindings(job, allocator.name, ours.get(name, plain).libraries)
    return jobs


def measure(name: str, size: Input) -> Result:
    plain, profile = builds.plain(name), training.profile(name)
    jobs = checked_arms(plain, {NO_PREFETCH: builds.without_prefetches(name, profile), OURS: builds.hinted(name, profile)}, size)
    if size is Input.SMALL:
        jobs[CONTROL] = jobs[BASELINE]
    if name == "cpython":
        jobs[OWN] = jobs[BASELINE].setting(PYTHONMALLOC="pymalloc")
    elif plain.recipe.own_allocator:
        jobs[OWN] = inputs.job(builds.with_own_allocator(name), size).setting(LD_BIND_NOW="1")
    say(f"measuring {name}")
    return Result(name, compare(jobs))


def print_ratios(title: str, results: list[Result], columns: dict[str, list[Optional[Ratio]]]) -> None:
    means = [mean([ratio for ratio in column if ratio]) if all(column) else None for column in columns.values()]
    print_table(f"{title}, with 95% confidence intervals", ["program", "glibc, s", *columns],
                [*([result.name, seconds(result.costs[BASELINE]), *ratios] for result, *ratios in zip(results, *columns.values())),
                 ["geometric mean", None, *means]])


def print_times(results: list[Result]) -> None:
    names = [name for name in dict.fromkeys(arm for result in results for arm in result.costs) if name != BASELINE]
    print_ratios("CPU time over glibc's", results, {arm: [result.ratio(arm) for result in results] for arm in names})
    print_ratios("Our CPU time over that of each other arm", results, {
        "the better peer": [result.ratio(OURS, result.better_peer) for result in results],
        "the same in user time": [Ratio([ours.user_seconds / peer.user_seconds for ours, peer in zip(result.costs[OURS], result.costs[result.better_peer])])
                                  if result.better_peer else None for result in results],
        **{arm: [result.ratio(OURS, arm) for result in results] for arm in (NO_PROFILE, NO_PREFETCH, OWN) if arm in names}})


def print_memory(results: list[Result]) -> None:
    names = [BASELINE, *allocators.peers(), NO_PROFILE, OURS]
    rows: list[list[object]] = []
    for result in results:
        figures = {result.name: {arm: megabytes(result.costs[arm]) for arm in names}}
        if result.costs[BASELINE][0].serving_megabytes is not None:
            figures[f"{result.name}, while serving"] = {
                arm: statistics.median(cost.serving_megabytes or 0 for cost in result.costs[arm]) for arm in names}
        rows += [[label, *(f"{sizes[arm]:.1f}" for arm in names), sizes[OURS] / sizes[result.better_peer] if result.better_peer else None]
                 for label, sizes in figures.items()]
    print_table("Peak resident MiB", ["program", *names, "ours over the better peer"], rows)


def report(title: str, results: list[Result]) -> None:
    print(f"\n{title}, {'with' if builds.LTO else 'without'} -flto")
    print_times(results)
    print_memory(results)


def programs() -> None:
    results = [measure(name, Input.SMALL) for name in chosen()]
    report("Real programs on small inputs", results)
    noisy = [result.name for result in results if abs(time_ratio(result.costs[CONTROL], result.costs[BASELINE]).value - 1) > TOLERANCE]
    if noisy:
        sys.exit(f"glibc is not within {TOLERANCE:.0%} of itself on {', '.join(noisy)}; measure again with more ROUNDS")


def large() -> None:
    report("Real programs on large inputs", [measure(name, Input.LARGE) for name in chosen() if name not in inputs.WITHOUT_LARGE_INPUT])


def with_pgo() -> None:
    results = []
    for name in chosen(PGO_PROGRAMS):
        counts, use = training.gcc_profile(name), flags(f"--use={training.profile(name)}")
        ours = {NO_PREFETCH: builds.with_pgo(name, "no-prefetch", counts, [*use, builds.NO_PREFETCHES]), OURS: builds.with_pgo(name, "hinted", counts, use)}
        results.append(Result(name, compare(checked_arms(builds.with_pgo(name, "plain", counts), ours, Input.LARGE))))
    report("Real programs on large inputs, with GCC's PGO in all arms", results)


def under_valgrind(options: Sequence[str], build: builds.Build, size: Input) -> str:
    job = inputs.job(build, size)
    return alone(dataclasses.replace(job, command=[*options, *job.command])).errors


def prefetch_costs() -> None:
    def row(name: str) -> list[object]:
        both = builds.hinted(name, training.profile(name)), builds.without_prefetches(name, training.profile(name))
        counts = [instructions(under_valgrind(CACHEGRIND, build, Input.SMALL)) for build in both]
        invalid = under_valgrind(MEMCHECK, both[0], Input.TRAINING).count("Invalid read")
        return [name, both[0].remarks.read_text().count("prefetch in"), f"{counts[0] / counts[1]:.4f}", f"{both[0].text_bytes() / both[1].text_bytes():.4f}", invalid]

    print_table("What prefetches cost, over prefetch=0", ["program", "remarks on prefetches", "instructions on the small input", "text", "memcheck's invalid reads"],
                together(functools.partial(row, name) for name in chosen()))


def build_costs() -> None:
    rows = []
    for name in chosen():
        plain, profiling = builds.plain(name), builds.profiling(name)
        before, after = compare({"plain": inputs.job(plain, Input.TRAINING), "profiling": inputs.job(profiling, Input.TRAINING)}, 1).values()
        rows.append([name, *(round(build.seconds) for build in (plain, builds.hinted(name, training.profile(name)), profiling)),
                     time_ratio(after, before).value, megabytes(after) / megabytes(before)])
    print_table("CPU time of the builds, and the profiling run over the plain run",
                ["program", "plain build, s", "hinted build, s", "profiling build, s", "profiling time", "profiling memory"], rows)


def threads() -> None:
    plain, ours = builds.plain("leveldb"), {OURS: builds.hinted("leveldb", training.profile("leveldb"))}
    options = ["--num=500000", "--cache_size=400000000", "--bloom_bits=10"]
    stored = cached(WORK / "inputs" / "leveldb" / "stored", options, lambda directory: run(
        [plain.executable, "--db=db", *options, "--benchmarks=fillrandom,compact"], directory))

    def reading(build: builds.Build) -> Job:
        # The output has times, so it is dropped.
        return Job(["sh", "-c", f'cp -rs {shlex.quote(str(stored))}/db . && rm db/LOCK && exec "$@" >/dev/null', "sh", build.executable, "--db=db", *options,
                    "--use_existing_db=1", "--threads=4", "--reads=60000", "--benchmarks=readrandom,readhot,readhot"])

    report("leveldb with four threads", [
        Result("writes", compare(arms(plain, ours, lambda build: inputs.leveldb(build, Input.SMALL, "fillrandom")), pinned=False)),
        Result("reads", compare(arms(plain, ours, reading), pinned=False))])


def budgets() -> None:
    percents = ["0.5", "1", "2", "3", "5"]
    rows = []
    for name in chosen():
        found = [training.summary(training.profile(name), f"--cold-budget={percent}") for percent in percents]
        rows.append([name, *(f"{each.cold_bytes / 1e6:.1f} ({each.cold_accesses:.1f}%)" for each in found)])
    print_table("Cold MB, and their share of all accesses, by cold-budget", ["program", *percents], rows)
