"""The geometry of charts, in percent of their box, so that they stretch and their text does not."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from math import ceil, floor, log10, sqrt
from typing import Any, NamedTuple

Points = Sequence[Sequence[float]]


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
    at: float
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


class Dot(NamedTuple):
    x: float
    y: float
    title: str = ""


class Line(NamedTuple):
    name: str
    dots: list[Dot]

    @property
    def segments(self) -> list[tuple[Dot, Dot]]:
        return list(pairwise(self.dots))


class Plot(NamedTuple):
    lines: list[Line]
    across: list[Tick]
    up: list[Tick]


def roc(curves: Mapping[str, Points]) -> Plot:
    ticks = [Tick(at, f"{at}%") for at in range(0, 101, 25)]
    lines = [
        Line(name, [Dot(100 * false, 100 - 100 * true) for false, true in points])
        for name, points in curves.items()
    ]
    return Plot(lines, ticks, _upwards(ticks))


def calibration(curves: Mapping[str, Points]) -> Plot:
    """Plot calibration on square-root axes, since nearly all words have a low chance."""

    def dot(predicted: float, observed: float, words: float) -> Dot:
        title = f"{words:,} words: {predicted:.1%} predicted, {observed:.1%} looked up"
        return Dot(100 * sqrt(predicted), 100 - 100 * sqrt(observed), title)

    ticks = [Tick(10 * sqrt(percent), f"{percent}%") for percent in (0, 5, 20, 50, 100)]
    lines = [Line(name, [dot(*point) for point in points]) for name, points in curves.items()]
    return Plot(lines, ticks, _upwards(ticks))


def over_time(rows: Sequence[Mapping[str, Any]], names: Mapping[str, str]) -> Plot | None:
    """Plot a line for each named rate of `live.quality`'s rows, placed by date."""
    rows = [row for row in rows if all(row[key] is not None for key in names)]
    if not rows:
        return None
    values = [100 * row[key] for row in rows for key in names]
    low = 10 * floor(min(*values, 99) / 10)
    high = max(10 * ceil(max(values) / 10), low + 10)
    start, span = rows[0]["first"], (rows[-1]["first"] - rows[0]["first"]).days

    def across(row: Mapping[str, Any]) -> Tick:
        day = row["first"]
        return Tick(8 + 84 * (day - start).days / span if span else 50, f"{day.day} {day:%b}")

    def dot(row: Mapping[str, Any], rate: float) -> Dot:
        at, day = across(row)
        return Dot(at, 100 * (high - 100 * rate) / (high - low), f"{day}: {100 * rate:.1f}")

    return Plot(
        [Line(name, [dot(row, row[key]) for row in rows]) for key, name in names.items()],
        sorted({across(rows[0]), across(rows[-1])}),
        _upwards([Tick(at, f"{low + (high - low) * at // 100}") for at in (0, 50, 100)]),
    )


def _upwards(ticks: Sequence[Tick]) -> list[Tick]:
    return [Tick(100 - at, label) for at, label in ticks]
