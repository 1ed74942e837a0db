"""Reads what a plot draws, and says what is wrong when there is nothing."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa

from legisdb import Database, sql
from legisdb.data import scope
from legisdb.data.people import find
from legisdb.errors import InputError, spelled
from legisdb.models.declaration import TALLIES
from legisdb.models.registry import able_to
from legisdb.plots._dots import DAGGER
from legisdb.plots._figure import Plot
from legisdb.plots._looks import Look, party_looks
from legisdb.plots._text import shortened

Names = str | Sequence[str] | None


def frame(db: Database, query: str, **parameters: Any) -> pd.DataFrame:
    """The rows of a query in `sql/queries/plots/`, given as `file:name`."""
    return db.sql(sql.query(f"plots/{query}"), parameters or None).df()


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def suited(db: Database, plot: str) -> list[str]:
    """The models or evaluations that have what `plot` draws."""
    return frame(db, "shared:suited", plot=plot, tallying=able_to(TALLIES)).name.tolist()


def choose(db: Database, plot: str, name: str | None, needs: str) -> str:
    """`name`, checked. It may be left out when only one would do."""
    names = suited(db, plot)
    if name is None and len(names) == 1:
        return names[0]
    if name is not None and name in names:
        return name
    wrong = "Name one" if name is None else f"{name!r} is not one"
    if not names:
        raise InputError(f"This plot needs {needs}, and the file has none.")
    raise InputError(f"This plot needs {needs}. {wrong} of: {', '.join(names[:30])}.")


def marked(db: Database, figure: Plot, *models: str, evaluations: Iterable[str] = ()) -> Plot:
    """`figure`, with a warning if any of the models or evaluations that it draws is stale."""
    stale = frame(db, "shared:stale", models=list(models), evaluations=list(evaluations)).name
    if len(stale):
        figure.warning = f"Stale: the input of {', '.join(stale)} has changed."
    return figure


def narrowed(rows: pd.DataFrame, model: str, **wanted: object) -> pd.DataFrame:
    """The rows that have each wanted value; None takes any, and `session` may be a list."""
    for column, value in wanted.items():
        if value is None:
            continue
        present = rows[column].dropna().astype(str).unique()
        values = scope.sessions(value, present) if column == "session" else [value]
        kept = [spelled(column, one, present, repr(model)) for one in values]
        rows = rows[rows[column].astype(str).isin(kept)]
    return rows


def members_named(rows: pd.DataFrame, wanted: Names) -> list[str]:
    """The id of each member given by id, or by a name or part of one that only they have."""
    people = pa.Table.from_pandas(rows[["legislator_id", "name"]].astype(object))
    return [rows.legislator_id[find(people, name, "label")].iloc[0] for name in listed(wanted)]


def members_in(db: Database, model: str, session: Names, chamber: str | None) -> pd.DataFrame:
    """The members in these sessions: the latest, if the model moves them and none is named."""
    rows = frame(db, "shared:members", model=model)
    if session is None and rows.session.nunique() > 1:
        session = frame(db, "shared:covered", model=model).session.iloc[-1]
    rows = narrowed(rows, model, session=session, chamber=chamber)
    # A member has a point for each session, and under by_party for each party.
    switched = (
        rows.groupby(["legislator_id", "session"], dropna=False).party.transform("nunique") > 1
    )
    suffix = (" (" + rows.party + ")").where(switched, "")
    suffix += ", " + rows.session if rows.session.nunique() > 1 else ""
    return rows.assign(label=labels_of(rows, suffix))


def model_looks(db: Database, model: str, shown: Iterable[str] = ()) -> dict[str, Look]:
    """A look for each party of the model, and any other `shown`: the same in all its plots."""
    seats = frame(db, "shared:seats", model=model).party.tolist()
    return party_looks([*seats, *(set(shown) - set(seats))])


def labels_of(rows: pd.DataFrame, suffixes: Iterable[str] | None = None) -> list[str]:
    """Each member's name, with a dagger for one who may be from a far wing."""
    ends = [""] * len(rows) if suffixes is None else suffixes
    named = zip(rows.name, ends, rows.is_flagged, strict=True)
    return [shortened(name, 32) + end + DAGGER * bool(flagged) for name, end, flagged in named]


def explain_daggers(figure: Plot, rows: pd.DataFrame, treatment: str = "") -> None:
    if rows.is_flagged.any():
        figure.note(
            f"† {treatment}May not be a moderate: often votes against large majorities, as a far "
            "wing does, which this model mistakes for the centre."
        )


def titled(what: str, model: str, rows: pd.DataFrame) -> str:
    """A title that names the chamber and the session, if `rows` have only one."""
    places = {level: rows[level].dropna().unique() for level in ("chamber", "session")}
    where = [f"{'session ' * (k == 'session')}{v[0]}" for k, v in places.items() if len(v) == 1]
    return f"{what}: {model}" + (f" ({', '.join(where)})" if where else "")
