"""Plots of words and topics."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from legisdb import Database
from legisdb.errors import InputError, spelled
from legisdb.models.options import Relation
from legisdb.plots import _labels
from legisdb.plots._data import Names, choose, frame, listed, marked, narrowed
from legisdb.plots._dots import named_dots
from legisdb.plots._figure import Plot, is_narrow, styled
from legisdb.plots._looks import GREY, PALE, SIDES, looks_of, points
from legisdb.plots._text import shortened

_WORDS_A_SIDE = 15


@styled
def word_scores(
    db: Database,
    model: str | None = None,
    *,
    label: Names = None,
    documents: Relation | None = None,
    width: float | None = None,
    height: float | None = None,
) -> Plot:
    """The words at each end of a scaling model or text regression, or else those in `label`.

    Wordscores keeps no counts, so how common each word is comes from `documents`: by default, the
    texts that were fitted, if they are still within reach.
    """
    model = choose(db, "word_scores", model, "a scaling, ridge or lasso model")
    rows = frame(db, "words:words", model=model)
    if rows.y.isna().all():
        rows = _with_counts(db, model, rows, documents)
    x_axis, y_axis = rows.x_axis.iloc[0], rows.y_axis.iloc[0]
    rows["label"] = [shortened(term, 28) for term in rows.term]
    if label:
        terms = [spelled("term", one, rows.term, repr(model)) for one in listed(label)]
        chosen = rows[rows.term.isin(terms)]
    else:
        ranked = rows.sort_values("pull", key=abs, ascending=False, kind="stable")
        sides = ranked.groupby(ranked.pull < 0)
        n, gap = (_WORDS_A_SIDE // 2, 0.07) if is_narrow(width) else (_WORDS_A_SIDE, 0.03)
        chosen = pd.concat(_spaced(side.head(500), rows, n, gap) for _, side in sides)
    title = f"Word scores: {model}"
    if rows.y.isna().all():
        chosen = chosen.assign(id=chosen.term, group="").sort_values(["x", "id"])
        return marked(db, named_dots(chosen, title, x_axis, looks_of([""]), width, height), model)
    figure = Plot(title, width, height, (5.4, 3.4))
    axes = figure.subplots()
    axes.plot(rows.x, rows.y, ".", color=PALE, markersize=2, rasterized=True, zorder=1)
    _by_side(axes, chosen, chosen.pull, bool(label))
    axes.set(xlabel=x_axis, ylabel=y_axis)
    return marked(db, figure, model)


def _with_counts(
    db: Database, model: str, rows: pd.DataFrame, documents: Relation | None
) -> pd.DataFrame:
    source = (
        frame(db, "words:source", model=model).documents.iloc[0] if documents is None else documents
    )
    try:
        used = db.explain_scores(model, source, top=len(rows))
    except InputError:
        if documents is not None:
            raise
        return rows
    counts = rows.term.map(used.df().groupby("term")["count"].sum())
    counted = rows.assign(y=np.log10(counts), pull=rows.pull * np.sqrt(counts)).dropna(subset="y")
    return counted.assign(y_axis="Times used (log10)") if len(counted) else rows


def _spaced(ranked: pd.DataFrame, rows: pd.DataFrame, n: int, gap: float) -> pd.DataFrame:
    """The first `n` of `ranked` that lie `gap` apart, as a share of the range of `rows`."""
    extent = (rows[["x", "y"]].max() - rows[["x", "y"]].min()).replace(0, 1)
    places = (ranked[["x", "y"]] / extent).to_numpy(float)
    kept: list[int] = []
    for row, place in enumerate(places):
        if len(kept) < n and not (np.linalg.norm(places[kept] - place, axis=1) < gap).any():
            kept.append(row)
    return ranked.iloc[kept]


def _by_side(axes: Axes, rows: pd.DataFrame, side: pd.Series, required: bool = False) -> None:
    for look, group in (
        (SIDES["Negative"], rows[side.to_numpy() < 0]),
        (SIDES["Positive"], rows[side.to_numpy() >= 0]),
    ):
        points(axes, group[group.label.isna()], look._replace(colour=PALE), 3)
        points(axes, group[group.label.notna()], look, 4)
    axes.margins(0.14, 0.08)
    _labels.label(axes, rows.dropna(subset="label"), rows, required)


@styled
def topics(
    db: Database,
    model: str | None = None,
    *,
    dim: int = 1,
    top: int | None = None,
    width: float | None = None,
    height: float | None = None,
) -> Plot:
    """Topics by discrimination and difficulty, naming `top` of the outermost and commonest."""
    model = choose(db, "topics", model, "a model fitted with the method iptm")
    rows = narrowed(frame(db, "words:topics", model=model), model, dim=dim)
    top = (8 if is_narrow(width) else 24) if top is None else top
    spread = rows[["x", "y"]].std().fillna(1).replace(0, 1)
    distance = (((rows[["x", "y"]] - rows[["x", "y"]].median()) / spread) ** 2).sum(axis=1)
    # Topics are numbered from the commonest.
    rows = rows.loc[list(dict.fromkeys([*distance.nlargest(top // 3).index, *rows.index]))]
    named = _spaced(rows, rows, top, 0.05 * (len(rows) > top))
    joint = "\n" if is_narrow(width) else ", "
    rows["label"] = named.label.map(
        lambda terms: joint.join(shortened(t, 20) for t in terms[: 3 - is_narrow(width)])
    )
    figure = Plot(f"Topics: {model}", width, height, (5.8, 3.8))
    axes = figure.subplots()
    axes.axvline(0, color=GREY, lw=0.5, zorder=0)
    _by_side(axes, rows, rows.x)
    axes.set(
        xlabel="Discrimination (right: favoured by members with positive ideal points)",
        ylabel="Difficulty (higher: more support from everyone)",
    )
    return marked(db, figure, model)
