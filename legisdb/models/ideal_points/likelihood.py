"""How votes depend on members and roll calls: all that the solver knows of a model.

Every model here has log odds that are linear in a roll call's parameters,

    eta = rollcall . features(member),

so one kernel serves them all. The plain model's features are (ideal point, 1). `ordered`,
`unfolding` and `issues` override what differs.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import scipy
from scipy import sparse

from legisdb.kernels import Array
from legisdb.models.ideal_points.posterior import (
    Prior,
    Side,
    Terms,
    VoteLayout,
    log_odds,
    vote_terms,
)


class Goodness(NamedTuple):
    """How well each member's, or each roll call's, votes are fitted."""

    n_correct: Array
    log_likelihood: Array


class Likelihood:
    """P(yea) = logistic(b . x + a). `votes` is roll calls by members; `layout` is the kernels'."""

    def __init__(self, layout: VoteLayout) -> None:
        self.layout = layout
        self.votes = layout.votes

    @property
    def voters(self) -> float:
        """On an average roll call."""
        return self.votes.nnz / self.votes.shape[0]

    def of(self, votes: sparse.csr_array) -> Likelihood:
        """The same model, for other votes."""
        return Likelihood(VoteLayout(votes))

    def for_errors(self) -> Likelihood:
        """The model whose information gives the errors of the ideal points."""
        return self

    def shape_errors(self, members: Side, rollcalls: Side) -> Array:
        """A factor of the errors that the model's information misses: (members * dims, any)."""
        return np.zeros((members.points.size, 0))

    def features(self, members: Side) -> Side:
        """A row for each column of `layout`."""
        return members

    def jacobian(self, members: Side) -> sparse.csr_array | None:
        """The free features' derivatives in the ideal points, both flattened; None if the same."""
        return None

    def first_rollcalls(self, dims: int) -> Side:
        return Side.rollcalls(np.zeros((self.votes.shape[0], dims + 1)))

    def first_points(self, rollcalls: Side, prior: Prior) -> Array:
        """Where members start, if the roll calls are known."""
        return prior.mean + np.zeros((self.votes.shape[1], len(prior.precision)))

    def prior(self, plain: Prior, rollcalls: Side, last: Prior | None) -> Prior:
        """The roll calls' prior, given that of their discriminations and difficulties.

        `last` is the prior under which `rollcalls` were last updated, if it is known.
        """
        return plain

    def rollcall_terms(self, rollcalls: Side, features: Side, skew: bool = False) -> Terms:
        return vote_terms(self.layout.by_rollcall, rollcalls, features, skew)

    def member_terms(self, members: Side, rollcalls: Side, skew: bool = False) -> Terms:
        return vote_terms(self.layout.by_member, members, rollcalls, skew)

    def goodness(self, members: Side, rollcalls: Side) -> tuple[Goodness, Goodness]:
        """By member, and by roll call."""
        rows = self.member_terms(members, rollcalls)
        columns = self.rollcall_terms(rollcalls, self.features(members))
        return (
            Goodness(rows.correct, rows.log_likelihood),
            Goodness(columns.correct, columns.log_likelihood),
        )

    def columns(self, rollcalls: Side, matrix: Array, shift: Array) -> dict[str, Array]:
        """What this model adds to `rollcall_params`, for the scale `x @ matrix + shift`."""
        return {}

    def simulate(self, members: Side, rollcalls: Side, rng: np.random.Generator) -> Array:
        """A new value for each of `votes`."""
        odds = log_odds(self.votes, self.features(members).mean, rollcalls.mean)
        return 2 * (rng.random(len(odds), np.float32) < scipy.special.expit(odds)).view(np.int8) - 1
