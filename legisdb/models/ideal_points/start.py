"""Starting ideal points, with no randomness."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from legisdb.data.vote_matrix import Record
from legisdb.errors import FitError
from legisdb.kernels import Array
from legisdb.models.ideal_points.parts import find_parts
from legisdb.numeric import matrices
from legisdb.numeric.arrays import places

_VOTES_PER_MEMBER = 120
_SETTLING_ROUNDS = 7
_ENOUGH_VOTES = 20  # to place a member well enough to link two parts
_STRONG_SHARE = 1 / 3  # of a part's members, who link it well enough to fix its place and spread
_LEAST_NOISE = 0.1  # the variance of the gap between a member's rough positions in two parts
_CLEAR = 20.0  # log odds that leave no doubt of a part's direction


def indicator(labels: pa.ChunkedArray) -> tuple[pa.Array, sparse.csr_array]:
    """The sorted distinct labels, and labels by rows with a 1 where the row has that label."""
    names = labels.drop_null().unique().sort()
    label = places(labels, names)
    rows = np.flatnonzero(label >= 0)
    cells = np.ones(len(rows)), (label[rows], rows)
    return names, sparse.csr_array(cells, shape=(len(names), len(labels)))


class Joint(NamedTuple):
    """Where a part was joined to those before it, and where the scale could have turned over.

    `evidence` is roughly the log odds that it did not, along the least certain `direction`.
    """

    part: int
    parent: int  # the earlier part that shares most members with it
    strong: bool
    evidence: float
    direction: Array


class Alignment(NamedTuple):
    """Parts laid on one scale. `parts` has each roll call's; `joints` are in the order made."""

    points: Array
    parts: Array
    joints: list[Joint]

    @property
    def blocs(self) -> Array:
        """Each roll call's bloc, in order. A bloc's parts share many members, and blocs few."""
        blocs = np.zeros(self.parts.max() + 1, int)
        blocs[[j.part for j in self.joints]] = np.cumsum([not j.strong for j in self.joints])
        return blocs[self.parts]

    def beyond(self, joint: Joint) -> Array:
        """A mask of the roll calls that hang on `joint`."""
        parts = {joint.part}
        for later in self.joints:
            if later.parent in parts:
                parts.add(later.part)
        return np.isin(self.parts, list(parts))


def aligned_start(record: Record, dims: int) -> Array:
    """Starting points (members, dims). Only a chamber with much turnover is cut into parts."""
    return align(record, dims, whole_from=0.5).points


def align(
    record: Record, dims: int, leans: Array | None = None, whole_from: float = 0.85
) -> Alignment:
    """Scale each part roughly, then join them, always the one that shares most with those placed.

    One fit of the whole could turn over halfway along a chain of parts, and stay so. `leans`
    (members, dims) is 1 or -1 for a member whose side the user has given, and otherwise 0.
    """
    n = len(record.members)
    if dims >= n:
        raise FitError(f"{n} members cannot show {dims} dimensions. Lower dims.")
    apart, person = record, np.arange(n)
    if (parts := find_parts(record, whole_from)).any():
        apart, _, person = record.split(parts)
    part_of = apart.components
    parts = _group_of_rows(apart.votes, part_of)
    rough = starting_points(apart.votes, part_of, dims)
    if not part_of.any():
        return Alignment(rough, parts, [])

    n_votes = matrices.column_uses(apart.votes, np.ones(len(parts)))
    enough = np.minimum(n_votes, _ENOUGH_VOTES)
    sizes = np.bincount(part_of, enough)
    totals, placed_votes = np.zeros((n, dims)), np.zeros(n)
    turn_of = np.full(len(sizes), -1)
    profiles, joints = _Profiles(apart, person, leans, dims), []
    for turn in range(np.count_nonzero(sizes)):
        links = np.minimum(enough, placed_votes[person])
        shares = np.bincount(part_of, links) / np.maximum(sizes, 1)
        part = np.lexsort((-sizes, -shares, turn_of >= 0))[0]
        inside = part_of == part
        members, points = person[inside], rough[inside]
        shift = np.zeros(dims)
        if turn:
            placed = totals[members] / np.maximum(placed_votes[members], 1)[:, None]
            weights = links[inside] / _ENOUGH_VOTES
            strong = shares[part] >= _STRONG_SHARE and (weights > 0).sum() >= min(3, len(members))
            agreement = _agreement(points, placed, weights)
            if not strong:
                agreement = profiles.agreement(inside, points, agreement)
            left, evidence, right = np.linalg.svd(agreement)
            points = points @ left @ right
            if strong:
                points, shift = _stretched(points, placed, weights)
            overlaps = np.bincount(part_of, np.bincount(members, minlength=n)[person] > 0)
            parent = np.lexsort((turn_of, overlaps, turn_of >= 0))[-1]
            joints.append(Joint(part, parent, strong, evidence[-1], right[-1]))
        profiles.add(inside, points)
        np.add.at(totals, members, (points + shift) * n_votes[inside, None])
        np.add.at(placed_votes, members, n_votes[inside])
        turn_of[part] = turn
    return Alignment(totals / np.maximum(placed_votes, 1)[:, None], parts, joints)


def _centred(points: Array, weights: Array) -> Array:
    return (points - weights @ points / max(weights.sum(), 1e-9)) * np.sqrt(weights)[:, None]


