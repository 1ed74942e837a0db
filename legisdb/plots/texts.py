"""The plot of texts' scores: ranked, in groups, or over the years."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from legisdb import Database
from legisdb.errors import InputError, spelled
from legisdb.plots import _labels
from legisdb.plots._data import Names, choose, frame, listed, marked
from legisdb.plots._dots import all_named, name_rows, named_dots, ranked_dots
from legisdb.plots._figure import Plot, styled
from legisdb.plots._looks import (
    INK,
    NO_PARTY,
    Look,
    by_look,
    handles,
    looks_of,
    party_looks,
    points,
)
from legisdb.plots._text import shortened

_MOST_GROUPS = 75


@styled
def text_scores(
    db: Database,
    model: str | None = None,
    *,
    by: str | None = None,
    label: Names = None,
    names: bool | None = None,
    width: float | None = None,
    height: float | None = None,
) -> Plot:
    """Texts' scores with their 95% intervals; under Naive Bayes, log odds by class.

    `by` groups them: by 'party', by 'year', or by another column of `documents`. All texts are
    named if they fit on a page; `names` overrules that. `label` picks texts out by doc_id.
    """
    model = choose(db, "text_scores", model, "a scaling model")
    texts = _with_facts(db, model, frame(db, "texts:texts", model=model), by)
    rows, axis = texts.dropna(subset="x").sort_values(["x", "id"]), texts.axis.iloc[0]
    if rows.empty:
        raise InputError(f"{model!r} scored no text. See the column note of scaling_scores.")
    rows["label"] = [shortened(name, 60) for name in rows.label]
    chosen = [spelled("scored text", one, rows.id, repr(model)) for one in listed(label)]
    if rows.predicted.isna().all() and rows.party.notna().any():
        rows["group"] = rows.party.fillna(NO_PARTY)
        looks = party_looks(rows.group)
    else:
        looks = looks_of(
            rows.group.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
        )
    title = f"Text scores: {model}"
    title += f" ({len(texts) - len(rows)} without a score)" if len(rows) < len(texts) else ""
    if by is None:
        if all_named(len(rows), names, width, height):
            figure = named_dots(rows, title, axis, looks, width, height, bold=chosen)
        else:
            figure = ranked_dots(rows, title, axis, looks, width, height, chosen=chosen)
    elif by.lower() == "year":
        figure = _over_the_years(rows, title, axis, looks, width, height, chosen)
    else:
        rows["section"] = rows.by.fillna(f"No {by}")
        rows["mean"] = rows.groupby("section").x.transform("mean")
        rows = rows.sort_values(["mean", "section"], kind="stable")
        if all_named(len(rows) + rows.section.nunique(), names, width, height):
            keyed = not rows.group.eq(rows.section).all()
            figure = named_dots(rows, title, axis, looks, width, height, bold=chosen, keyed=keyed)
        else:
            figure = _in_strips(rows, title, axis, looks, width, height, chosen)
    return marked(db, figure, model)


def _with_facts(db: Database, model: str, rows: pd.DataFrame, by: str | None) -> pd.DataFrame:
    """`rows` with `party` and `by`, from the texts' columns or else their speakers and dates."""
    source = frame(db, "texts:source_table", model=model).name.iloc[0]
    facts = frame(db, "texts:text_facts", source=source, model=model).rename(columns=str.lower)
    facts = facts.set_index(facts.doc_id.astype(str))
    facts = facts[~facts.index.duplicated()].convert_dtypes()

    def column(name: str) -> pd.Series:
        given = facts[name].dropna().astype(str) if name in facts else pd.Series(dtype=object)
        return rows.id.map(given).astype(object)

    rows["party"] = column("party").fillna(rows.party.astype(object))
    if by is None:
        return rows
    if by.lower() == "year":
        year = column("year").fillna(column("date")).fillna(rows.year.astype(object))
        rows["by"] = year.astype(str).str.extract(r"(\d{4})")[0].astype(float)
    else:
        rows["by"] = rows.party if by.lower() == "party" else column(by.lower())
    if rows.by.isna().all():
        has = ", ".join(c for c in facts.columns[facts.notna().any()] if c != "doc_id")
        raise InputError(
            f"The texts of {model!r} have no {by}. Import them into documents with a column of "
            f"that name. They have: {has or 'no other column'}."
        )
    return rows


