"""The votes in a scope as a sparse matrix, in an order that depends on the data alone."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from legisdb.data import scope
from legisdb.data.vote_index import VoteIndex
from legisdb.kernels import Array, layout
from legisdb.numeric import matrices
from legisdb.parallel import threads
from legisdb.storage import catalog

_VOTES_A_THREAD = 500_000
_DENSE = 0.7  # a matrix this full has no gaps worth skipping


@dataclass(frozen=True)
class Record:
    """`votes` is roll calls by members: 1 yea, -1 nay, and nothing for the rest.

    Only a record read with its abstentions has an explicit 0 for each.
    `rollcalls` has the table's columns but `result`; `members` has legislator_id, name and party.
    """

    rollcalls: pa.Table
    members: pa.Table
    votes: sparse.csr_array

    def take(self, rollcalls: Array) -> Record:
        """These roll calls, by index or mask, and every member."""
        rows = np.arange(len(self.rollcalls))[rollcalls]
        if np.array_equal(rows, np.arange(len(self.rollcalls))):
            return self
        return Record(self.rollcalls.take(rows), self.members, self.votes[rows])

    def without_abstentions(self) -> Record:
        if self.votes.data.all():
            return self
        votes = self.votes.copy()
        votes.eliminate_zeros()
        return Record(self.rollcalls, self.members, votes)

    @cached_property
    def _extents(self) -> Array:
        """For each member: their number of votes, their first roll call and their last."""
        extents = np.zeros((self.votes.shape[1], 3), np.int32)
        layout.column_extents(matrices.arrays(self.votes), extents)
        return extents

    @property
    def n_cast(self) -> Array:
        """How many votes each member has."""
        return self._extents[:, 0]

    def voters(self, min_votes: int = 1) -> tuple[Record, Array]:
        """The members with `min_votes`, and their former indices.

        Those who served together are put side by side, which gives the kernels long runs.
        """
        votes = self.votes
        cast, first, last = self._extents.T
        kept = np.flatnonzero(cast >= max(min_votes, 1))
        if cast[kept].sum() < _DENSE * len(kept) * votes.shape[0]:
            kept = kept[np.lexsort((last[kept] // 128, first[kept] // 128))]
        if np.array_equal(kept, np.arange(len(cast))):
            return self, kept
        votes = VoteIndex.of_matrix(votes).matrix(np.arange(votes.shape[0]), kept, True)[0]
        return Record(self.rollcalls, self.members.take(kept), votes), kept

    def split(self, parts: Array) -> tuple[Record, Array, Array]:
        """A column for each member in each part that they vote in.

        `parts` numbers each roll call's part from 0. Returns (the new record, each column's part,
        each column's former index).
        """
        ends, members, signs = matrices.arrays(self.votes)
        n = len(self.members)
        used = np.zeros((parts.max() + 1) * n, bool)
        firsts = parts.astype(np.int64) * n
        threads.in_ranges(layout.mark_pairs, len(parts), ends, members, firsts, used)
        columns = np.cumsum(used, dtype=np.int32) - 1
        indices = np.empty_like(members)
        threads.in_ranges(
            layout.renumber_pairs, len(parts), ends, members, firsts, columns, indices
        )
        part, member = np.divmod(np.flatnonzero(used), n)
        votes = sparse.csr_array((signs, indices, ends), (len(parts), len(member)))
        return Record(self.rollcalls, self.members.take(member), votes), part, member

    def tallies(self) -> tuple[Array, Array]:
        """The yeas and the nays on each roll call."""
        return self._tallies

    @cached_property
    def _tallies(self) -> tuple[Array, Array]:
        cast = np.diff(self.votes.indptr).astype(np.int64)
        if not self.votes.data.all():
            cast = matrices.row_sums(abs(self.votes))
        margin = matrices.row_sums(self.votes)
        return (cast + margin) // 2, (cast - margin) // 2

    @cached_property
    def components(self) -> Array:
        """For each member, the number of their group; groups share no roll call."""
        n, voters = len(self.members), np.diff(self.votes.indptr)
        # Mostly, every roll call has so many voters that it must share one with the fullest.
        if len(voters) and voters.min() + voters.max() > n and self.n_cast.all():
            return np.zeros(n, np.int32)
        return layout.components(matrices.arrays(self.votes), n)

    def fingerprint(self, *columns: str) -> str:
        """A digest of the votes, the members' parties, and these columns of the roll calls."""
        ends, members, signs = matrices.arrays(self.votes)
        named = (
            self.rollcalls.select(["rollcall_id", *columns]),
            self.members.select(["legislator_id", "party"]),
        )
        with threads.at_most(1 + len(members) // _VOTES_A_THREAD):
            return catalog.digest(*named, ends, signs, *np.array_split(members, 4))

    def facts(self) -> dict[str, Any]:
        """The columns of `models` that describe this record."""
        return scope.shared_by(self.rollcalls) | {
            "n_legislators": len(self.members),
            "n_rollcalls": len(self.rollcalls),
            "n_votes": self.votes.nnz,
        }
