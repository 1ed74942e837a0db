"""Plots that list members: their ideal points, their moves between parties and their issues."""

import numpy as np
import pandas as pd

from legisdb import Database
from legisdb.errors import InputError, spelled
from legisdb.plots._data import (
    Names,
    choose,
    explain_daggers,
    frame,
    labels_of,
    listed,
    marked,
    members_in,
    members_named,
    model_looks,
    narrowed,
    titled,
)
from legisdb.plots._dots import all_named, named_dots, ranked_dots
from legisdb.plots._figure import Plot, styled
from legisdb.plots._looks import GREY, by_look

_SHIFTS, _ISSUES_A_MEMBER = 20, 12


@styled
def ideal_points(
    db: Database,
    model: str | None = None,
    *,
    dim: int = 1,
    session: Names = None,
    chamber: str | None = None,
    label: Names = None,
    names: bool | None = None,
    width: float | None = None,
    height: float | None = None,
) -> Plot:
    """Ideal points with their 95% intervals, by party.

    All members are named if they fit on a page; `names` overrules that. `label` picks members out.
    """
    model = choose(db, "ideal_points", model, "a model with ideal points")
    rows = narrowed(members_in(db, model, session, chamber), model, dim=dim)
    rows = rows.assign(
        id=rows.index,
        group=rows.party,
        x=rows.estimate,
        section=np.where(rows.is_flagged, "Not ranked", ""),
    ).sort_values(["is_flagged", "x", "id"])
    chosen = set(rows.id[rows.legislator_id.isin(members_named(rows, label))])
    axis = "Ideal point" + (f" on dimension {dim}" if dim != 1 else "")
    plot = (rows, titled("Ideal points", model, rows), axis, model_looks(db, model), width, height)
    if all_named(len(rows), names, width, height):
        figure = named_dots(*plot, bold=chosen)
    else:
        figure = ranked_dots(*plot, chosen=chosen)
    explain_daggers(figure, rows, "Not ranked. ")
    return marked(db, figure, model)


@styled
def switchers(
    db: Database,
    model: str | None = None,
    *,
    dim: int = 1,
    chamber: str | None = None,
    label: Names = None,
    top: int = 20,
    width: float | None = None,
    height: float | None = None,
) -> Plot:
    """Members who changed party, before and after: those in `label`, or the `top` biggest moves.

    Under a dynamic model, these are the last estimate in one party and the first in the next.
    """
    needs = "a model in which a member changed party (by_party := true, or --by-party)"
    model = choose(db, "switchers", model, needs)
    everyone = narrowed(frame(db, "shared:members", model=model), model, dim=dim, chamber=chamber)
    order = {s: n for n, s in enumerate(frame(db, "shared:covered", model=model).session)}
    everyone = everyone.assign(when=everyone.session.map(order), x=everyone.estimate)
    rows = everyone.sort_values(["legislator_id", "when", "turn"])
    before = rows.groupby("legislator_id").shift()
    is_switch = before.party.notna() & (before.party != rows.party)
    before = before[is_switch].assign(legislator_id=rows.legislator_id)
    after = rows[is_switch]
    if after.empty:
        raise InputError(f"Nobody in that chamber changed party in {model!r}.")
    moves = (after.x - before.x).sort_values(key=abs, ascending=False, kind="stable")
    wanted = members_named(everyone, label)
    for stayed in sorted(set(wanted) - set(after.legislator_id)):
        name = everyone.name[everyone.legislator_id == stayed].iloc[0]
        raise InputError(f"{name} did not change party in {model!r}.")
    kept = moves[after.legislator_id.isin(wanted)] if wanted else moves.head(max(top, 1))
    when = (", " + after.session).fillna("")
    flagged = after.assign(is_flagged=after.is_flagged | before.is_flagged.astype(bool))
    names = pd.Series(labels_of(flagged), after.index) + "\n" + before.party + " to " + after.party
    largest = kept.abs().groupby(after.legislator_id).transform("max")  # keeps a member's together
    shown = largest.reindex(after.index).dropna().sort_values(ascending=False, kind="stable").index
    rows = pd.concat(
        side.loc[shown].assign(id=shown, label=names + when, group=side.party, nudge=nudge)
        for side, nudge in ((before, -0.16), (after, 0.16))
    ).reset_index(drop=True)
    looks = model_looks(db, model)
    count = f", the {len(kept)} biggest of {len(moves)}" * (not wanted and len(kept) < len(moves))
    title = f"Changes of party{count}: {model}"
    figure = named_dots(rows, title, "Ideal point", looks, width, height, arrows=True)
    # A party's place drifts under a dynamic model, so only a pooled one has a median to draw.
    if everyone.session.nunique() < 2:
        sizeable = everyone[everyone.groupby("party").x.transform("size") > 4]
        for party, look in by_look(sizeable[sizeable.party.isin(rows.party)], "party", looks):
            for axes in figure.axes:
                median = axes.axvline(party.x.median(), **look.line(0.7), zorder=1)
            median.set_label(f"{look.label} median")
            figure.key(median)
    explain_daggers(figure, rows)
    return marked(db, figure, model)


@styled
def issue_shifts(
    db: Database,
    model: str | None = None,
    *,
    issue: Names = None,
    label: Names = None,
    top: int | None = None,
    width: float | None = None,
    height: float | None = None,
) -> Plot:
    """How far members stand from their ideal points on issues, with 95% intervals.

    The `top` clearest shifts, of all issues or on each `issue`; or those of the members in `label`.
    """
    model = choose(db, "issue_shifts", model, "a model fitted with issues (--issues subject)")
    everyone = frame(db, "shared:members", model=model)
    rows = frame(db, "members:shifts", model=model).merge(
        everyone[["legislator_id", "party", "name", "is_flagged"]]
    )
    if issue:
        issues = [spelled("issue", one, sorted(rows.issue), repr(model)) for one in listed(issue)]
        rows = rows[rows.issue.isin(issues)]
    rows = rows.assign(id=rows.index, group=rows.party, member=labels_of(rows))
    if label:
        rows = rows[rows.legislator_id.isin(members_named(everyone, label))]
        if rows.empty:
            raise InputError("Those members cast no vote on that issue.")
    if label and not issue:
        rows = rows.assign(section=rows.member + " (" + rows.party + ")", label=rows.issue)
        rows = rows.groupby("section").head(top or _ISSUES_A_MEMBER)
    else:
        rows = rows.assign(section=rows.issue, label=rows.member)
        rows = (rows.groupby("issue") if issue else rows).head(
            len(rows) if label else top or _SHIFTS
        )
    rows = rows.assign(place=pd.factorize(rows.section)[0]).sort_values(["place", "x"])
    title, axis = titled("Shifts by issue", model, everyone), "Shift from own ideal point"
    figure = named_dots(rows, title, axis, model_looks(db, model), width, height)
    for axes in figure.axes:
        axes.axvline(0, color=GREY, lw=0.7, zorder=1)
    explain_daggers(figure, rows)
    return marked(db, figure, model)
