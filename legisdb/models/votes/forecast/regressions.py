"""Kernel ridge regressions of how a vote goes, whose predictions are features for the trees."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from legisdb.kernels import Array
from legisdb.models.votes.forecast.evidence import Evidence, likeness, nearest
from legisdb.models.votes.inner import rows_by_bill
from legisdb.numeric.matrices import inverse_factor

# What a regression predicts: each side's support, the gap, and the log of the share against.
SUMMARY = ("minority", "majority", "gap", "dissent")
PENALTIES = {"wording": 0.5, "joint": 0.6, "leanings": 2.5}
_MEMORY_DAYS = 7.0


def kernels(cases: Evidence, past: Evidence, cosines: Mapping[str, Array]) -> dict[str, Array]:
    """For each regression, cases by precedents. `cosines` compares them field by field."""
    wording = likeness(cosines)
    dtype = wording.dtype
    context, same_session = _context_likeness(cases, past, dtype), cases.same("session", past)
    joint = wording + context * (0.2 + 0.5 * wording) + 0.3 * cosines["question"]
    # A member's amendments fare alike, as a member's bills do not.
    offered = cases.column("is_motion") & cases.facts["sponsor"].is_valid().to_numpy()
    joint[cases.same("sponsor", past) & offered[:, None]] += 0.3
    joint[~same_session] *= 0.7
    day, past_day = (side.context["day"].astype(dtype) for side in (cases, past))
    if np.ptp(past_day):
        recency = np.exp(abs(np.subtract.outer(day, past_day)) / -_MEMORY_DAYS)
        joint += recency * (2 * wording + 0.2 * context)
    leanings = (joint + 1) * cases.same("chamber", past)
    leanings[~same_session] *= 0.5
    return {"wording": wording + 1, "joint": joint + 1, "leanings": leanings}


def _context_likeness(cases: Evidence, past: Evidence, dtype: np.dtype) -> Array:
    """A Gaussian kernel on the standardised facts."""
    new, old = (np.column_stack([side.context[n] for n in past.context]) for side in (cases, past))
    # Beyond the range of training, a fact counts as at its edge.
    new, spread = np.clip(new, old.min(axis=0), old.max(axis=0)), old.std(axis=0)
    varies = spread > 1e-6
    unit = np.where(varies, spread, np.inf) * np.sqrt(max(varies.sum(), 1))
    new, old = (((side - old.mean(axis=0)) / unit).astype(dtype) for side in (new, old))
    return np.exp(new @ old.T - np.add.outer((new**2).sum(axis=1), (old**2).sum(axis=1)) / 2)


def regress(kernel: Array, targets: Array, bills: Array, penalty: float) -> tuple[Array, Array]:
    """Returns (each row's prediction without its bill, the weights for the kernel's columns).

    With A the inverse of (kernel + penalty), the rows b of one bill have held-out residuals
    inverse(A[b, b]) (A targets)[b] (Rasmussen and Williams 2006, 5.4.2).
    """
    root = inverse_factor(kernel + penalty * np.eye(len(kernel), dtype=kernel.dtype))
    weights, held_out = root.T @ (root @ targets), np.empty_like(targets)
    for rows in rows_by_bill(bills):
        own = root.T[rows]
        held_out[rows] = targets[rows] - np.linalg.solve(own @ own.mT, weights[rows])
    return held_out, weights


def as_features(
    predictions: Mapping[str, Array], alike: Array, summaries: Array
) -> dict[str, Array]:
    """Each part of the summary by each regression, and among the precedents worded most alike."""
    sources = {name: predictions[name] for name in ("wording", "joint")}
    sources["nearest"] = nearest(alike) @ summaries
    return {
        f"{source} {name}": values[:, k]
        for source, values in sources.items()
        for k, name in enumerate(SUMMARY)
    } | {"nearest likeness": alike.max(axis=1)}
