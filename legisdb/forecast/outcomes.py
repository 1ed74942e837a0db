"""From weighted precedents to each member's chance of a yea. Training and prediction share this.

A precedent's outcome is a vector whose product with a turned stance is the log odds of a yea.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from scipy import sparse, special

from legisdb.forecast.evidence import Evidence
from legisdb.forecast.members import turned
from legisdb.forecast.similarity import nearest
from legisdb.kernels import Array

# What the regressions predict of a vote, for the trees to split on.
SUMMARY = ("minority", "majority", "gap", "dissent")
SIGNALS = (
    "precedents",
    "constant",
    "sponsor",
    "cosponsor",
    "regression",
    "leaning",
    "leaning_odds",
)


def features(
    evidence: Evidence, guesses: Mapping[str, Array], likeness: Array, summaries: Array
) -> dict[str, Array]:
    """What the trees may ask: the context, each regression's guess and the nearest bills' votes."""
    guesses = {**guesses, "nearest": nearest(likeness) @ summaries}
    named = {
        f"{source} {name}": guess[:, k]
        for source, guess in guesses.items()
        for k, name in enumerate(SUMMARY)
        if source != "leanings"
    }
    return evidence.context | named | {"nearest likeness": likeness.max(axis=1)}


def with_stock(
    weights: sparse.csr_array, outcomes: Array, n_bills: int
) -> tuple[sparse.csr_array, Array]:
    """Add four stock outcomes, together worth one bill, so that few precedents never look sure.

    They are a landslide and a party-line vote, each way.
    """
    stock = np.zeros((2, outcomes.shape[1]))
    stock[0, -1] = stock[1, 0] = stock[1, outcomes.shape[1] // 2] = 3
    joined = sparse.hstack([weights, np.full((weights.shape[0], 4), 0.25 / n_bills)], "csr")
    scale = sparse.diags_array(1 / joined.sum(axis=1))
    return sparse.csr_array(scale @ joined), np.vstack([outcomes, stock, -stock])


def signals(
    weights: sparse.csr_array,
    outcomes: Array,
    regression: Array,
    leanings: Array,
    sides: Array,
    stances: Array,
    backing: Array,
) -> Array:
    """`SIGNALS` by cases by members. A vote's log odds are their weighted sum."""
    mixed = np.empty(backing.shape)
    for side in np.unique(sides):
        own = weights[np.flatnonzero(sides == side)]
        used = np.unique(own.indices)
        mixed[sides == side] = own[:, used] @ special.expit(
            outcomes[used] @ turned(stances, side).T
        )
    mixed = np.clip(mixed, 1e-6, 1 - 1e-6)
    linear = turned(regression, sides) @ stances.T
    return np.array(
        [
            special.logit(mixed),
            np.ones(mixed.shape),
            backing == 2,
            backing == 1,
            3 * (linear - mixed),
            5 * leanings,
            leanings / (mixed * (1 - mixed) + 0.03),
        ]
    )