def _over_the_years(
    rows: pd.DataFrame,
    title: str,
    axis: str,
    looks: dict[str, Look],
    width: float | None,
    height: float | None,
    chosen: list[str],
) -> Plot:
    """A line for each party, through its text of each year or the mean of several."""
    figure = Plot(title, width, height, (4.2, 2.7))
    axes = figure.subplots()
    dated = rows.dropna(subset="by").assign(y=lambda r: r.x, x=lambda r: r.by)
    has_means = dated.duplicated(["group", "x"]).any()
    if has_means:  # each party's texts stand side by side within the year
        order = dated.group.map({name: n for n, name in enumerate(looks)})
        dated["x"] += 0.3 * (order - (len(looks) - 1) / 2) / len(looks)
    for texts, look in by_look(dated, "group", looks):
        means = texts.groupby("x", as_index=False).y.mean()
        if has_means:
            axes.plot(texts.x, texts.y, **look.dots(2), alpha=0.25, rasterized=len(dated) > 2000)
        else:
            axes.vlines(texts.x, texts.ci_low, texts.ci_high, look.colour, lw=0.9)
        axes.plot(means.x, means.y, **look.line(), zorder=3)
        points(axes, means, look, 4.5, zorder=3)
    years = sorted(set(dated.by))
    if len(years) <= 6:
        axes.set_xticks(years)
    else:
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:.0f}"))
    has_bars = not has_means and dated.ci_low.notna().any()
    axes.set(xlabel="Year", ylabel=axis + ", with 95% interval" * bool(has_bars))
    axes.grid(axis="y")
    _name(axes, dated, chosen)
    figure.key(*handles(looks, dated.group, lined=True))
    if has_means:
        figure.note("Lines join the yearly means; faint marks are single texts.")
    if len(dated) < len(rows):
        figure.note(f"Texts with no year are left out: {len(rows) - len(dated):,}.")
    return figure


def _in_strips(
    rows: pd.DataFrame,
    title: str,
    axis: str,
    looks: dict[str, Look],
    width: float | None,
    height: float | None,
    chosen: list[str],
) -> Plot:
    """A strip of texts for each group, and its mean."""
    places, groups = pd.factorize(rows.section)
    if len(groups) > _MOST_GROUPS:
        raise InputError(f"{len(groups):,} groups do not fit in one figure; {_MOST_GROUPS} do.")
    body = 0.5 + len(groups) * (0.45 if len(groups) < 10 else 0.2 if len(groups) < 35 else 0.12)
    figure = Plot(title, width, height, (max(body, 2), max(body, 1.5)))
    axes = figure.subplots()
    rows = rows.assign(y=places + (np.arange(len(rows)) * 0.618 % 1 - 0.5) * 0.55)
    is_crowd = len(rows) > 2000
    for texts, look in by_look(rows, "group", looks):
        points(axes, texts, look, 1.5 if is_crowd else 2.8, alpha=0.7, rasterized=is_crowd)
    means, ys = rows.groupby("section", sort=False).x.mean(), np.arange(len(groups))
    axes.vlines(means, ys - 0.4, ys + 0.4, INK, lw=1.3, zorder=3, gid="means")
    sizes = rows.section.value_counts()
    name_rows(figure, axes, {y: f"{name} ({sizes[name]:,})" for y, name in enumerate(groups)}, 1, 7)
    axes.set(xlabel=axis, ylim=(len(groups) - 0.45, -0.55))
    _name(axes, rows, chosen)
    mean = Line2D([], [], color=INK, marker="|", ms=8, mew=1.3, ls="", label="Mean")
    figure.key(*handles(looks, rows.group), mean)
    return figure


def _name(axes: Axes, rows: pd.DataFrame, chosen: list[str]) -> None:
    named = rows[rows.id.isin(chosen)]
    named = named.assign(label=[shortened(name, 30) for name in named.label])
    _labels.label(axes, named, rows.iloc[:: len(rows) // 2000 + 1], required=True)
