"""Reads the votes in a scope as a sparse matrix, in an order that depends on the data alone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from legisdb import catalog, scope, sql
from legisdb.arrays import numbered
from legisdb.errors import InputError
from legisdb.job import Job
from legisdb.kernels import Array, layout

_DENSE = 0.7  # a matrix this full has no gaps worth skipping


@dataclass(frozen=True)
class Record:
    """`votes` is roll calls by members: 1 yea, -1 nay, and nothing for the rest.

    `rollcalls` has the table's columns but `result`; `members` has legislator_id, name and party.
    """

    rollcalls: pa.Table
    members: pa.Table
    votes: sparse.csr_array

    def take(self, rollcalls: Array) -> Record:
        """These roll calls, by index or mask, and every member."""
        rows = np.arange(len(self.rollcalls))[rollcalls]
        return Record(self.rollcalls.take(rows), self.members, self.votes[rows])

    def voters(self, min_votes: int = 1) -> tuple[Record, Array]:
        """The members with `min_votes`, and their former indices.

        Those who served together are put side by side, which gives the kernels long runs.
        """
        votes = self.votes
        cast, first, last = layout.column_extents(votes.indptr, votes.indices, votes.shape[1]).T
        kept = np.flatnonzero(cast >= max(min_votes, 1))
        if cast[kept].sum() < _DENSE * len(kept) * votes.shape[0]:
            kept = kept[np.lexsort((last[kept] // 128, first[kept] // 128))]
        if not np.array_equal(kept, np.arange(len(cast))):
            votes = votes.tocsc()[:, kept].tocsr()
        return Record(self.rollcalls, self.members.take(kept), votes), kept

    def tallies(self) -> tuple[Array, Array]:
        """The yeas and the nays on each roll call."""
        cast, margin = (
            np.diff(self.votes.indptr),
            layout.margins(self.votes.indptr, self.votes.data),
        )
        return (cast + margin) // 2, (cast - margin) // 2

    def components(self) -> Array:
        """For each member, the number of their group; groups share no roll call."""
        votes = self.votes
        roots = layout.components(votes.indptr, votes.indices, votes.shape[1])
        return np.unique(roots, return_inverse=True)[1]

    def fingerprint(self, *columns: str) -> str:
        """A digest of the votes, the members' parties, and these columns of the roll calls."""
        return catalog.digest(
            self.rollcalls.select(["rollcall_id", *columns]),
            self.members.select(["legislator_id", "party"]),
            self.votes.indptr.astype(np.int64),
            self.votes.indices.astype(np.uint16 if len(self.members) < 1 << 16 else np.int32),
            self.votes.data,
        )

    def facts(self) -> dict[str, Any]:
        """The columns of `models` that describe this record."""
        return scope.shared_by(self.rollcalls) | {
            "n_legislators": len(self.members),
            "n_rollcalls": len(self.rollcalls),
            "n_votes": self.votes.nnz,
        }


def read_record(job: Job, options: Mapping[str, Any], need_votes: bool = True) -> Record:
    """The votes that `options` names, from the file or from the relation given as `votes`."""
    within = scope.resolve(job, options)
    source, listed = "votes", "rollcalls"
    if "votes" in job.given:
        source, listed = "legisdb_votes", "legisdb_voted"
        _check_given(job, options["votes"])
    rollcalls = job.table("record:rollcalls", {"rollcalls": listed}, **within)
    job.register("legisdb_rollcalls", numbered(rollcalls.select(["rollcall_id"])))
    # Listing the voters takes a second scan, which is needed only if some are not in legislators.
    for roster in ("legislators", source):
        members = job.table("record:members", {"roster": roster}, **within)
        job.register("legisdb_members", numbered(members.select(["legislator_id"])))
        cells = job.table("record:cells", {"votes": source})
        if not cells["member"].null_count:
            break
    member, rollcall, position = (column.to_numpy() for column in cells.columns)
    del cells
    cells, present = layout.bucket(rollcall, member, position, (len(rollcalls), len(members)))
    votes = sparse.csr_array(cells, shape=(len(rollcalls), present.sum()))
    if need_votes and not votes.nnz:
        name = options.get("votes") or "The file"
        raise InputError(f"{name} has no yea or nay{scope.phrase(within)}. Import votes first.")
    record = Record(rollcalls, members.filter(present), votes)
    _refuse_repeats(record, options.get("votes") or "votes")
    return record


def _check_given(job: Job, name: str) -> None:
    job.cursor.execute(sql.query("record:given"))
    if wrong := job.rows("record:unknown_positions"):
        raise InputError(
            f"{name} has a row with a NULL id or an unknown position, such as {wrong[0]}. "
            "Positions are yea, nay, present and absent; map others with CASE."
        )


def _refuse_repeats(record: Record, name: str) -> None:
    votes = record.votes
    if not votes.has_canonical_format:
        rows = np.repeat(np.arange(votes.shape[0]), np.diff(votes.indptr))
        at = np.flatnonzero((np.diff(rows) == 0) & (np.diff(votes.indices) == 0))[0]
        raise InputError(
            f"{name} has more than one vote by {record.members[0][votes.indices[at]]} on "
            f"{record.rollcalls[0][rows[at]]}. Keep one row for each member and roll call."
        )
