"""A chart's geometry, in percent of its box, so that it stretches and its text does not."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import floor, log10
from typing import NamedTuple


class Mark(NamedTuple):
    """`x` is its middle and `y` its top. As a bar, it starts at `left`."""

    x: float
    y: float
    left: float
    width: float
    height: float
    period: str
    value: str


class Tick(NamedTuple):
    y: float
    label: str


class Chart(NamedTuple):
    marks: list[Mark]
    ticks: list[Tick]
    rules: list[float]
    periods: Sequence[str]

    @property
    def segments(self) -> list[tuple[Mark, Mark]]:
        return list(pairwise(self.marks))


def amounts(periods: Sequence[str], values: Sequence[float | None], decimals: int = 0) -> Chart:
    top = round_top(max((value or 0 for value in values), default=0))
    ticks = [Tick(y, f"{top * (100 - y) // 100:,}") for y in (0, 50, 100)]
    marks = _marks(periods, values, top, lambda value: f"{value:,.{decimals}f}")
    return Chart(marks, ticks, [0, 50, 100], periods)


def bands(periods: Sequence[str], values: Sequence[float | None], names: Sequence[str]) -> Chart:
    """Values from 0 to the number of names, each of which has a band of its own."""
    count = len(names)
    ticks = [Tick(100 - 100 * (n + 0.5) / count, name) for n, name in enumerate(names)]
    marks = _marks(periods, values, count, lambda value: names[min(int(value), count - 1)])
    return Chart(marks, ticks, [100 * n / count for n in range(count + 1)], periods)


def round_top(highest: float) -> int:
    """Round a chart's highest value up to a round, even number."""
    size = 10 ** floor(log10(max(highest, 1)))
    return int(next(step * size for step in (2, 4, 6, 8, 10) if step * size >= highest))


def _marks(
    periods: Sequence[str], values: Sequence[float | None], top: int, show: Callable[[float], str]
) -> list[Mark]:
    slot = 100 / len(periods)
    return [
        Mark(
            x=slot * (n + 0.5),
            y=100 - 100 * value / top,
            left=slot * (n + 0.15),
            width=slot * 0.7,
            height=100 * value / top,
            period=period,
            value=show(value),
        )
        for n, (period, value) in enumerate(zip(periods, values, strict=True))
        if value is not None
    ]
