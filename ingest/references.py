"""Checks that every id refers to a row, and makes stubs where no table of them was supplied."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from legisdb import sql
from legisdb.errors import suggest
from legisdb.ingest.part import USER, Part
from legisdb.ingest.problems import Problem, shown
from legisdb.ingest.session import Session
from legisdb.ingest.tabular import MAX_PROBLEMS

PARENTS = {
    "legislator_id": "legislators",
    "bill_id": "bills",
    "doc_id": "documents",
    "rollcall_id": "rollcalls",
}


def _references(part: Part, column: str) -> Iterator[str | None]:
    for table, claims in part.claims.items():
        if table != PARENTS[column] and column in sql.tables()[table]:
            yield from (claim.values.get(column) for claim in claims)
    for block in part.ballots:
        if column in sql.tables()["votes"]:
            yield from (block.members if column == "legislator_id" else block.rollcalls).values


def _row_of(part: Part, column: str, name: str) -> int | None:
    for claims in part.claims.values():
        for claim in claims:
            if claim.values.get(column) == name:
                return claim.row
    for block in part.ballots:
        ids = block.members if column == "legislator_id" else block.rollcalls
        if block.rows is not None and len(found := ids.where(name.__eq__)):
            return int(block.rows[found[0]])
    return None


def check_references(session: Session, parts: Sequence[Part]) -> None:
    """Run once the parent tables are written. Only a user's own table makes an id unknown."""
    supplied = set().union(*(part.supplies for part in parts))
    for column, parent in PARENTS.items():
        renames = {"legislator_id": session.people, "rollcall_id": session.rolls}.get(column, {})
        used: dict[str | None, None] = {}
        for part in parts:
            used.update(dict.fromkeys(_references(part, column)))
        if not any(used):
            continue
        known = {name for (name,) in session.run("tables:ids", table=parent, id=column)}
        unknown = {n: new for n in used if n and (new := renames.get(n, n)) not in known}
        if not unknown:
            continue
        for part in parts:
            if part.rank == USER and parent in supplied:
                _report(session, part, column, unknown, known)
        stubs = list(dict.fromkeys(unknown.values()))
        columns = {column: pa.array(stubs, pa.string())}
        own = {name for part in parts if part.rank == USER for name in _references(part, column)}
        for label in {"legislature", "session", "chamber"}.intersection(sql.tables()[parent]):
            value = getattr(session.settings, label)
            columns[label] = pa.array([value if n in own else None for n in stubs], pa.string())
        session.append(parent, pa.table(columns))
        session.counts["stubs", parent] += len(stubs)


def _report(
    session: Session, part: Part, column: str, unknown: dict[str, str], known: set[str]
) -> None:
    names = [name for name in dict.fromkeys(_references(part, column)) if name and name in unknown]
    for number, name in enumerate(names[:MAX_PROBLEMS]):
        hint = suggest(name, known) if number < 3 and len(known) < 5000 else ""
        message = (
            f"{column} {shown(name)} is not in {PARENTS[column]}. Add it there, or correct it."
        )
        session.problems.append(Problem(part.origin, message + hint, _row_of(part, column, name)))
