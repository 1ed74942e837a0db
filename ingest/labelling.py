"""Applies `--legislature`, `--session` and `--chamber` to a user's tables."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from legisdb import sql
from legisdb.ingest.part import USER, Ballots, Claim, Part
from legisdb.ingest.session import Session

_IDS = ("legislator_id", "bill_id", "doc_id", "rollcall_id")
_LABELLED = {"rollcalls": "rollcall_id", "bills": "bill_id", "service": "legislator_id"}


def label(session: Session, parts: Sequence[Part]) -> list[Part]:
    """`parts`, with the user's rows labelled and their ids prefixed. Publishers' need neither."""
    settings = session.settings
    if not (settings.legislature or settings.session or settings.chamber):
        return list(parts)
    labeller = _Labeller(session, [part for part in parts if part.rank == USER])
    labelled = [labeller.part(part) if part.rank == USER else part for part in parts]
    for old, new in zip(parts, labelled, strict=True):
        session.source_ids[new] = session.source_ids[old]
    return labelled


class _Labeller:
    def __init__(self, session: Session, parts: Sequence[Part]) -> None:
        self.settings = session.settings
        self.prefix = f"{self.settings.legislature}:" if self.settings.legislature else ""
        # An id whose row names its legislature, here or in the database, is left as it is.
        self.exempt: dict[str, set[str | None]] = defaultdict(set)
        named, unnamed = [], 0
        for part in parts:
            for table in _LABELLED:
                for values, *_ in part.claims.get(table, ()):
                    named += [values] if values.get("legislature") else []
                    unnamed += not values.get("legislature")
        if named and not unnamed:
            self.prefix = ""
        if not self.prefix:
            return
        for values in named:
            for column in _IDS:
                self.exempt[column].add(values.get(column))
        legislature = sql.literal(self.settings.legislature or "")
        for column, name in session.run("identity:labelled", legislature=legislature):
            self.exempt[column].add(name)
        for part in parts:
            for values, *_ in part.claims.get("documents", ()):
                if values.get("bill_id") and values["bill_id"] in self.exempt["bill_id"]:
                    self.exempt["doc_id"].add(values["doc_id"])

    def id(self, column: str, name: str | None) -> str | None:
        if name is None or name.startswith(self.prefix) or name in self.exempt[column]:
            return name
        return self.prefix + name

    def claim(self, table: str, claim: Claim) -> Claim:
        values: dict[str, Any] = dict(claim.values)
        for column in values.keys() & _IDS:
            values[column] = self.id(column, values[column])
        for column in ("legislature", "session", "chamber"):
            if column in sql.tables()[table] and not values.get(column):
                values[column] = getattr(self.settings, column)
        return claim._replace(values=values)

    def ballots(self, block: Ballots) -> Ballots:
        return block._replace(
            rollcalls=block.rollcalls.map(lambda name: self.id("rollcall_id", name)),
            members=block.members.map(lambda name: self.id("legislator_id", name)),
        )

    def part(self, part: Part) -> Part:
        claims = {t: [self.claim(t, claim) for claim in rows] for t, rows in part.claims.items()}
        return replace(part, claims=claims, ballots=[self.ballots(b) for b in part.ballots])
