"""Who holds a seat in a chamber on a day, and how many of them a question needs."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from legisdb.data import scope
from legisdb.data.people import find
from legisdb.kernels import Array
from legisdb.numeric.arrays import numbered
from legisdb.storage import catalog
from legisdb.storage.job import Job


@dataclass(frozen=True)
class Seating:
    """Who votes: `seats` is cases by `members` (legislator_id, party), non-zero where they do.

    `needs` has a row for each case, if asked for. The macro `with_rule` explains its columns.
    """

    members: pa.Table
    seats: sparse.csr_array
    needs: pa.Table | None = None

    def of(self, case: int) -> Array:
        """The members who vote on one case."""
        return self.seats.indices[self.seats.indptr[case] : self.seats.indptr[case + 1]]

    def take(self, cases: Array) -> Seating:
        """These cases, by index or mask, and only the members who vote on them."""
        rows = np.arange(self.seats.shape[0])[cases]
        seats = self.seats[rows]
        seated = np.unique(seats.indices)
        needs = None if self.needs is None else self.needs.take(rows)
        return Seating(self.members.take(seated), seats[:, seated], needs)

    def digest(self) -> str:
        needs = [] if self.needs is None else [self.needs]
        return catalog.digest(self.members, self.seats.indptr, self.seats.indices, *needs)

    @property
    def case_of(self) -> Array:
        """The case of each stored cell of `seats`."""
        return np.repeat(np.arange(self.seats.shape[0]), np.diff(self.seats.indptr))


def serving(job: Job, cases: pa.Table) -> Seating:
    """Everyone who holds a seat at each row's legislature, session, chamber and date."""
    job.register("legisdb_occasions", numbered(cases.select([*scope.LEVELS, "date"])))
    members = job.table("seats:serving", **scope.shared_by(cases))
    lists = members["places"].combine_chunks()
    case = lists.flatten().to_numpy()
    cells = np.ones(len(case), np.int8), case, lists.offsets.to_numpy()
    seats = sparse.csc_array(cells, shape=(len(cases), len(members))).tocsr()
    return Seating(members.select(["legislator_id", "party"]), seats)


def with_needs(job: Job, cases: pa.Table) -> Seating:
    """As `serving`, with the rule of passage that applies to each row's question."""
    seating = serving(job, cases)
    asked = cases.select(
        [*scope.LEVELS, "date", "rollcall_id", "question", "requires", "is_passage"]
    )
    asked = asked.append_column("n_serving", [np.diff(seating.seats.indptr)])
    job.register("legisdb_occasions", numbered(asked))
    return replace(seating, needs=job.table("seats:needs"))


def yeas_needed(need: Mapping[str, Any], n_voting: int) -> int | None:
    """The yeas that carry a question of `Seating.needs`, or None if its rule is not understood."""
    least, top, bottom = need["least_yeas"], need["share_top"], need["share_bottom"]
    # A half must be exceeded, and any other share reached.
    return (
        None
        if least is None
        else max(least, math.ceil((top * n_voting + (2 * top == bottom)) / bottom))
    )


def members_named(
    job: Job, within: Mapping[str, Any], named: Sequence[tuple[str, str]]
) -> list[tuple[str, str | None]]:
    """The id and party for each (option, id or name). A name is sought in the session alone."""
    people = job.table("seats:people", **{k: within[k] for k in ("legislature", "session", "date")})
    parties = {person["legislator_id"]: person["party"] for person in people.to_pylist()}
    sitting = people.filter(people["serves"]) if pc.any(people["serves"]).as_py() else people
    found = []
    for option, who in named:
        if who not in parties:
            who = sitting["legislator_id"].filter(find(sitting, who, option))[0].as_py()
        found.append((who, parties[who]))
    return found
