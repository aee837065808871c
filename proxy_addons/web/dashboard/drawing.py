"""The geometry of the dashboard's pictures. Templates turn it into SVG."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from personalizer.dashboard_data.usual_trails import Stop

# The height of a stop in the list beside the picture, as in dashboard.css.
ROW = 52
_LANE = 18
_MARGIN = 10


class Bar(NamedTuple):
    """In hundredths of the chart's height, from its top."""

    top: float
    height: float
    value: float


def bars(values: Sequence[float]) -> list[Bar]:
    """A value below zero hangs under the line. A day of nothing is a sliver, so that the days can be counted."""
    high, low = max(*values, 0), min(*values, 0)
    scale = 100 / (high - low or 1)
    line = high * scale if high or low else 100
    heights = (max(abs(value) * scale, 2.5) for value in values)
    return [Bar(line - height * (value >= 0), height, value) for value, height in zip(values, heights, strict=True)]


class Line(NamedTuple):
    """The way to a stop, which ends at `x`, `y`."""

    x: int
    y: int
    path: str
    thickness: float


class TrailMap(NamedTuple):
    width: int
    height: int
    lines: list[Line]


def trail_map(stops: Sequence[Stop]) -> TrailMap:
    """Like a railway map: each link steps one lane to the right, and is as thick as it is used."""
    most = max((stop.trails for stop in stops), default=1)
    lines: list[Line] = []
    for row, stop in enumerate(stops):
        x, y, path = _MARGIN + stop.depth * _LANE, row * ROW + ROW // 2, ""
        if stop.parent is not None:
            start = lines[stop.parent]
            path = f"M{start.x} {start.y}V{y - _LANE}q0 {_LANE} {_LANE} {_LANE}"
        lines.append(Line(x, y, path, round(1.5 + 6.5 * stop.trails / most, 1)))
    return TrailMap(max((line.x for line in lines), default=0) + _MARGIN, len(stops) * ROW, lines)
