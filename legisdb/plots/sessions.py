"""Plots of a chamber's parties, median and pivots, from session to session."""

from fractions import Fraction

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from legisdb import Database
from legisdb.errors import InputError
from legisdb.plots._data import (
    Names,
    choose,
    frame,
    marked,
    model_looks,
    narrowed,
    titled,
)
from legisdb.plots._dots import named_dots
from legisdb.plots._figure import USUAL_WIDTH, Plot, styled
from legisdb.plots._looks import GREY, INK, Look, by_look, handles, points
from legisdb.plots._text import shortened
from legisdb.plots._timeline import on_timeline

_MARKED_SESSIONS = 16  # with more, a line has bands for its intervals, and fewer markers


def _draw_series(axes: Axes, rows: pd.DataFrame, look: Look) -> None:
    """A line through `rows` (x, y, ci_low, ci_high), broken at the sessions that they lack."""
    whole = rows.set_index("x", drop=False).reindex(range(rows.x.min(), rows.x.max() + 1))
    axes.plot(whole.index, whole.y, **look.line())
    if len(whole) > _MARKED_SESSIONS:
        axes.fill_between(
            whole.index, whole.ci_low, whole.ci_high, color=look.colour, alpha=0.25, lw=0
        )
    else:
        axes.vlines(rows.x, rows.ci_low, rows.ci_high, look.colour, lw=0.9)
    points(axes, rows, look, 3.5, markevery=-(-len(rows) // _MARKED_SESSIONS))


def _note_intervals(figure: Plot, rows: pd.DataFrame) -> None:
    if rows.ci_low.notna().any():
        shape = "Bands" if rows.session.nunique() > _MARKED_SESSIONS else "Bars"
        figure.note(f"{shape} are 95% intervals, from the model's draws.")


@styled
def polarisation(
    db: Database,
    model: str | None = None,
    *,
    dim: int = 1,
    chamber: str | None = None,
    width: float | None = None,
    height: float | None = None,
) -> Plot:
    """Each party's median and middle half by session, and the gap between the largest two.

    Medians and gaps have 95% intervals if the model has draws.
    """
    model = choose(db, "polarisation", model, "ideal points with parties, over several sessions")
    rows = narrowed(frame(db, "sessions:parties", model=model), model, dim=dim, chamber=chamber)
    gaps = narrowed(frame(db, "sessions:gaps", model=model), model, dim=dim, chamber=chamber)
    chambers = list(rows.groupby("chamber", dropna=False))
    usual = max(USUAL_WIDTH, 3.5 * len(chambers))
    figure = Plot(titled("Polarisation", model, rows), width, height, (4.8, 3.5), usual)
    panels = figure.subplots(
        2, len(chambers), sharex="col", sharey="row", squeeze=False, height_ratios=[2, 1]
    )
    looks = model_looks(db, model, rows.party)
    has_halves = rows.party.nunique() <= 4  # more would hide one another
    for (name, seated), (top, bottom) in zip(chambers, panels.T, strict=True):
        seated = on_timeline(db, model, seated, bottom)
        for party, look in by_look(seated, "party", looks):
            if has_halves:
                half = party.set_index("x").reindex(range(seated.x.max() + 1))
                top.fill_between(
                    half.index, half.low, half.high, color=look.colour, alpha=0.12, lw=0
                )
            _draw_series(top, party, look)
        gap = gaps.merge(seated[["session", "chamber", "x"]].drop_duplicates()).sort_values("x")
        if len(gap):
            _draw_series(bottom, gap, Look("Gap", INK))
        top.set_title(name if len(chambers) > 1 else "")
        bottom.margins(y=0.2)
        for axes in (top, bottom):
            axes.grid(axis="y")
    pairs = {frozenset(pair) for pair in zip(gaps.negative_party, gaps.positive_party, strict=True)}
    between = " and ".join(sorted(*pairs)) if len(pairs) == 1 else "the two largest"
    panels[0, 0].set_ylabel("Party median")
    panels[1, 0].set_ylabel(f"Gap between {between if len(between) < 20 else 'the two largest'}")
    figure.align_ylabels()
    figure.key(*handles(looks, rows.party, lined=True))
    if has_halves:
        band = Line2D(
            [], [], color=INK, alpha=0.12, lw=6, solid_capstyle="butt", label="Middle half"
        )
        figure.key(band)
    _note_intervals(figure, rows)
    return marked(db, figure, model)


def _share(share: float | str) -> Fraction:
    try:
        fraction = Fraction(share).limit_denominator(1000)
    except (ValueError, ZeroDivisionError, OverflowError):
        fraction = Fraction(0)
    if not 0.5 <= fraction <= 1:
        raise InputError(f"share is from 1/2 to 1, such as 3/5 or 0.6, not {share!r}.")
    return fraction


@styled
def pivots(
    db: Database,
    model: str | None = None,
    *,
    share: float | str = "1/2",
    session: Names = None,
    chamber: str | None = None,
    width: float | None = None,
    height: float | None = None,
) -> Plot:
    """The chamber's median with its 95% interval, and the pivots if a `share` over half is needed.

    One session is drawn beside its parties' medians, with the likeliest member at each pivot.
    """
    model = choose(db, "pivots", model, "ideal points with draws (draws := 1000, or --draws 1000)")
    needed = _share(share)
    looks = {"median": Look("Median", INK, "D")}
    if needed > 0.5:
        looks["from_positive"] = Look(f"Lower {needed} pivot", GREY, "<", False, (4, 1.5))
        looks["from_negative"] = Look(f"Upper {needed} pivot", GREY, ">", False, (1, 1.2))
    rows = frame(db, "sessions:pivots", model=model, share=float(needed))
    rows = narrowed(rows[rows.quantity.isin(looks)], model, session=session, chamber=chamber)
    title = titled("Median and pivots" if needed > 0.5 else "Median", model, rows)
    if rows.session.nunique() < 2:
        figure = _one_session(db, model, rows, looks, float(needed), title, width, height)
        return marked(db, figure, model)
    if rows.session.nunique() > _MARKED_SESSIONS:  # dashes tell these few lines apart
        looks = {quantity: look._replace(marker="") for quantity, look in looks.items()}
    chambers = list(rows.groupby("chamber", dropna=False))
    figure = Plot(title, width, height, (4, 2.4 * len(chambers)))
    for (name, seated), axes in zip(
        chambers, figure.panels(len(chambers), sharey=True), strict=True
    ):
        for line, look in by_look(on_timeline(db, model, seated, axes), "quantity", looks):
            _draw_series(axes, line, look)
        axes.set(title=name if len(chambers) > 1 else "", ylabel="Ideal point")
        axes.grid(axis="y")
    figure.key(*handles(looks, rows.quantity, lined=True))
    _note_intervals(figure, rows)
    _note_flagged(figure, frame(db, "shared:members", model=model))
    return marked(db, figure, model)


def _note_flagged(figure: Plot, members: pd.DataFrame) -> None:
    if n_flagged := members.legislator_id[members.is_flagged].nunique():
        figure.note(
            f"The model may mistake {n_flagged} of the members for moderates, which would move "
            "these: see the caveats in legislator_scores."
        )


def _one_session(
    db: Database,
    model: str,
    rows: pd.DataFrame,
    looks: dict[str, Look],
    share: float,
    title: str,
    width: float | None,
    height: float | None,
) -> Plot:
    members = frame(db, "shared:members", model=model).drop_duplicates("legislator_id")
    places = rows[["session", "chamber"]].drop_duplicates().astype(object)
    likeliest = frame(db, "sessions:likeliest", model=model, share=share).astype(
        dict.fromkeys(places, object)
    )
    likeliest = likeliest.merge(members[["legislator_id", "name", "is_flagged"]])
    rows = rows.astype(dict.fromkeys(places, object)).merge(likeliest)
    # One whom the model may mistake for a moderate is not named as the chamber's middle.
    names = [
        looks[row.quantity].label
        + f"\n{shortened(row.name, 18)}, {row.chance:.0%}" * (not row.is_flagged)
        for row in rows.itertuples()
    ]
    rows = rows.assign(label=names, group=rows.quantity)
    parties = (
        frame(db, "sessions:parties", model=model)
        .astype(dict.fromkeys(places, object))
        .merge(places)
    )
    parties = parties[parties.dim == 1]
    looks = looks | model_looks(db, model, parties.party)
    parties = parties.assign(label=parties.party + " median", group=parties.party)
    both = pd.concat([rows, parties] if len(parties) else [rows], ignore_index=True)
    both = both.assign(id=both.index, x=both.y, section=both.chamber if len(places) > 1 else "")
    both = both.sort_values(["section", "x"])
    figure = named_dots(both, title, "Ideal point", looks, width, height, keyed=False)
    if not rows.is_flagged.all():
        figure.note("Names are of the member likeliest to stand there, with that chance.")
    _note_flagged(figure, members)
    return figure
