"""Scores with bootstrap intervals, and the tables that hold them."""

import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.float64]
_RESAMPLES = 1000


class Score(NamedTuple):
    value: float | None
    low: float | None
    high: float | None


class Table(NamedTuple):
    name: str
    title: str
    rows: list[dict[str, Any]]
    scale: float | None = 100  # the top of the plot's axis; None for no plot. Percentages have one decimal, scores two.

    @property
    def decimals(self) -> int:
        return 1 if self.scale in (100, None) else 2

    def flat_rows(self) -> list[dict[str, Any]]:
        """For JSON: a score's interval in two more keys."""
        flat: list[dict[str, Any]] = []
        for row in self.rows:
            flat.append({"table": self.name})
            for name, cell in row.items():
                cells = (
                    dict(zip((name, f"{name}_low", f"{name}_high"), cell, strict=True))
                    if isinstance(cell, Score)
                    else {name: cell}
                )
                flat[-1] |= {
                    key: round(value, self.decimals) if isinstance(value, float) else value
                    for key, value in cells.items()
                }
        return flat

    def show(self, cell: Any) -> Any:
        if isinstance(cell, Score):
            interval = "" if cell.low is None else f" ({self.show(cell.low)} to {self.show(cell.high)})"
            return "-" if cell.value is None else self.show(cell.value) + interval
        return f"{cell:.{self.decimals}f}" if isinstance(cell, float) else cell


def ratio(part: float, whole: float, scale: float = 100) -> float:
    return scale * part / whole if whole else math.nan


def precision_recall_f1(matched: float, given: float, expected: float) -> list[float]:
    return [ratio(matched, given), ratio(matched, expected), ratio(2 * matched, given + expected)]


def estimate(by_judgment: Sequence[Any], statistic: Callable[[Counts], Sequence[float]]) -> list[Score]:
    """Statistics of the judgments' summed counts, each with a 95% interval from resampling whole judgments."""
    counts = np.array(by_judgment, dtype=float)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about resamples in which a statistic is undefined; they are left out
        values = statistic(counts.sum(axis=0))
        bounds = np.full((2, len(values)), np.nan)
        if len(counts) > 1:
            chance, size = np.random.default_rng(0), len(counts)
            times = (np.bincount(chance.integers(size, size=size), minlength=size) for _ in range(_RESAMPLES))
            bounds = np.nanpercentile(
                [statistic(np.tensordot(drawn, counts, 1)) for drawn in times], [2.5, 97.5], axis=0
            )
    return [
        Score(*(None if math.isnan(number) else float(number) for number in score))
        for score in zip(values, *bounds, strict=True)
    ]


def agreement_rows(label: dict[str, str], by_judgment: list[tuple[float, float, float]]) -> list[dict[str, Any]]:
    """Precision, recall and F1 from (matched, given, expected): of the pooled counts, and averaged over judgments."""
    if not by_judgment:
        return []
    each = np.array([precision_recall_f1(*counts) for counts in by_judgment])
    pooled = estimate(by_judgment, lambda sums: precision_recall_f1(*sums))
    averaged = estimate(
        list(np.hstack([np.nan_to_num(each), ~np.isnan(each)])),
        lambda sums: [ratio(sums[i], sums[i + 3], 1) for i in range(3)],
    )
    return [
        {**label, "method": method, **dict(zip(("precision", "recall", "f1"), scores, strict=True))}
        for method, scores in (("pooled", pooled), ("averaged", averaged))
    ]
