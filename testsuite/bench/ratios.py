"""Ratios of CPU time, with their 95% confidence intervals."""
import dataclasses
import math
import statistics
from typing import Sequence

from timing import Cost

# Student's t for a two-sided 95% interval, from one degree of freedom up.  The last is safe for all further ones.
STUDENT = [12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23, 2.20, 2.18, 2.16, 2.14, 2.13, 2.12, 2.11, 2.10, 2.09]


@dataclasses.dataclass(frozen=True)
class Ratio:
    """The geometric mean of one ratio from each round."""
    rounds: Sequence[float]

    @property
    def value(self) -> float:
        return statistics.geometric_mean(self.rounds)

    def __str__(self) -> str:
        count = len(self.rounds)
        if count < 2:
            return f"{self.value:.3f}"
        margin = STUDENT[min(count - 1, len(STUDENT)) - 1] * statistics.stdev(map(math.log, self.rounds)) / math.sqrt(count)
        # The interval reaches further up than down, and this is the larger side.
        return f"{self.value:.3f} ± {self.value * math.expm1(margin):.3f}"


def time_ratio(costs: Sequence[Cost], baseline: Sequence[Cost]) -> Ratio:
    return Ratio([cost.seconds / base.seconds for cost, base in zip(costs, baseline, strict=True)])


def mean(ratios: Sequence[Ratio]) -> Ratio:
    return Ratio([statistics.geometric_mean(each) for each in zip(*(ratio.rounds for ratio in ratios), strict=True)])
