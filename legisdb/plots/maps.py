"""The map of members in two dimensions."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D

from legisdb import Database
from legisdb.errors import InputError
from legisdb.plots import _labels
from legisdb.plots._data import (
    Names,
    choose,
    explain_daggers,
    frame,
    marked,
    members_in,
    members_named,
    model_looks,
    suited,
    titled,
)
from legisdb.plots._figure import Plot, is_narrow, styled
from legisdb.plots._looks import GREY, INK, NO_PARTY, Look, by_look, handles, points
from legisdb.plots._text import shortened

_RADIUS = np.sqrt(-2 * np.log(0.05))  # holds 95% of a standard normal in two dimensions
_FEW = 20  # so many members are all named
_CROWD = 130  # among more, only the named have ellipses


@styled
def ideal_map(
    db: Database,
    model: str | None = None,
    *,
    rollcall: str | None = None,
    session: Names = None,
    chamber: str | None = None,
    label: Names = None,
    ellipses: bool | None = None,
    width: float | None = None,
    height: float | None = None,
) -> Plot:
    """Members on the first two dimensions, with a roll call's cutting line if one is named.

    Without `label`, the outermost members are named, or those on the wrong side of the line. Up to
    130 members all have 95% ellipses, and otherwise those named do; `ellipses` gives all or none.
    """
    model = choose(db, "ideal_map", model, "two dimensions (dims := 2, or --dims 2)")
    cut = None if rollcall is None else _cutting_line(db, model, rollcall)
    if cut is not None and model in suited(db, "paths"):
        session = session or cut.session
    rows = _in_the_plane(db, model, members_in(db, model, session, chamber))
    title = titled("Ideal points", model, rows) if cut is None else shortened(cut.title, 135)
    figure, looks = Plot(title, width, height, (5.8, 3.2)), model_looks(db, model)
    axes, has_many = figure.subplots(), rows.party.nunique() > 4
    axes.set(xlabel="First dimension", ylabel="Second dimension")
    axes.margins(0.05)
    size = (5 if len(rows) < 200 else 3.8) * (0.7 if is_narrow(width) and len(rows) > _FEW else 1)
    votes = pd.DataFrame() if cut is None else frame(db, "maps:positions", rollcall=rollcall)
    if len(votes):
        rows["position"] = rows.legislator_id.map(votes.set_index("legislator_id").position)
        _draw_votes(figure, axes, rows, looks, size)
    else:
        for group, look in by_look(rows, "party", looks):
            points(axes, group, look, size)
        figure.key(*handles(looks, rows.party))
    if label:
        chosen = rows[rows.legislator_id.isin(members_named(rows, label))]
    elif len(rows) <= _FEW:
        chosen = rows
    elif cut is not None and len(votes):
        side = (rows.x - cut.x) * cut.normal_x + (rows.y - cut.y) * cut.normal_y
        error = side * rows.position.map({"yea": -1, "nay": 1})
        chosen = rows.loc[error[error > 0].nlargest(5 if is_narrow(width) else 10).index]
    else:
        chosen = _outermost(rows, 4 if is_narrow(width) or has_many else 8)
    chosen = chosen.assign(is_required=bool(label) or len(rows) <= _FEW, is_bold=False)
    flagged = rows[rows.is_flagged & ~rows.index.isin(chosen.index)]
    chosen = pd.concat([chosen, flagged.assign(is_required=True, is_bold=False)])
    if ellipses is not False:
        has_all = ellipses or len(rows) <= _CROWD
        _draw_ellipses(figure, axes, rows if has_all else chosen, chosen.index, looks, has_all)
    avoid = rows if cut is None else pd.concat([rows, _draw_cut(figure, axes, cut)])
    named = [chosen, *([_party_names(rows)] if has_many and not label else [])]
    _labels.label(axes, pd.concat(named[::-1], ignore_index=True), avoid)
    explain_daggers(figure, chosen)
    return marked(db, figure, model)


def _in_the_plane(db: Database, model: str, members: pd.DataFrame) -> pd.DataFrame:
    """A row a member, with x, y, their standard errors and, from draws, their correlation."""
    first, second = (members[members.dim == dim].reset_index(drop=True) for dim in (1, 2))
    rows = first.assign(x=first.estimate, y=second.estimate, se_x=first.se, se_y=second.se)
    drawn = frame(db, "maps:correlations", model=model)
    known = {(r.legislator_id, r.session, r.sat_for): r.correlation for r in drawn.itertuples()}
    keys = zip(rows.legislator_id, rows.session.fillna(""), rows.party, strict=True)
    return rows.assign(correlation=[known.get(k, known.get((*k[:2], ""), 0.0)) for k in keys])


def _draw_votes(
    figure: Plot, axes: Axes, rows: pd.DataFrame, looks: dict[str, Look], size: float
) -> None:
    """Fill shows the vote here, so it cannot also show the party."""
    for group, look in by_look(rows, "party", looks):
        points(axes, group[group.position == "yea"], look._replace(is_filled=True), size)
        nays = group[group.position == "nay"]
        points(axes, nays, look._replace(is_filled=False), size, markerfacecolor="white")
    absent = Look("Neither", GREY, ".")
    points(axes, rows[~rows.position.isin(["yea", "nay"])], absent, size)
    filled = {name: look._replace(is_filled=True) for name, look in looks.items()}
    figure.key(*handles(filled, rows.party), Look("Yea (filled)", INK).handle())
    figure.key(Look("Nay (open)", INK, is_filled=False).handle(), absent.handle())


def _draw_ellipses(
    figure: Plot,
    axes: Axes,
    rows: pd.DataFrame,
    named: pd.Index,
    looks: dict[str, Look],
    has_all: bool,
) -> None:
    rows = rows.dropna(subset=["se_x", "se_y"])
    if rows.empty:
        return
    angle = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    x, y, se_x, se_y = rows[["x", "y", "se_x", "se_y"]].to_numpy(float).T[:, :, None]
    tilt = np.arcsin(rows.correlation.fillna(0).clip(-1, 1).to_numpy(float))[:, None]
    outlines = np.dstack(
        [x + _RADIUS * se_x * np.cos(angle), y + _RADIUS * se_y * np.sin(angle + tilt)]
    )
    strengths = np.where(rows.index.isin(named), 0.8, 0.16)
    edges = [to_rgba(looks[p].colour, a) for p, a in zip(rows.party, strengths, strict=True)]
    ellipses = PolyCollection(
        list(outlines), facecolors="none", edgecolors=edges, lw=0.45, zorder=1, gid="ellipses"
    )
    # A member with a handful of votes has a vast ellipse, which must not shrink the rest.
    axes.add_collection(ellipses, autolim=False)
    axes.update_datalim(outlines[rows.index.isin(named)].reshape(-1, 2))
    approximate = "approximate " * (not rows.correlation.any())  # without draws, none is tilted
    figure.note(
        f"Ellipses are {approximate}95% regions" + ("." if has_all else ", for the members named.")
    )


def _outermost(rows: pd.DataFrame, n_directions: int) -> pd.DataFrame:
    """The member furthest out in each direction: of everyone, or of each of two main parties."""
    sizes = rows.party.value_counts()
    main = [rows[rows.party == party] for party in sorted(sizes.index[:2])]
    groups = main if sizes.iloc[:2].sum() > 0.8 * len(rows) else [rows]
    n_directions *= 2 // len(groups)
    doubt = np.hypot(rows.se_x, rows.se_y).fillna(0)  # or those with the fewest votes would win
    ends = [
        (group.x * np.cos(angle) + group.y * np.sin(angle) - doubt[group.index]).idxmax()
        for angle in np.arange(n_directions) * 2 * np.pi / n_directions
        for group in groups
    ]
    return rows.loc[list(dict.fromkeys(ends))]


def _party_names(rows: pd.DataFrame) -> pd.DataFrame:
    """Each party's name, at the member nearest its median."""
    rows = rows[rows.party != NO_PARTY]
    off_centre = rows[["x", "y"]] - rows.groupby("party")[["x", "y"]].transform("median")
    typical = rows.loc[(off_centre**2).sum(axis=1).groupby(rows.party).idxmin()]
    typical = typical.sort_values("party", key=lambda p: -p.map(rows.party.value_counts()))
    names = [shortened(party, 20) for party in typical.party]
    return typical.assign(label=names, is_bold=True, is_required=False)


