"""The plot of roll calls' response curves, over the votes that were cast."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from scipy.special import expit

from legisdb import Database
from legisdb.errors import InputError
from legisdb.plots import _labels
from legisdb.plots._data import (
    Names,
    choose,
    explain_daggers,
    frame,
    labels_of,
    listed,
    marked,
    model_looks,
)
from legisdb.plots._figure import Plot, is_narrow, styled
from legisdb.plots._looks import INK, Look, by_look, handles, points
from legisdb.plots._text import cut_to

_MOST = 12
_FEW = 12  # so many voters are all named
_BANDS = {"yea": 1.16, "nay": -0.16}
_ORDERED_BANDS = {"yea": 1.16, "present": -0.16, "nay": -0.4}
_CURVES = {
    "yea": Look("Yea", INK),
    "present": Look("Abstain", INK, dashes=(1, 1.2)),
    "nay": Look("Nay", INK, dashes=(4, 1.5)),
}


@styled
def response_curves(
    db: Database,
    model: str | None = None,
    *,
    rollcall: Names = None,
    width: float | None = None,
    height: float | None = None,
) -> Plot:
    """Each `rollcall`'s chance of a yea by ideal point, with the members by how they voted.

    An ordered model has curves for nays and abstentions too. By default, the roll calls are those
    that show the model best: ends against the middle, the most abstentions, or the closest.
    """
    model = choose(db, "response_curves", model, "ideal points from votes, in one dimension")
    members = frame(db, "shared:members", model=model)
    fitted = frame(db, "curves:curves", model=model).set_index("rollcall_id", drop=False)
    wanted = list(dict.fromkeys(listed(rollcall)))
    for id_ in sorted(set(wanted) - set(fitted.index)):
        raise InputError(
            f"{model!r} did not fit the roll call {id_!r}. The table rollcall_params "
            "lists those that it did."
        )
    if len(wanted) > _MOST:
        raise InputError(f"{len(wanted)} roll calls do not fit in one figure; {_MOST} do.")
    n_usual = (1 if is_narrow(width) else 2) * (2 if height is None or height > 4 else 1)
    shown = fitted.loc[wanted] if wanted else _telling(fitted, members, n_usual)
    n_columns = 1 if is_narrow(width) else min(len(shown), 2)
    n_rows = math.ceil(len(shown) / n_columns)
    heights = (2.6 * n_rows + 0.4, 2.1 * n_rows + 0.3)
    figure = Plot(f"Response curves: {model}", width, height, heights)
    voted = [frame(db, "curves:voters", model=model, rollcall=id_) for id_ in shown.rollcall_id]
    looks = model_looks(db, model, pd.concat(voted).party)
    for n, (curve, voters) in enumerate(zip(shown.itertuples(), voted, strict=True)):
        axes = figure.add_subplot(n_rows, n_columns, n + 1)
        places = voters.x if len(voters) else members.estimate  # an export may have no votes
        _draw_curves(axes, shown.iloc[n], np.linspace(places.min(), places.max(), 200))
        _draw_votes(axes, voters, looks, pd.notna(curve.half_width))
        about = cut_to(curve.about, figure.get_figwidth() / n_columns - 0.8, 7)
        axes.set_title(f"{curve.heading}\n{about}".strip(), size=7)
        axes.set_xlabel("Ideal point" * (n >= len(shown) - n_columns))
    voters = pd.concat(voted)
    figure.key(*handles(looks, voters.party))
    if shown.half_width.notna().any():
        figure.key(*(look._replace(marker="").handle(lined=True) for look in _CURVES.values()))
    explain_daggers(figure, voters)
    return marked(db, figure, model)


def _log_odds(curves: pd.DataFrame | pd.Series, x: np.ndarray | float) -> np.ndarray:
    """As in the view fitted_votes: for one roll call at many places, or many at one."""
    odds = curves.discrimination * x + curves.difficulty
    if np.all(pd.notna(curves.knot_low)):
        ramp = (curves.knot_high - curves.knot_low) / 8
        odds = odds + curves.bend_low * ramp * np.logaddexp(0, (curves.knot_low - x) / ramp)
        odds = odds + curves.bend_high * ramp * np.logaddexp(0, (x - curves.knot_high) / ramp)
    return np.asarray(odds, float)


def _telling(fitted: pd.DataFrame, members: pd.DataFrame, n: int) -> pd.DataFrame:
    """The `n` roll calls that best show what the model adds, on different subjects if it can."""
    if fitted.knot_low.notna().all():
        places = members.estimate.quantile(np.linspace(0.02, 0.98, 25))
        chances = np.array([expit(_log_odds(fitted, x)) for x in places])
        interest = chances.max(axis=0) - np.maximum(chances[0], chances[-1])
    else:
        sides = ["n_yea", "n_nay", *(["n_present"] if fitted.half_width.notna().all() else [])]
        interest = fitted[sides].min(axis=1).to_numpy(float)
    ranked = fitted.iloc[np.lexsort((-fitted.discrimination.abs(), -interest))]
    repeats = (ranked.about != "") & ranked.about.str[:20].str.lower().duplicated()
    repeats |= ranked[["discrimination", "difficulty"]].round(1).duplicated()
    return pd.concat([ranked[~repeats], ranked[repeats]]).head(n)


def _draw_curves(axes: Axes, curve: pd.Series, x: np.ndarray) -> None:
    odds = _log_odds(curve, x)
    chances = {"yea": expit(odds)}
    if pd.notna(curve.half_width):
        yea, nay = expit(odds - curve.half_width), expit(-odds - curve.half_width)
        chances = {"yea": yea, "present": 1 - yea - nay, "nay": nay}
    for position, chance in chances.items():
        axes.plot(x, chance, gid=position, **_CURVES[position].line())
    axes.set_ylabel("Chance of a yea" if len(chances) == 1 else "Chance")


def _draw_votes(axes: Axes, voters: pd.DataFrame, looks: dict[str, Look], is_ordered: bool) -> None:
    """Members in bands by their vote: yeas above the curves, and the others below."""
    bands = _ORDERED_BANDS if is_ordered else _BANDS
    voters = voters[voters.position.isin(bands)].sort_values("x")
    spread = (np.arange(len(voters)) * 0.618 % 1 - 0.5) * 0.12  # so that neighbours do not coincide
    voters = voters.assign(y=voters.position.map(bands).astype(float) + spread)
    for group, look in by_look(voters, "party", looks):
        points(axes, group, look, 4 if len(voters) < 30 else 2.8)
    if len(voters) <= _FEW:
        curves = [
            _labels.along(*line.get_data()) for line in axes.lines if line.get_gid() in _CURVES
        ]
        named = voters.assign(label=labels_of(voters))
        _labels.label(axes, named, pd.concat([voters, *curves]), required=True)
        axes.margins(x=0.15)
    else:
        for flagged in voters[voters.is_flagged].itertuples():
            axes.annotate("†", (flagged.x, flagged.y), (2, 0), textcoords="offset points", size=6.5)
    for y in bands.values():
        axes.axhspan(y - 0.1, y + 0.1, color="#F3F3F3", lw=0, zorder=0)
    ticks = {y: PercentFormatter(1, 0).format_pct(y, 1) for y in (0, 0.5, 1)}
    ticks |= {y: _CURVES[position].label for position, y in bands.items()}
    axes.set_yticks(sorted(ticks), [ticks[y] for y in sorted(ticks)])
    room = 0.3 if len(voters) <= _FEW else 0.11
    axes.set_ylim(min(ticks) - room, max(ticks) + room)
