"""Plots of forecasts: of a vote's tally, and of how far bills will get."""

from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from legisdb import Database
from legisdb.errors import InputError
from legisdb.models.declaration import TALLIES
from legisdb.models.registry import able_to
from legisdb.plots import _labels
from legisdb.plots._data import Names, choose, frame, listed, marked, model_looks
from legisdb.plots._dots import named_dots
from legisdb.plots._figure import USUAL_WIDTH, Plot, is_narrow, styled
from legisdb.plots._looks import INK, PALE, by_look, handles, looks_of, points
from legisdb.plots._text import shortened

STAGES = {"reported": "Leaves committee", "passed": "Passes its chamber", "enacted": "Becomes law"}
_IN_DOUBT = 6
_MOST_BILLS = 130


def _print_notes(figure: Plot, notes: pd.Series) -> None:
    """Give the forecast's cautions, which a picture would otherwise leave behind."""
    for note in dict.fromkeys(notes.dropna()):
        figure.note(shortened(f"Note: {note.rstrip('.')}.", 420))


@styled
def tally(
    db: Database,
    model: str | None = None,
    text: str | None = None,
    *,
    rollcall: str | None = None,
    width: float | None = None,
    height: float | None = None,
    **draft: Any,
) -> Plot:
    """A forecast's tally, its 90% interval and the yeas needed, over each member's chance of a yea.

    Give a draft's `text`, with the options of `predict_text`, or the id of a `rollcall`.
    """
    needs = f"a model fitted with the method {' or '.join(able_to(TALLIES))}"
    model = choose(db, "tally", model, needs)
    if (rollcall is None) == (text is None and not draft):
        raise InputError("A tally needs either a draft or a roll call's id.")
    if len(bills := listed(draft.get("bill"))) > 1:
        raise InputError("A tally's plot is of one bill. Draw each in turn.")
    if rollcall is None:
        votes = db.predict_text(model, text, **draft)
        totals = db.predict_text_tally(model, text, **draft).df()
        title = draft.get("title") or f"“{shortened(text or '', 70)}”"
        if bills and not draft.get("title"):
            title = ", ".join(frame(db, "forecasts:bills", bills=bills).iloc[0].dropna())
    else:
        wanted = pd.DataFrame({"rollcall_id": [rollcall]})
        ((chamber, title),) = frame(db, "forecasts:rollcall", rollcall=rollcall).itertuples(
            index=False
        )
        votes = db.predict_votes(model, wanted).select("*, NULL::VARCHAR AS chamber")
        totals = db.predict_tally(model, wanted).df().assign(chamber=chamber)
    people = votes.df()[["legislator_id", "p_yea", "chamber"]].dropna(subset="p_yea")
    people = people.merge(frame(db, "forecasts:people", model=model), on="legislator_id")
    totals = totals.dropna(subset="yeas")
    if totals.empty:
        raise InputError("Nobody is known to serve in that chamber that day, so there is no tally.")
    n = len(totals)
    heights, usual = (4.6, 3.1 * n), max(USUAL_WIDTH, 3.5 * n)
    figure = Plot(f"Forecast: {shortened(title, 125)}", width, height, heights, usual)
    if figure.stacks(n):
        panels = figure.subplots(2 * n, 1, height_ratios=[1, 4] * n).reshape(n, 2)
    else:
        panels = figure.subplots(
            2, n, squeeze=False, height_ratios=[1, 4 if is_narrow(width) else 6]
        ).T
    looks = model_looks(db, model, people.party)
    for total, (top, bottom) in zip(totals.itertuples(), panels, strict=True):
        rows = people if n == 1 else people[people.chamber == total.chamber]
        rows = rows.sort_values(["p_yea", "legislator_id"], ascending=[False, True])
        rows = rows.assign(
            x=np.arange(len(rows)) + 1, y=rows.p_yea, label=[shortened(n, 24) for n in rows.name]
        )
        _draw_total(top, total, len(rows))
        for group, look in by_look(rows, "party", looks):
            points(bottom, group, look, 3.6 if len(rows) < 150 else 2.4)
        bottom.set(xlim=top.get_xlim(), ylim=(-0.04, 1.04), ylabel="Chance of a yea, if voting")
        bottom.set_xlabel("Members, from most to least likely")
        bottom.yaxis.set_major_formatter(PercentFormatter(1, 0))
        bottom.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        bottom.grid(axis="y")
        if pd.notna(total.needed):
            bottom.axvline(total.needed, color=INK, lw=0.8, ls="--", zorder=1, gid="needed")
        doubt = (rows.y - 0.5).abs()
        in_doubt = doubt[doubt < 0.2].nsmallest(_IN_DOUBT // (1 + is_narrow(width)))
        _labels.label(bottom, rows.loc[in_doubt.index], rows)
    figure.key(*handles(looks, people.party))
    _print_notes(figure, totals.note)
    return marked(db, figure, model)


def _chance(p: float) -> str:
    if pd.isna(p):
        return "unknown"
    return "over 99%" if p > 0.99 else "under 1%" if p < 0.01 else f"{p:.0%}"


def _draw_total(axes: Axes, total: Any, n_members: int) -> None:
    interval = [total.yeas_low, total.yeas_high]
    axes.plot(interval, [0, 0], color=PALE, lw=7, solid_capstyle="butt")
    axes.plot(total.yeas, 0, "D", color=INK, ms=4.5)
    where = f"{total.chamber[:1].upper()}{total.chamber[1:]}: " if pd.notna(total.chamber) else ""
    axes.set_title(
        f"{where}{total.yeas:.0f}–{total.nays:.0f}, chance of passing {_chance(total.p_pass)}\n"
        f"90% interval {total.yeas_low:.0f} to {total.yeas_high:.0f} yeas"
    )
    reach = n_members
    if pd.notna(total.needed):
        reach = max(n_members, total.needed)
        axes.axvline(total.needed, color=INK, lw=0.8, ls="--", gid="needed")
        side = 1 if total.needed < 0.6 * reach else -1
        axes.annotate(
            f"{total.needed:.0f} needed",
            (total.needed, 1),
            (3 * side, 0),
            xycoords=("data", "axes fraction"),
            textcoords="offset points",
            ha="left" if side > 0 else "right",
            va="top",
            size=7,
        )
    axes.set(xlim=(-0.01 * reach, 1.02 * reach), ylim=(-1, 2.4), yticks=[])
    axes.set_ylabel("Yeas", rotation=0, ha="right", y=0.1)
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.spines.left.set_visible(False)


@styled
def outlook(
    db: Database,
    model: str | None = None,
    *,
    bill: Names = None,
    top: int = 12,
    session: Names = None,
    as_of: str | None = None,
    ends: str | date | None = None,
    width: float | None = None,
    height: float | None = None,
) -> Plot:
    """Chances of each stage: of each `bill`, or of the `top` pending bills likeliest to be law.

    `session`, `as_of` and `ends` are as in `predict_bills`.
    """
    model = choose(db, "outlook", model, "a model from fit_bill_model")
    if len(sessions := listed(session)) > 1:
        raise InputError("An outlook is of one session.")
    options: dict[str, Any] = {
        "bills": listed(bill),
        "session": "".join(sessions),
        "as_of": as_of,
        "ends": ends,
    }
    rows = db.predict_bills(model, **{k: v for k, v in options.items() if v}).df()
    rows = rows.sort_values(["p_enacted", "p_passed", "bill_id"], ascending=[False, False, True])
    if bill:
        for lost in rows[rows.p_reported.isna()].itertuples():
            raise InputError(f"{model!r} has no forecast for {lost.bill_id}: {lost.note}.")
    else:
        rows = rows[rows.p_enacted.between(0, 1, inclusive="neither")].head(max(top, 1))
    if rows.empty:
        raise InputError("No bill is pending on that day. Give an earlier as_of (--as-of).")
    if len(rows) > _MOST_BILLS:
        raise InputError(f"{len(rows):,} bills do not fit in one figure; {_MOST_BILLS} do.")
    rows = rows.merge(frame(db, "forecasts:bills", bills=rows.bill_id.tolist()), "left", "bill_id")
    rows = rows.assign(
        id=rows.bill_id, label="", section=rows.bill_id + (": " + rows.title).fillna("")
    )
    # Of the stages that a bill has reached, only the last is drawn.
    later = [rows.p_passed, rows.p_enacted, pd.Series(0, rows.index)]
    stages = pd.concat(
        rows.assign(group=name, x=rows[f"p_{stage}"].where(following != 1))
        for (stage, name), following in zip(STAGES.items(), later, strict=True)
    )
    when = " at the record's end"
    if as_of:
        when = " when introduced" if as_of == "introduced" else f" on {as_of}"
    title = f"{'Outlook' if bill else 'The pending bills likeliest to become law'}{when}: {model}"
    figure = named_dots(stages, title, "Chance", looks_of(STAGES.values()), width, height)
    for axes in figure.axes:
        axes.set(xlim=(-0.04, 1.04), xticks=[0, 0.25, 0.5, 0.75, 1])
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    cautions = [set(note.split("; ")) for note in rows.note.fillna("")]
    _print_notes(figure, pd.Series(sorted(set.intersection(*cautions) - {""})))
    return marked(db, figure, model)