def _cutting_line(db: Database, model: str, rollcall: str) -> pd.Series:
    found = frame(db, "maps:cutting_line", model=model, rollcall=rollcall).dropna(subset="x")
    if found.empty:
        raise InputError(
            f"{model!r} has no cutting line for {rollcall!r}: it did not fit that roll call, or "
            "the vote was unanimous. SELECT rollcall_id FROM cutting_lines lists those with one."
        )
    return found.iloc[0]


def _draw_cut(figure: Plot, axes: Axes, cut: pd.Series) -> pd.DataFrame:
    """Draw the line and an arrow towards the yeas. Returns points on it, for labels to keep off."""
    normal = np.array([cut.normal_x, cut.normal_y])
    limits = axes.dataLim.frozen()
    centre = limits.get_points().mean(axis=0)
    foot = centre - normal * (normal @ (centre - [cut.x, cut.y]))
    direction = np.array([-normal[1], normal[0]])
    axes.axline(tuple(foot), tuple(foot + direction), color=INK, lw=0.9, ls="--", gid="cut")
    axes.dataLim.set(limits)  # a lopsided vote's line is far away, and must not shrink the members
    arrow = {"arrowstyle": "<-", "color": INK, "shrinkA": 0, "shrinkB": 0, "lw": 0.9}
    axes.annotate("", tuple(foot), tuple(normal * 16), textcoords="offset points", arrowprops=arrow)
    figure.key(Line2D([], [], color=INK, lw=0.9, ls="--", label="Cut (→ yeas)"))
    steps = np.linspace(-1, 1, 200)[:, None] * np.hypot(*limits.size)
    return pd.DataFrame(foot + steps * direction, columns=["x", "y"])
