"""How many of a profile's cold bytes arrive in the cold heap, and what the compiler says of the rest."""
import collections
import dataclasses
import pathlib
import re
from typing import Optional

import inputs
import training
from builds import Build
from timing import alone


@dataclasses.dataclass(frozen=True)
class Delivery:
    cold: int
    arrived: int
    explained: int
    main_reason: Optional[str]

    @property
    def unexplained(self) -> int:
        return self.cold - self.arrived - self.explained


def missed_contexts(remarks: pathlib.Path) -> list[tuple[int, str]]:
    """Return the bytes and the reason of each context in REMARKS, the largest first.  Several compilations may report one."""
    found = re.findall(r"memprof: cold context (\d+) of (\d+) bytes gets no cold hint: (.*)", remarks.read_text())
    return sorted({context: (int(size), reason) for context, size, reason in found}.values(), reverse=True)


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


def measure(hinted: Build, profile: pathlib.Path) -> Delivery:
    """Run HINTED on the training input, where its allocations are those of PROFILE."""
    errors = alone(inputs.job(hinted, training=True).setting(MEMPROF_ALLOC_OPTIONS="stats=1")).errors
    (arrived,) = re.findall(r"memprof-alloc: cold: \d+ allocations, (\d+) bytes", errors)
    missed = missed_contexts(hinted.remarks)
    return Delivery(training.cold_bytes(profile)[0], int(arrived), sum(size for size, _ in missed), main_reason(missed))
