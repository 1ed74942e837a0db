"""Cuts a record into parts in which nearly the same members vote: chambers, sessions, benches."""

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from legisdb.data import scope
from legisdb.data.vote_matrix import Record
from legisdb.kernels import Array

_FEWEST_ROLLCALLS, _FEWEST_MEMBERS = 20, 6  # to be worth cutting
_SEPARATE = 0.5  # absences at random leave the second singular value well below this


def find_parts(record: Record, whole_from: float) -> Array:
    """Each roll call's part, from 0.

    Chambers are always apart. One whose members cast less than the share `whole_from` of the votes
    that they could have is cut by session, and then by who votes, since labels may be missing.
    """
    ranks = {
        level: pc.rank(record.rollcalls[level], tiebreaker="dense").to_numpy()
        for level in scope.LEVELS
    }
    chambers = ranks["legislature"] * (ranks["chamber"].max() + 1) + ranks["chamber"]
    waiting = [np.flatnonzero(chambers == chamber) for chamber in np.unique(chambers)[::-1]]
    parts = np.zeros(len(chambers), np.int32)
    n_parts = 0
    while waiting:
        rows = waiting.pop()
        voters = _voters(record.votes, rows)
        whole = len(rows) == len(parts)
        voted = (record.n_cast if whole else np.bincount(voters, minlength=len(record.members))) > 0
        labels = np.zeros(len(rows))
        if len(voters) < whole_from * len(rows) * voted.sum():
            labels = ranks["session"][rows]
            if (labels == labels[0]).all():
                labels = _halves(record.votes[rows][:, voted])
        if (labels == labels[0]).all():
            parts[rows] = n_parts
            n_parts += 1
        else:
            waiting += [rows[labels == label] for label in np.unique(labels)[::-1]]
    return parts


def _voters(votes: sparse.csr_array, rows: Array) -> Array:
    """The member of each vote on these roll calls, which are in order and mostly adjacent."""
    if rows[-1] - rows[0] < len(rows):
        return votes.indices[votes.indptr[rows[0]] : votes.indptr[rows[-1] + 1]]
    breaks = np.flatnonzero(np.diff(rows) > 1)
    firsts, lasts = rows[np.append(0, breaks + 1)], rows[np.append(breaks, -1)]
    runs = map(slice, votes.indptr[firsts].tolist(), votes.indptr[lasts + 1].tolist())
    return np.concatenate([votes.indices[run] for run in runs])


def _halves(votes: sparse.csr_array) -> Array:
    """Each roll call's side of a spectral cut of attendance (Dhillon 2001); one side if none."""
    n_rollcalls, n_members = votes.shape
    if n_rollcalls < _FEWEST_ROLLCALLS or n_members < _FEWEST_MEMBERS:
        return np.zeros(n_rollcalls, bool)
    voters = np.diff(votes.indptr)
    weights = np.repeat(voters, voters) * np.bincount(votes.indices)[votes.indices].astype(float)
    attendance = sparse.csr_array((weights**-0.5, votes.indices, votes.indptr), votes.shape)
    start = np.random.default_rng(0).random(min(votes.shape))
    vectors, values, _ = sparse.linalg.svds(attendance, 2, tol=1e-3, v0=start)
    # One direction in their span only counts voters. The other, across it, tells who they are.
    counting = vectors.T @ np.sqrt(voters)
    return (vectors @ [counting[1], -counting[0]] > 0) & (values.min() > _SEPARATE)
