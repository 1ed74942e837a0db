"""Labels points without covering one another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.transforms import IdentityTransform
from numpy.typing import NDArray

from legisdb.plots._figure import INK

Array = NDArray[np.float64]

# Where a label is tried: at each of these gaps from its point, in points, in each direction.
_GAPS = np.repeat([4.0, 9, 16, 26, 40, 58, 80], 16)[:, None]
_ANGLES = np.tile(np.arange(16) * np.pi / 8, 7)
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_COVERED_POINT = 30  # what hiding one point costs, in points of gap
_DOUBT = 15
_CLEAR_LINE = 15  # a line this long leaves no doubt whose label it is


def _inside(points: Array, low: Array, high: Array) -> NDArray[np.bool_]:
    """Boxes by points: whether the box holds the point."""
    return np.asarray(((points >= low[:, None]) & (points <= high[:, None])).all(axis=2))


class _Placer(Artist):
    """Places labels each time the figure is drawn, so that they stay apart at any size.

    Earlier labels choose first, and one for which there is no room is left out.
    """

    def __init__(self, axes: Axes, labelled: Array, texts: Sequence[str], avoid: Array) -> None:
        super().__init__()
        self._host, self._labelled, self._avoid = axes, labelled, avoid
        pixels = IdentityTransform()
        self._texts = [
            axes.text(
                0,
                0,
                text,
                size=7.5,
                color=INK,
                ha="center",
                va="center",
                transform=pixels,
                zorder=6,
                gid="label",
            )
            for text in texts
        ]
        self._leaders = LineCollection([], colors=INK, lw=0.4, transform=pixels, zorder=3)
        axes.add_collection(self._leaders, autolim=False)
        for artist in (self, self._leaders, *self._texts):
            artist.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        unit, frame = renderer.points_to_pixels(1), self._host.bbox.get_points()
        anchors = self._host.transData.transform(self._labelled)
        points = np.vstack([anchors, self._host.transData.transform(self._avoid)])
        margins = unit * np.where(np.arange(len(points)) < len(anchors), 8, 1)
        lows, highs, trails, leaders = np.empty((0, 2)), np.empty((0, 2)), np.empty((0, 2)), []
        for text, anchor in zip(self._texts, anchors, strict=True):
            text.set_visible(True)
            half = np.array(text.get_window_extent(renderer).size) / 2 + unit
            ends = anchor + _DIRECTIONS * _GAPS * unit
            centres = ends + np.clip(_DIRECTIONS * 2.5, -1, 1) * half
            low, high = centres - half, centres + half
            paths = anchor + (ends - anchor)[:, None] * np.linspace(0.1, 1, 16)[:, None]
            clear = (low >= frame[0]).all(axis=1) & (high <= frame[1]).all(axis=1)
            clear &= ~((low[:, None] < highs) & (high[:, None] > lows)).all(axis=2).any(axis=1)
            clear &= ~_inside(trails, low, high).any(axis=1)
            clear &= ~_inside(paths.reshape(-1, 2), lows, highs).any(axis=0).reshape(-1, 16).any(
                axis=1
            )
            if not clear.any():
                text.set_visible(False)
                continue
            covered = _inside(points, low - 2 * unit, high + 2 * unit).sum(axis=1)
            # With no line to lead the eye, a label must lie nearest to its own point.
            reach = np.linalg.norm(points - points.clip(low[:, None], high[:, None]), axis=2)
            own = np.linalg.norm(anchor - anchor.clip(low, high), axis=1)
            rivals = (reach < own[:, None] + margins) & (abs(points - anchor).sum(axis=1) > unit)
            doubtful = rivals.any(axis=1) & (_GAPS[:, 0] < _CLEAR_LINE)
            cost = (
                _GAPS[:, 0] + _COVERED_POINT * covered + _DOUBT * doubtful + abs(_DIRECTIONS[:, 1])
            )
            best = np.argmin(np.where(clear, cost, np.inf))
            text.set_position(centres[best])
            lows, highs = np.vstack([lows, low[best]]), np.vstack([highs, high[best]])
            if _GAPS[best] > _GAPS[0] or doubtful[best]:
                leaders.append([anchor, ends[best]])
                trails = np.vstack([trails, paths[best]])
        self._leaders.set_segments(leaders)


def label(axes: Axes, labelled: pd.DataFrame, avoid: pd.DataFrame) -> None:
    """Write each `label` of `labelled` near its (x, y), off the (x, y) of `avoid` if it can."""
    if len(labelled):
        places = (rows[["x", "y"]].to_numpy(float) for rows in (labelled, avoid))
        axes.add_artist(_Placer(axes, next(places), labelled.label.tolist(), next(places)))
