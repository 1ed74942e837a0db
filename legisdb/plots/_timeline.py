"""The axis of sessions, which the plots of change share."""

import math

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, Locator

from legisdb import Database
from legisdb.plots._data import frame
from legisdb.plots._text import shortened

_LETTER_INCHES = 0.065


class _SessionTicks(Locator):
    """As many sessions as the axis has room to name, at round numbers if they are numbers."""

    def __init__(self, axes: Axes, names: list[str]) -> None:
        self._axes, self._names = axes, names

    def __call__(self) -> list[float]:
        names = self._names
        inches = self._axes.bbox.width / self._axes.figure.dpi
        least = len(names) * (max(map(len, names)) + 2.5) * _LETTER_INCHES / inches
        numbers = [int(name) for name in names if name.isdecimal()]
        if (
            least > 1
            and len(numbers) == len(names)
            and 0 < numbers[-1] - numbers[0] < 1.2 * len(names)
        ):
            steps = (s * 10**power for power in range(5) for s in (1, 2, 5))
            step = next(step for step in steps if step >= least)
            return [x for x, number in enumerate(numbers) if number % step == 0]
        return list(range(0, len(names), math.ceil(least)))


def on_timeline(db: Database, model: str, rows: pd.DataFrame, axes: Axes) -> pd.DataFrame:
    """`rows` in order, with each session's place as x, and the axis labelled to match."""
    sessions = frame(db, "shared:covered", model=model).session
    sessions = sessions[sessions.isin(rows.session)].tolist()
    names = dict(enumerate(shortened(session, 14) for session in sessions))
    axes.xaxis.set_major_locator(_SessionTicks(axes, list(names.values())))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: names.get(round(x), "")))
    axes.set_xlabel("Session")
    places = rows.session.map({session: x for x, session in enumerate(sessions)})
    return (
        rows[places.notna()].assign(x=places.dropna().astype(int)).sort_values("x", kind="stable")
    )
