"""Plots of positions from speeches: against those from votes, and each side's words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection

from legisdb import Database
from legisdb.errors import InputError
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
)
from legisdb.plots._dots import named_dots
from legisdb.plots._figure import Plot, is_narrow, styled
from legisdb.plots._looks import GREY, SIDES, by_look, handles, points

_NAMED = 10
_WORDS_A_SIDE = 3


@styled
def speech_and_votes(
    db: Database,
    model: str | None = None,
    *,
    against: str | None = None,
    label: Names = None,
    width: float | None = None,
    height: float | None = None,
) -> Plot:
    """Each author's ideal point from speeches, with its 95% interval, against that from votes.

    `against` is the model of votes: by default, the one whose members best match the authors.
    Without `label`, those furthest from the line of best fit are named.
    """
    model = choose(db, "speech_and_votes", model, "a model from fit_text_ideal_points")
    matching = frame(db, "speeches:vote_models", model=model).name.tolist()
    if not matching:
        raise InputError(
            f"No model of votes has three of the authors of {model!r}, so their speech cannot be "
            "set against their votes. Fit one with fit_ideal_points."
        )
    against = against or matching[0]
    if against not in matching:
        raise InputError(
            f"{against!r} is not a model of these authors' votes. Name one of: "
            f"{', '.join(matching[:30])}."
        )
    rows = frame(db, "speeches:speech_and_votes", model=model, against=against)
    rows["label"] = labels_of(rows)
    agreement = f"r = {rows.x.corr(rows.y):.2f}, {len(rows):,} members"
    figure = Plot(f"Speech against votes ({agreement})", width, height, (5.8, 3.3))
    looks = model_looks(db, model)
    axes = figure.subplots()
    axes.set(xlabel=f"From votes: {against}", ylabel=f"From speeches: {model}")
    axes.margins(0.1, 0.06)
    line = np.polynomial.Polynomial.fit(rows.x, rows.y, 1)
    axes.plot(*line.linspace(2), color=GREY, lw=0.8, ls="--", zorder=1)
    for group, look in by_look(rows, "party", looks):
        bars = [[(r.x, r.ci_low), (r.x, r.ci_high)] for r in group.dropna().itertuples()]
        axes.add_collection(LineCollection(bars, colors=look.colour, lw=0.6, alpha=0.35))
        points(axes, group, look, 3.3 if is_narrow(width) else 4.8)
    if label:
        chosen = rows[rows.legislator_id.isin(members_named(rows, label))]
    else:
        chosen = rows.loc[
            abs(rows.y - line(rows.x)).nlargest(_NAMED // (1 + is_narrow(width))).index
        ]
    chosen = pd.concat([chosen, rows[rows.is_flagged]]).drop_duplicates("legislator_id")
    _labels.label(axes, chosen.assign(is_required=bool(label) | chosen.is_flagged), rows)
    figure.key(*handles(looks, rows.party))
    figure.note(
        "Bars are 95% intervals. " * bool(rows.ci_low.notna().any()) + "The line is of best fit."
    )
    explain_daggers(figure, rows)
    return marked(db, figure, model, against)


@styled
def side_words(
    db: Database,
    model: str | None = None,
    *,
    topic: Sequence[int] | int | None = None,
    top: int = 5,
    width: float | None = None,
    height: float | None = None,
) -> Plot:
    """The words that each side brings to each `topic`, or to the `top` that divide most."""
    model = choose(db, "side_words", model, "a model from fit_text_ideal_points")
    rows = frame(db, "speeches:side_words", model=model, n=_WORDS_A_SIDE)
    wanted = [topic] if isinstance(topic, int) else list(topic or ())
    for number in sorted(set(wanted) - set(rows.topic)):
        raise InputError(
            f"{model!r} has no topic {number}. The table text_topics lists its topics."
        )
    rows = rows[rows.topic.isin(wanted or rows.topic.unique()[: max(top, 1)])]
    rows = rows.assign(id=rows.label, group=np.where(rows.x < 0, "Negative", "Positive"))
    axis = "Change in a word's log rate, for one unit of ideal point"
    figure = named_dots(
        rows, f"Each side's words: {model}", axis, SIDES, width, height, keyed=False
    )
    for axes in figure.axes:
        axes.axvline(0, color=GREY, lw=0.7, zorder=1)
    figure.note("Headings give each topic's number and its neutral words.")
    return marked(db, figure, model)
