"""Whether hints reach the allocations of the real programs, whether they are right, and what code they cost."""
import collections
import dataclasses
import pathlib
import re
import sys
from typing import Optional

import allocators
import builds
import inputs
import training
from builds import Build
from cache import cached
from harness import WORK, print_table, run, say
from inputs import Input
from recipes import chosen
from timing import CACHEGRIND, alone, instructions


def percent(part: int, whole: int, digits: int = 1) -> Optional[str]:
    return f"{100 * part / whole:.{digits}f}" if whole else None


def losses(remarks: pathlib.Path) -> list[tuple[int, str]]:
    """Return the bytes and the reason of each loss in REMARKS, the largest first.  A compilation reports contexts, and
    the planner reports allocation sites.  Several compilations may report the same one."""
    text = remarks.read_text()
    found = [*re.findall(r"memprof: cold context (\d+) of (\d+) bytes gets no cold hint: (.*)", text),
             *re.findall(r"([^/\s]+): \w+: memprof: an allocation of (\d+) placed bytes gets no hint: (.*)", text)]
    return sorted({(what, size): (int(size), reason) for what, size, reason in found}.values(), reverse=True)


def kind(reason: str) -> str:
    """Return what REASON has in common with those that differ only in a function's name: its advice, or else its first words."""
    return reason.partition("; ")[2] or " ".join(reason.split()[:3])


def main_reason(missed: list[tuple[int, str]]) -> Optional[str]:
    """Return the reason of the largest context among those of the kind that loses most."""
    totals: collections.Counter[str] = collections.Counter()
    for size, reason in missed:
        totals[kind(reason)] += size
    for worst, _ in totals.most_common(1):
        return next(re.sub(r"\(.*\)( const)?", "", reason.partition("; ")[0]) for _, reason in missed if kind(reason) == worst)
    return None


def received(hinted: Build, size: Input, options: str = "") -> dict[str, tuple[int, int]]:
    """Return the allocations and the bytes of each heap in a run of HINTED, with the allocator's OPTIONS."""
    errors = alone(inputs.job(hinted, size).setting(MEMPROF_ALLOC_OPTIONS=f"stats=1{options}")).errors
    return {heap: (int(count), int(size)) for heap, count, size in re.findall(r"memprof-alloc: ([^:\n]+): (\d+) allocations, (\d+) bytes", errors)}


def placed_share(heaps: dict[str, tuple[int, int]]) -> Optional[str]:
    placed = heaps["cold"][0] + heaps["pools"][0]
    return percent(placed, placed + heaps["other"][0])


def training_row(hinted: Build, profile: pathlib.Path) -> list[object]:
    """On the training input the allocations are those of PROFILE.  Without cold_dir, large mostly idle blocks would not count."""
    rule, missed = training.summary(profile), losses(hinted.remarks)
    trained, measured = (received(hinted, size, f":cold_dir={WORK}") for size in (Input.TRAINING, Input.SMALL))
    oversize = trained.get("of those, too large for their pools", (0, 0))[1]
    in_clones = set(re.findall(r"memprof: mark (\d+) is carried by clones", hinted.remarks.read_text()))
    return [hinted.name, rule.marks, len(in_clones), f"{rule.placed_bytes / 1e6:.1f}",
            percent(trained["cold"][1] + trained["pools"][1], rule.placed_bytes), f"{oversize / 1e6:.1f}",
            f"{sum(size for size, _ in missed):,}", main_reason(missed), placed_share(trained), placed_share(measured)]


def audit_row(hinted: Build, profile: pathlib.Path) -> list[object]:
    """Audit the hints of PROFILE on the measured input.  The last figure shows that HINTED does as the audit build does."""
    if not training.summary(profile).cold_bytes:
        return [hinted.name, None, None, None, None, None]
    build = builds.audited(hinted.name, profile)
    report = run(["memprof", "audit", training.recorded(build, build.directory.with_name(f"audit-run{builds.SUFFIX}"), Input.SMALL)])
    right, missed, wrong = (int(re.findall(rf"^{label}: +(\d+) bytes", report, re.M)[0])
                            for label in ("Cold and hinted cold", "Cold but missed", "Hinted cold but not cold"))
    return [hinted.name, f"{(right + missed) / 1e6:.1f}", percent(right, right + missed), f"{(right + wrong) / 1e6:.1f}",
            percent(wrong, right + wrong), percent(received(hinted, Input.SMALL)["cold"][1], right + wrong)]


def counted(build: Build, **variables: str) -> tuple[int, str]:
    """Return the instructions of BUILD on the measured input with VARIABLES, and the digest of its output."""
    def count(directory: pathlib.Path) -> None:
        job = inputs.job(build, Input.SMALL).setting(**variables)
        allocators.check_bindings(job, allocators.ours().name, build.libraries)
        cost = alone(dataclasses.replace(job, command=[*CACHEGRIND, *job.command]))
        (directory / "result").write_text(f"{instructions(cost.errors)} {cost.output_digest}")

    total, output = (cached(build.directory.with_name(f"{build.directory.name}-count"),
                            [*inputs.key(build, Input.SMALL), allocators.ours()], count) / "result").read_text().split()
    return int(total), output


def cost_row(hinted: Build, _: pathlib.Path) -> list[object]:
    plain = builds.plain(hinted.name)
    (before, expected), (after, output) = counted(plain, LD_PRELOAD=str(allocators.ours())), counted(hinted)
    if output != expected:
        sys.exit(f"the output of {hinted.executable} is not that of {plain.executable}")
    text = plain.text_bytes()
    return [hinted.name, before / 1e9, percent(after - before, before, 2), text // 1024, percent(hinted.text_bytes() - text, text, 2)]


def programs() -> None:
    rows = []
    for name in chosen():
        profile = training.profile(name)
        hinted = builds.hinted(name, profile)
        say(f"following the hints of {name}")
        rows.append([row(hinted, profile) for row in (training_row, audit_row, cost_row)])
    trained, audits, costs = zip(*rows)
    print(f"\nDelivery, {'with' if builds.LTO else 'without'} -flto")
    print_table("Placed bytes on the training input, and placed allocations on both",
                ["program", "marks", "carried by clones", "placed MB", "% arrived", "MB too large for a pool", "bytes lost with a remark", "main reason",
                 "% of allocations, training", "measured"], trained)
    print_table("The audit on the measured input",
                ["program", "cold MB", "% arrived", "hinted MB", "% wrong", "% of those in the hinted build's cold heap"], audits)
    print_table("Code, over the plain build with our allocator",
                ["program", "10^9 instructions", "% more with hints", "text KiB", "% more with hints"], costs)
