"""One pool of past roll calls, on passage or on motions, and the forecasts that it gives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse, special

from legisdb.kernels import Array
from legisdb.models.votes.forecast import blend, regressions
from legisdb.models.votes.forecast.evidence import Evidence, likeness, nearest
from legisdb.models.votes.forecast.forest import Forest
from legisdb.models.votes.forecast.members import FittedMembers, turned
from legisdb.models.votes.forecast.wording import Field
from legisdb.models.votes.parameters import parameter
from legisdb.numeric.arrays import places
from legisdb.storage.catalog import Stored

CONTEXT = "context: "  # starts the name of such a quantity in forecast_values
NARROW = 0.04  # a close vote's margin, as a share of the members
_SELDOM = 0.05  # if fewer precedents lack a sponsor, lacking one has no learned meaning


@dataclass(frozen=True)
class Outlook:
    """How the vote on one case may go: like one of `outcomes`, with these weights.

    `absence` goes with the outcomes, and `chance` with the members: that of supporting the case.
    `whip` is the chance that the majority's leaders turn a narrow defeat into a win.
    """

    weights: Array
    outcomes: Array
    absence: Array
    chance: Array
    whip: float = 0.0


def with_stock(outcomes: Array, absence: Array, summaries: Array) -> tuple[Array, Array, Array]:
    """Adds a landslide and a party-line vote, each way, so that few precedents never look sure."""
    stock = np.zeros((2, outcomes.shape[1]))
    stock[0, -1] = stock[1, 0] = stock[1, outcomes.shape[1] // 2] = 3
    shares = np.array([[0.95, 0.95], [0.05, 0.95]])
    return (
        np.vstack([outcomes, stock, -stock]),
        np.append(absence, np.ones(4)),
        np.vstack([summaries[:, :2], shares, 1 - shares]),
    )


def stocked(weights: sparse.csr_array, n_bills: int) -> sparse.csr_array:
    """With weights for the outcomes that `with_stock` adds, which together are worth one bill."""
    joined = sparse.hstack([weights, np.full((weights.shape[0], 4), 0.25 / n_bills)], "csr")
    return sparse.csr_array(joined / joined.sum(axis=1)[:, None])


def standardised(features: Mapping[str, Array], centre: Array, spread: Array) -> Array:
    values = np.column_stack([features[name] for name in sorted(features)])
    return np.clip((values - centre) / spread, -3, 3)


def runs(rows: pa.Table, column: str) -> dict[str, pa.Table]:
    """The rows for each value of `column`, which are stored together."""
    found = pc.run_end_encode(rows[column].combine_chunks())
    ends = [0, *found.run_ends.to_pylist()]
    return {name: rows[ends[k] : ends[k + 1]] for k, name in enumerate(found.values.to_pylist())}


class Precedents:
    """`stored` gives this pool's rows. `outcomes`, `absence` and `shares` are `with_stock`."""

    def __init__(self, stored: Stored, fields: Mapping[str, Field], members: FittedMembers) -> None:
        self.rows, self._members = stored("forecast_precedents"), members
        self._numbers, ids = stored("model_parameters"), self.rows["rollcall_id"]
        self._values = values = {
            name: rows["value"].to_numpy().astype(float).reshape(-1, len(ids)).T
            for name, rows in runs(stored("forecast_values"), "quantity").items()
        }
        counts, words = stored("forecast_counts"), {}
        counts_in = runs(counts, "field")
        for name, field in fields.items():
            cells = counts_in.get(name, counts[:0])
            where = places(cells["rollcall_id"], ids), places(cells["term"], field.terms)
            found = sparse.csr_array((cells["count"].to_numpy(), where), (len(ids), len(field.idf)))
            words[name] = field.vectors(found).astype(np.float64)
        context = {n.removeprefix(CONTEXT): v[:, 0] for n, v in values.items() if CONTEXT in n}
        self.past = Evidence(self.rows, words, context, values["side"][:, 0])
        self.outcomes, self.absence, self.shares = with_stock(
            values["outcome"], self.rows["absence"].to_numpy(), values["summary"]
        )
        self._forest = Forest.load(stored, ids)

    def cosines(self, known: Evidence) -> dict[str, Array]:
        """For each field, cases by precedents."""
        return {n: (self.past.words[n] @ own.T).T.toarray() for n, own in known.words.items()}

    def _complete(self, known: Evidence, cosines: Mapping[str, Array]) -> Evidence:
        """With what is not known taken from the precedents worded most alike."""
        past, context = self.past, dict(known.context)
        context["day"] = np.nan_to_num(context["day"], nan=past.context["day"].max())
        seldom = past.context["sponsor known"].mean() > 1 - _SELDOM
        unknown = (context["sponsor known"] == 0) & (known.is_draft | seldom)
        for name in (name for name in context if name.startswith("sponsor ")):
            context[name] = np.where(unknown, np.nan, context[name])
        # Only precedents under the same rules count, unless there are none.
        alike = known.same("chamber", past)
        for name in ("requires", "is_amendment"):
            alike &= ~(abs(np.subtract.outer(context[name], past.context[name])) > 1e-6)
        weights = nearest(likeness(cosines)) * (alike | ~alike.any(axis=1, keepdims=True))
        weights /= weights.sum(axis=1, keepdims=True)
        for name, values in context.items():
            # Rounded as when stored, so that a new case meets a threshold just as a precedent did.
            filled = np.where(np.isnan(values), weights @ past.context[name], values)
            context[name] = filled.astype(np.float32).astype(float)
        question = known.words["question"]
        borrowed = (weights * (question.sum(axis=1) == 0)[:, None]) @ past.words["question"]
        words = known.words | {"question": question + sparse.csr_array(borrowed)}
        return replace(known, words=words, context=context)

    def base_predictions(self, known: Evidence) -> blend.BasePredictions:
        values, cosines = self._values, self.cosines(known)
        known = self._complete(known, cosines)
        cosines["question"] = known.words["question"].toarray() @ self.past.words["question"].T
        kernels = regressions.kernels(known, self.past, cosines)
        predictions = {
            name: kernel @ values[f"weight in {name}"] for name, kernel in kernels.items()
        }
        for name in ("wording", "joint"):
            predictions[name] += parameter(self._numbers, "mean")[: predictions[name].shape[1]]
        features = regressions.as_features(predictions, likeness(cosines), values["summary"])
        features |= known.context
        weights = self._forest.weights(self._forest.descend(features))
        centre, spread, slopes = (
            parameter(self._numbers, name) for name in ("centre", "spread", "slopes")
        )
        trend = standardised(features, centre, spread) @ slopes.reshape(len(centre), -1)
        base = blend.BasePredictions(
            known,
            stocked(weights, len(self.rows["bill"].unique())),
            trend - weights @ values["trend"],
            predictions["joint"][:, len(regressions.SUMMARY) :],
            predictions["leanings"],
        )
        return base.after_earlier_votes(self.shares, self._members)

    def terms(self, base: blend.BasePredictions, members: pa.Table) -> Array:
        """Signals by cases by members, each times its weight in the log odds."""
        first, later = (parameter(self._numbers, name) for name in ("blend", "later blend"))
        weights = np.where(blend.has_earlier(base.known), later[:, None], first[:, None])
        return weights[:, :, None] * base.signals(self.outcomes, self._members, members)

    def outlooks(self, known: Evidence, members: pa.Table) -> list[Outlook]:
        """For cases that have come to a vote."""
        base = self.base_predictions(known)
        chances = special.expit(self.terms(base, members).sum(axis=0))
        whip = parameter(self._numbers, "whip")[0]
        found = []
        for case, chance in enumerate(chances):
            own = base.weights[[case]]
            outcomes = turned(self.outcomes[own.indices], known.side[case])
            found.append(Outlook(own.data, outcomes, self.absence[own.indices], chance, whip))
        return found