def _squares(values: Array) -> float:
    return float(np.vdot(values, values))


def _agreement(points: Array, placed: Array, weights: Array) -> Array:
    """(dims, dims): how shared members' two positions vary together, in units of log odds."""
    own, other = _centred(points, weights), _centred(placed, weights)
    products = own.T @ other
    unexplained = _squares(other) - _squares(products) * own.shape[1] / (_squares(own) + 1e-9)
    noise = max(unexplained / max(weights.sum() * own.shape[1], 1), _LEAST_NOISE)
    # A single member says little, but more often than not is on the same side in both.
    return 2 * products / noise + (points.T * weights) @ placed / 10


def _stretched(points: Array, placed: Array, weights: Array) -> tuple[Array, Array]:
    """`points` with the spread that the shared members already have, and a shift to their mean."""
    own, other = _centred(points, weights), _centred(placed, weights)
    points = points * np.sqrt((_squares(other) + 1) / (_squares(own) + 1))
    return points, weights @ (placed - points) / weights.sum()


class _Profiles:
    """Where parties, bills and the user's signs lie in the parts placed so far.

    They turn a part that shares too few members with those parts.
    """

    def __init__(self, apart: Record, member: Array, leans: Array | None, dims: int) -> None:
        self._apart = apart
        self._parties = indicator(apart.members["party"])[1]
        self._bills = indicator(apart.rollcalls["bill_id"])[1]
        self._leans = np.zeros((len(member), dims)) if leans is None else leans[member]
        self._placed = np.zeros((len(member), dims))

    def add(self, inside: Array, points: Array) -> None:
        self._placed[inside] = points / len(points)

    def agreement(self, inside: Array, points: Array, by_members: Array) -> Array:
        own = np.zeros_like(self._placed)
        own[inside] = points / len(points)
        both = own, self._placed
        leans, placed_leans = (self._leans.T @ np.sign(x) for x in both)
        by_user = np.tanh(leans).T @ np.tanh(placed_leans)
        mine, theirs = (self._parties @ x for x in both)
        by_party = mine.T @ theirs
        mine, theirs = (self._bills @ matrices.times(self._apart.votes, x) for x in both)
        by_bill = mine.T @ theirs / (self._bills.shape[0] + 1)
        # Two equal parties that are wholly apart give `by_party` a half.
        if np.linalg.norm(by_party) > 0.05:
            return _CLEAR * (20 * (by_party + by_bill) + by_user)
        return by_members + _CLEAR * (by_bill + by_user)


def _group_of_rows(votes: sparse.csr_array, groups: Array) -> Array:
    return groups[votes.indices[np.minimum(votes.indptr[:-1], votes.nnz - 1)]]


def starting_points(votes: sparse.csr_array, groups: Array, dims: int) -> Array:
    """Least-squares factors of a sample of the centred votes, one dimension at a time.

    Each grows from one roll call in each of the `groups` of members, outwards through shared
    members. An eigenvector could instead turn over between sessions that overlap only a little.
    """
    n_members = votes.shape[1]
    cast = np.diff(votes.indptr)
    margin = matrices.row_sums(votes)
    group_of = _group_of_rows(votes, groups)
    divided = np.flatnonzero(abs(margin) < cast)
    stride = max(cast[divided].sum() // (n_members * _VOTES_PER_MEMBER * dims), 1)
    rows = np.union1d(divided[::stride], _best_of_each(cast - abs(margin), group_of))
    residual = votes[rows].astype(np.float64)
    observed = sparse.csr_array(
        (np.ones(residual.nnz), residual.indices, residual.indptr), residual.shape
    )
    row_of = np.repeat(np.arange(len(rows)), cast[rows])
    residual.data -= (margin[rows] / np.maximum(cast[rows], 1))[row_of]
    points = np.zeros((n_members, dims))
    for dim in range(dims):
        squares = np.bincount(row_of, residual.data**2, len(rows))
        x = residual[_best_of_each(squares, group_of[rows])].sum(axis=0)
        x, slope = _grow(x, residual, observed)
        residual.data -= slope[row_of] * x[residual.indices]
        x -= (np.bincount(groups, x) / np.bincount(groups))[groups]
        spread = np.sqrt(np.bincount(groups, x * x) / np.bincount(groups))
        points[:, dim] = np.clip(x / np.maximum(spread, 1e-9)[groups], -3, 3)
    return points


def _best_of_each(score: Array, group: Array) -> Array:
    order = np.lexsort((-score, group))
    return order[np.unique(group[order], return_index=True)[1]]


def _grow(x: Array, residual: sparse.csr_array, observed: sparse.csr_array) -> tuple[Array, Array]:
    by_member, observed_by_member = residual.T, observed.T
    reached, settled = 0, 0
    while settled < _SETTLING_ROUNDS:
        x = x / max(np.sqrt(x @ x / max(np.count_nonzero(x), 1)), 1e-9)
        slope = residual @ x / (observed @ (x * x) + 1)
        x = by_member @ slope / (observed_by_member @ (slope * slope) + 0.1)
        settled = settled + 1 if np.count_nonzero(x) <= reached else 0
        reached = max(reached, int(np.count_nonzero(x)))
    return x, slope
