"""A draft put to a vote as it stands, which the leaders did not choose.

Past votes show the leaders' choices, so the draft is forecast as if its own side had the majority,
and two things that the leaders see to are taken back: that it is likely to be uncontested, and that
its own side is united if it is not.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
from scipy import special

from legisdb.kernels import Array
from legisdb.models.votes.forecast import blend
from legisdb.models.votes.forecast.evidence import Evidence
from legisdb.models.votes.forecast.members import FittedMembers, flattened, turned
from legisdb.models.votes.forecast.precedents import Outlook, Precedents

_SPONSOR, _COSPONSORS = 4.5, 4.5  # the log odds that each adds for its own side, at most
_DIVIDED = 0.3  # the gap between the sides' support
_CLOSED, _OPEN = 0.15, 0.35  # the minority's share of the divided votes
_CONTESTS = 60
_UNFORESEEN = 0.03  # the weight of a contest when no precedent was one
_ROUTINE, _LEAST_RATIO = 7.8, 0.0005


def gatekeeping(passage: Precedents, chamber: str | None) -> float:
    """From 0, where the minority's bills come to a vote as the majority's do, to 1."""
    minority, majority = passage.shares[: len(passage.rows)].T
    divided = (abs(majority - minority) > _DIVIDED) & (passage.past.column("chamber") == chamber)
    share = (divided & (minority > majority)).sum() / (divided.sum() + 1)
    return float(np.clip((_OPEN - share) / (_OPEN - _CLOSED), 0, 1))


def is_uncontested(shares: Array) -> Array:
    """Whether most of each side is for it."""
    return shares[:, :2].min(axis=1) > 0.5


def breadth(content: Array) -> Array:
    """From (side, breadth) by the words. What is all on one side is not broad."""
    return np.clip(np.minimum(content[:, 1], 1 - abs(content[:, 0])), 0.02, 0.9)


def contests(pools: Sequence[Precedents]) -> tuple[Array, Array]:
    """A spread of contested votes of every kind.

    Returns (their outcomes, turned so that the keener side is positive, the other side's support).
    """
    shares, outcomes = np.vstack([p.shares for p in pools]), np.vstack([p.outcomes for p in pools])
    rows = np.flatnonzero(~is_uncontested(shares))
    rows = rows[np.argsort(shares[rows].max(axis=1), kind="stable")]
    rows = rows[((np.arange(_CONTESTS) + 0.5) * len(rows) / _CONTESTS).astype(np.int64)]
    keener = np.where(shares[rows, 1] >= shares[rows, 0], 1.0, -1.0)
    return turned(outcomes[rows], keener), shares[rows].min(axis=1)


def p_positive(known: Evidence, from_words: Array, fitted: FittedMembers) -> Array:
    """The chance that each draft is the positive end's, given the log odds from its words."""
    case, people = flattened(known.facts["backers"])
    wing, leads = fitted.wings(people), people["is_sponsor"].to_numpy()

    def lean(rows: Array, doubt: int) -> Array:
        total, n = (np.bincount(case[rows], values, len(known)) for values in (wing[rows], None))
        return total / np.maximum(n + doubt, 1)

    backing = _SPONSOR * lean(leads, 0) + _COSPONSORS * lean(~leads, 1)
    return special.expit(np.clip(from_words, -4, 4) + backing)


def as_it_stands(
    passage: Precedents,
    known: Evidence,
    in_majority: Array,
    members: pa.Table,
    stances: Array,
    contested: tuple[Array, Array],
    broader: Array,
) -> list[Outlook]:
    """For drafts of the side in `known.side`. `in_majority` says whether that is in power.

    `broader` is the log odds of each one's breadth, less those of the usual breadth. A precedent's
    weight is multiplied by r to the power of the other side's support for it. r is near 1 only if
    both the precedents and the breadth say that the draft is routine.
    """
    base = passage.base_predictions(known)
    # Members' departures on like votes were from the real majority's proposals.
    base = replace(base, leanings=base.leanings * in_majority[:, None])
    personal = passage.terms(base, members)[blend.PERSONAL].sum(axis=0)
    found = []
    for case, side in enumerate(known.side):
        own = base.weights[[case]]
        minority, majority = passage.shares[own.indices].T
        broad = is_uncontested(passage.shares[own.indices])
        routine = blend.logit(np.minimum(own.data @ broad, 0.995)) + 2 * broader[case]
        r = np.clip(np.exp(routine - _ROUTINE), _LEAST_RATIO, 1)
        # A contest goes like the draft's own contested precedents, or as often like any other.
        weights = own.data * np.where(broad, 1, 0.5) * (majority > minority - _DIVIDED)
        of_any_kind = weights[~broad].sum() + _UNFORESEEN * (1 - r)
        weights = np.append(weights, np.full(_CONTESTS, of_any_kind / _CONTESTS))
        weights *= r ** np.append(minority, contested[1])
        weights /= weights.sum()
        outcomes = turned(np.vstack([passage.outcomes[own.indices], contested[0]]), side)
        odds = blend.logit(weights @ blend.support(outcomes, stances)) + personal[case]
        absence = np.append(passage.absence[own.indices], np.ones(_CONTESTS))
        found.append(Outlook(weights, outcomes, absence, special.expit(odds)))
    return found


def mixture(outlooks: Sequence[Outlook], shares: Sequence[float]) -> Outlook:
    parts = [(outlook, share) for outlook, share in zip(outlooks, shares, strict=True) if share]
    return Outlook(
        np.concatenate([share * outlook.weights for outlook, share in parts]),
        np.vstack([outlook.outcomes for outlook, _ in parts]),
        np.concatenate([outlook.absence for outlook, _ in parts]),
        np.sum([share * outlook.chance for outlook, share in parts], axis=0),
        sum(share * outlook.whip for outlook, share in parts),
    )
