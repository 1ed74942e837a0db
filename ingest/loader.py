"""The one loader: checks what the readers found, and writes it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from legisdb import sql
from legisdb.ingest import identity, unnumbered
from legisdb.ingest.labelling import label
from legisdb.ingest.merge import KEYS, merge
from legisdb.ingest.part import DERIVED, UNIDENTIFIED, Claim, Part
from legisdb.ingest.problems import Problem
from legisdb.ingest.references import check_references
from legisdb.ingest.rolls import write_others, write_votes
from legisdb.ingest.session import Session


def load(session: Session, parts: Sequence[Part]) -> None:
    """Write `parts`, or raise with every problem in them. The caller holds the transaction."""
    session.problems += [problem for part in parts for problem in part.problems]
    session.record_sources(parts)
    parts = _add_extra_columns(session, label(session, parts))
    released = unnumbered.release(session, parts)
    _write(session, [*parts, released] if released else parts)
    if matched := unnumbered.match(session):
        _write(session, [matched])
    for part in parts:
        session.doubts += part.doubts
        for rollcall, doubt in part.doubts:
            sources = (None, session.source_ids[part])
            session.log("ambiguous", "votes", rollcall, None, (None, doubt), sources)
    session.write_log()
    if session.counts.total():
        _link_texts(session, parts)
        if session.count("tables:unidentified"):
            session.run("tables:drop_unused_unidentified")
        if session.count("tables:size", table="stated_totals"):
            session.counts["added", "tally_differences"] += session.run("tallies")[0][0]


def _write(session: Session, parts: Sequence[Part]) -> None:
    derived = Part("this import", "derived", DERIVED, session.settings)
    session.people = {}
    identity.resolve_people(session, parts, derived)
    identity.resolve_rolls(session, parts)
    renames = [("legislator_id", *pair) for pair in session.people.items()]
    renames += [("rollcall_id", *pair) for pair in session.rolls.items()]
    session.give_rows("renames", ["id_column", "old_id", "new_id"], renames)
    moved = {
        column: session.count("identity:moved", table=table, id=column)
        for column, table in [("legislator_id", "legislators"), ("rollcall_id", "rollcalls")]
    }
    everything = [*parts, *_rosters_of(parts, session), derived]
    for table in KEYS:
        merge(session, table, everything)
    check_references(session, parts)
    if moved["legislator_id"]:
        _rekey(session, "legislator_id")
        session.run("votes:drop_merged_repeats")
    write_votes(session, parts)
    if moved["rollcall_id"]:
        _rekey(session, "rollcall_id")
    if any(moved.values()):
        session.run("votes:drop_repeated_others")
    write_others(session, parts)


def _rekey(session: Session, column: str) -> None:
    for table, columns in sql.tables().items():
        if column in columns and session.count("tables:exists", name=sql.literal(table)):
            session.run("identity:rekey", table=table, id=column)


def _rosters_of(parts: Sequence[Part], session: Session) -> list[Part]:
    """What the rolls say of their members, each thing once, from the latest roll that says it."""
    latest = sorted(((r, p) for p in parts for r in p.rosters), key=lambda pair: pair[0].day)
    rosters: set[Any] = set()
    seats: set[Any] = set()
    found = []
    for (members, legislature, term, chamber, day), part in reversed(latest):
        if (key := (id(members), part.rank, legislature, term, chamber)) in rosters:
            continue
        rosters.add(key)
        found.append(replace(part, claims={}))
        session.source_ids[found[-1]] = session.source_ids[part]
        for member in members:
            if (member.legislator_id, *key[1:]) in seats:
                continue
            seats.add((member.legislator_id, *key[1:]))
            found[-1].add("legislators", weak=True, as_of=day, **member._asdict())
            if chamber and not member.legislator_id.startswith(UNIDENTIFIED):
                seat = {"legislature": legislature, "session": term, "chamber": chamber}
                seat |= {name: v for name, v in member._asdict().items() if name != "name"}
                found[-1].add("service", weak=True, as_of=day, row=None, **seat)
    return found


def _add_extra_columns(session: Session, parts: Sequence[Part]) -> list[Part]:
    """Make room for a user's own columns, and give their values the type that each one has."""
    typed = []
    for part in parts:
        claims = dict(part.claims)
        for (table, column), kind in part.extra_types.items():
            stored = {field.name.lower(): field for field in session.schema(table)}
            if column not in stored:
                session.give("rows", pa.table({"value": pa.array([], kind)}))
                name = "VARCHAR" if pa.types.is_null(kind) else session.run("tables:type")[0][1]
                session.run("tables:widen", table=table, column=sql.identifier(column), type=name)
                stored[column] = session.schema(table).field(column)
            if stored[column].type == kind and stored[column].name == column:
                continue
            try:
                claims[table] = _retyped(claims.get(table, []), column, kind, stored[column])
                for block in part.ballots if table == "votes" else ():
                    block.extras[column].cast(stored[column].type)  # type: ignore[index]
            except pa.ArrowException as error:
                message = f"{table}.{column} holds {stored[column].type} already: {error}."
                session.problems.append(Problem(part.origin, f"{message} Rename the column."))
                session.check()
        claims.pop("votes", None)
        typed.append(replace(part, claims=claims) if part.extra_types else part)
        session.source_ids[typed[-1]] = session.source_ids[part]
    return typed


def _retyped(claims: list[Claim], column: str, kind: pa.DataType, to: pa.Field) -> list[Claim]:
    values = pa.array([claim.values.get(column) for claim in claims], kind).cast(to.type)
    return [
        claim._replace(values=claim.values | {column: None} | {to.name: value})
        for claim, value in zip(claims, values.to_pylist(), strict=True)
    ]


def _link_texts(session: Session, parts: Sequence[Part]) -> None:
    bills = {
        claim.values.get("bill_id")
        for part in parts
        for table in ("rollcalls", "documents")
        for claim in part.claims.get(table, ())
    } - {None}
    if bills and session.count("tables:size", table="documents"):
        session.give_rows("row_keys", ["row_key"], ([bill] for bill in bills))
        session.counts["linked", "rollcalls"] += session.count("link_texts", rank=str(DERIVED))
