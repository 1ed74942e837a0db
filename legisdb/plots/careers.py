"""The plot of members' paths from session to session."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from legisdb import Database
from legisdb.plots import _labels
from legisdb.plots._data import (
    Names,
    choose,
    explain_daggers,
    frame,
    labels_of,
    marked,
    members_named,
    model_looks,
    narrowed,
)
from legisdb.plots._figure import Plot, is_narrow, styled
from legisdb.plots._looks import GREY, Look, by_look, handles, nth_look, points
from legisdb.plots._timeline import on_timeline

_MARKERS_A_PATH = 8
_CLEAR = 0.05  # of the axes: so far from every other path, a name is in no doubt


@styled
def paths(
    db: Database,
    model: str | None = None,
    *,
    dim: int = 1,
    chamber: str | None = None,
    label: Names = None,
    top: int | None = None,
    width: float | None = None,
    height: float | None = None,
) -> Plot:
    """Each member's path under a dynamic model, in the colour of their party at the time.

    The members in `label` stand out, with 95% bands; by default, the `top` clearest movers do.
    """
    needs = "a model of several sessions (dynamic := true, or --dynamic)"
    model = choose(db, "paths", model, needs)
    figure = Plot(f"Paths over time: {model}", width, height, (4.8, 3.0))
    axes = figure.subplots()
    rows = narrowed(frame(db, "shared:members", model=model), model, dim=dim, chamber=chamber)
    chosen = list(dict.fromkeys(members_named(rows, label)))
    rows = on_timeline(db, model, rows.assign(y=rows.estimate).sort_values("turn"), axes)
    served = rows.x[rows.legislator_id.isin(chosen)]
    if served.nunique() > 1:  # only the sessions in which the members asked for sat
        rows = on_timeline(db, model, rows[rows.x.between(served.min(), served.max())], axes)
    looks = model_looks(db, model)
    top = (4 if is_narrow(width) else 6) if top is None else top
    # A far wing's votes against its party are no move to the centre, so no line leads there.
    trusted = rows[~rows.is_flagged]
    chosen = chosen or _movers(trusted, top)
    picked = rows[rows.legislator_id.isin(chosen)]
    _draw_background(axes, trusted[~trusted.legislator_id.isin(chosen)], looks)
    keyed = _draw_chosen(axes, rows, chosen, looks)
    n_others = rows.legislator_id.nunique() - len(chosen)
    notes = []
    if picked.ci_low.notna().any():
        notes.append("Bands are 95% intervals.")
    if n_others > 1:
        notes.append(f"Faint lines are the {'other ' if chosen else ''}{n_others:,} members.")
    if notes:
        figure.note(" ".join(notes))
    explain_daggers(figure, picked, "Not joined to the path. ")
    axes.set_ylabel("Ideal point" + (f" on dimension {dim}" if dim != 1 else ""))
    axes.margins(0.04, 0.07)
    axes.autoscale_view()
    figure.key(*handles(looks, rows.party), *keyed)
    return marked(db, figure, model)


def _draw_chosen(
    axes: Axes, rows: pd.DataFrame, chosen: list[str], looks: dict[str, Look]
) -> list[Line2D]:
    """Draw and name these members. Returns a key's entries for those whose name needs one."""
    picked = rows[rows.legislator_id.isin(chosen)]
    named, keyed = [], []
    traces = {id_: _labels.along(p.x, p.y, 150) for id_, p in picked.groupby("legislator_id")}
    step = -(-(rows.x.max() + 1) // (2 * _MARKERS_A_PATH))
    for n, id_ in enumerate(chosen):
        path, own = picked[picked.legislator_id == id_], nth_look("", n)
        # Without parties, colour and shape are free to tell the members apart.
        worn = {party: own if len(looks) == 1 else look for party, look in looks.items()}
        line, apart = path[~path.is_flagged], path[path.is_flagged]
        _draw_path(axes, line, {p: w._replace(dashes=own.dashes) for p, w in worn.items()}, step)
        for group, look in by_look(apart, "party", worn):
            points(axes, group, look, 3.8)
        named.append(apart.assign(id=[f"{id_} {x}" for x in apart.x], label=labels_of(apart)))
        if len(line):
            others = [trace for other, trace in traces.items() if other != id_]
            clearance = _clearance(line, others, rows)
            clear = line[clearance >= min(2 * _CLEAR, 0.8 * clearance.max())]
            places = clear.iloc[
                np.unique(np.linspace(0, len(clear) - 1, 6).round().astype(int))[::-1]
            ]
            named.append(places.assign(id=id_, label=labels_of(places)))
            if clearance.max() < _CLEAR:  # a name beside it could be taken for its neighbour's
                look = worn[line.party.iloc[-1]]._replace(
                    label=line.name.iloc[0], dashes=own.dashes
                )
                keyed.append(look.handle(lined=True))
    if chosen:
        _labels.label(axes, pd.concat(named), pd.concat(traces.values()), required=True)
    return keyed


def _movers(rows: pd.DataFrame, n: int) -> list[str]:
    """Those whose first and last positions are furthest apart, less twice the error of the gap."""
    first, last = (rows.drop_duplicates("legislator_id", keep=end) for end in ("first", "last"))
    both = first.merge(last, on="legislator_id", suffixes=("", "_last"))
    both["moved"] = (both.y_last - both.y).abs() - 2 * np.hypot(both.se, both.se_last).fillna(0)
    both = both[both.x_last > both.x].sort_values(["moved", "legislator_id"], ascending=False)
    return both.legislator_id.head(n).tolist()


def _clearance(path: pd.DataFrame, others: list[pd.DataFrame], rows: pd.DataFrame) -> np.ndarray:
    """Each point's distance from the nearest of the other paths, as a share of the axes."""
    if not others:
        return np.ones(len(path))
    spans = np.ptp(rows[["x", "y"]].to_numpy(float), axis=0).clip(1e-9)
    here, there = (side[["x", "y"]].to_numpy(float) / spans for side in (path, pd.concat(others)))
    return np.asarray(np.linalg.norm(here[:, None] - there, axis=2).min(axis=1))


def _draw_background(axes: Axes, rows: pd.DataFrame, looks: dict[str, Look]) -> None:
    before = rows.groupby("legislator_id")[["x", "y"]].shift()
    steps = rows.assign(x0=before.x, y0=before.y)[rows.x - before.x <= 1]
    alpha = 0.45 if len(looks) == 1 and rows.legislator_id.nunique() < 60 else 0.16
    for group, look in by_look(steps, "party", looks):
        lines = group[["x0", "y0", "x", "y"]].to_numpy(float).reshape(-1, 2, 2)
        colour = GREY if len(looks) == 1 else look.colour
        axes.add_collection(
            LineCollection(list(lines), colors=colour, lw=0.5, alpha=alpha, zorder=1)
        )


def _draw_path(axes: Axes, path: pd.DataFrame, looks: dict[str, Look], step: int) -> None:
    """A stretch for each party, which takes over halfway between sessions. Absence leaves a gap."""
    columns = ["x", "y", "ci_low", "ci_high"]
    for _, spell in path.groupby((path.x.diff() > 1).cumsum()):
        values = spell[columns].to_numpy(float)
        halfway = (values[1:] + values[:-1]) / 2
        starts = np.flatnonzero(spell.party != spell.party.shift())
        for start, end in zip(starts, [*starts[1:], len(spell)], strict=True):
            look = looks[spell.party.iloc[start]]
            before = halfway[start - 1 : start] if start else halfway[:0]
            x, y, low, high = np.vstack([before, values[start:end], halfway[end - 1 : end]]).T
            axes.fill_between(x, low, high, color=look.colour, alpha=0.14, lw=0)
            axes.plot(x, y, gid="path", **look.line(1.2))
            sessions = spell.iloc[start:end]
            marks = np.unique(
                [*range(0, max(len(sessions) - step // 2, 1), step), len(sessions) - 1]
            )
            points(axes, sessions.iloc[marks], look, 3.8 if step == 1 else 3)
