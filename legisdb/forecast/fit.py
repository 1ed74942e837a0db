"""Fits a forecast: ideal points, each precedent's outcome, regressions, trees, then their blend.

Each stage after the regressions learns from predictions made without the roll call's own bill.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import linalg, optimize, sparse, special

from legisdb import threads
from legisdb.catalog import Fit
from legisdb.forecast import evidence, outcomes, precedents, similarity
from legisdb.forecast.attendance import attendance
from legisdb.forecast.forest import plant
from legisdb.forecast.members import Members, places, position, turned, with_majority
from legisdb.forecast.regress import choose_basis, regress
from legisdb.forecast.topics import topics_of
from legisdb.forecast.wording import Field, left_out
from legisdb.ideal.posterior import Ballots, Prior, Side, update
from legisdb.ideal.record import Record
from legisdb.ideal.solve import Settings
from legisdb.kernels import Array
from legisdb.voting.parameters import parameter_rows
from legisdb.voting.positions import fit_positions, scale_fit
from legisdb.voting.regression import ROLLCALL_SD
from legisdb.voting.ridge import gram

_PENALTY = {"joint": 0.75, "leanings": 2.0}  # and 0.5 for a single field
_SLOPE_SD, _LEVEL_SD = 3.0, 4.0  # the prior of an outcome
_PATTERNS = 48  # of leanings
_BLUR = 0.01
_BANDS, _PANEL = 6, 120
_BLEND_ROLLCALLS, _BLEND_VOTES = 1000, 120_000


@dataclass(frozen=True)
class Lessons:
    """What a fit learns from. `record` has every vote; `facts` has the roll calls to predict."""

    record: Record
    facts: pa.Table
    bills: Array
    fields: dict[str, tuple[Field, sparse.csr_array]]
    context: dict[str, Array]
    options: Mapping[str, Any]
    anchors: pa.Table | None


def fit(lessons: Lessons) -> Fit:
    record, facts, bills, options = lessons.record, lessons.facts, lessons.bills, lessons.options
    targets = places(facts["rollcall_id"], record.rollcalls["rollcall_id"])
    result, absence = _scale(lessons, targets)
    members, votes = Members(result.tables.__getitem__), record.votes[targets]
    stances, sides = members.stances(record.members)[0], members.sides(facts["majority"])
    found = _outcomes(votes, stances)
    errors = _errors(votes, found, stances) * ("leanings" not in left_out(options))
    found = turned(found, sides).astype(np.float32)
    bands, summaries, linear = _describe(found, votes, stances, sides)

    fields = {name: field for name, (field, _) in lessons.fields.items()}
    counts = {name: field.weightiest(raw) for name, (field, raw) in lessons.fields.items()}
    words = {name: fields[name].vectors(counts[name]).astype(np.float32) for name in fields}
    chambers = np.unique(evidence.labels(facts["chamber"]))
    known = evidence.gather(facts, words, lessons.context, members, chambers, options)
    for values in known.context.values():
        missing = np.isnan(values)
        values[missing] = 0 if missing.all() else np.median(values[~missing])

    basis = choose_basis(len(facts))
    among = None if len(basis) == len(facts) else basis
    grams = threads.each(lambda vectors: gram(vectors, among), words.values())
    cosines = dict(zip(words, grams, strict=True))
    centre = np.append(summaries.mean(axis=0), linear.mean(axis=0)).astype(np.float32)
    centred, size = np.hstack([summaries, linear]).astype(np.float32) - centre, summaries.shape[1]

    def learn(named: tuple[str, Array]) -> tuple[str, Array, Array]:
        name, kernel = named
        wanted = {"joint": centred, "leanings": errors}.get(name, centred[:, :size])
        guess, weights = regress(kernel, basis, wanted, bills, _PENALTY.get(name, 0.5))
        return name, guess + (0 if name == "leanings" else centre[: guess.shape[1]]), weights

    learned = threads.each(learn, similarity.kernels(known, known.take(basis), cosines))
    guesses, weights = ({row[0]: row[part] for row in learned} for part in (1, 2))
    recent = np.sort(np.argsort(evidence.days(facts["date"]), kind="stable")[-_BLEND_ROLLCALLS:])
    patterns = _patterns(guesses["leanings"][recent])
    weights["leanings"] = weights["leanings"] @ patterns

    likeness = similarity.wording_likeness(cosines) * (bills[:, None] != bills[basis])
    summaries = summaries.astype(np.float32)
    features = outcomes.features(known, guesses, likeness, summaries[basis])
    # Among identical inputs, a guess made without one bill is a mirror of that bill's outcome,
    # which the trees would learn to read. A little noise hides it.
    rng, blur = np.random.default_rng(options["seed"]), _BLUR + 1 / (bills.max() + 1)
    for name in sorted(features.keys() - known.context.keys()):
        features[name] = features[name] + rng.normal(0, blur, len(facts))
    forest, shares = plant(features, bands, bills, recent, options["seed"])
    signals = outcomes.signals(
        *outcomes.with_stock(shares, found, bills.max() + 1),
        guesses["joint"][recent, size:],
        guesses["leanings"][recent] @ patterns @ patterns.T,
        sides[recent],
        stances,
        evidence.backing(facts.take(recent), record.members, options),
    )
    blend = dict(zip(outcomes.SIGNALS, _blend(signals, votes[recent]), strict=True))

    ids, tallies = facts["rollcall_id"], record.take(targets).tallies()
    values = {"outcome": found, "summary": summaries} | known.context
    result.tables |= forest.tables(ids)
    result.tables |= precedents.wording_tables(
        ids, fields, counts, topics_of(fields, words, options["seed"])
    )
    result.tables |= precedents.tables(facts, tallies, absence, basis, values, weights)
    result.tables["forecast_leanings"] = precedents.leaning_rows(record.members, patterns)
    result.tables["model_parameters"] = parameter_rows(centre=centre, **blend)
    result.facts["n_terms"] = len(result.tables["forecast_terms"])
    return result


def _scale(lessons: Lessons, targets: Array) -> tuple[Fit, Array]:
    """The members' tables, from every vote, and each target's absence."""
    record, options, ballots = lessons.record, lessons.options, Ballots(lessons.record.votes)
    settings = Settings(rollcall_sd=options["rollcall_sd"] or ROLLCALL_SD, tolerance=1e-3)
    scale = fit_positions(record, ballots, options, lessons.anchors, settings)
    result, (rates, absence) = scale_fit(record, ballots, scale), attendance(record, targets)
    members = record.members.select(["legislator_id", "party"])
    result.tables["forecast_members"] = members.append_column("attendance", [rates])
    return result, absence


def _outcomes(votes: sparse.csr_array, stances: Array) -> Array:
    """Each roll call's logistic regression of its votes on the stances."""
    size, layout = stances.shape[1], Ballots(votes).by_rollcall
    prior = Prior(0.0, np.diag([_SLOPE_SD**-2] * (size - 1) + [_LEVEL_SD**-2]))
    found, members = Side.rollcalls(np.zeros((votes.shape[0], size))), Side.members(stances[:, :-1])
    for _ in range(15):
        update(layout, found, members, prior)
    return found.mean


def _errors(votes: sparse.csr_array, found: Array, stances: Array) -> Array:
    """Roll calls by members: each vote less the chance that the outcome gave it, or else 0."""
    cast = votes.toarray()
    return (((cast > 0) - special.expit(found @ stances.T)) * (cast != 0)).astype(np.float32)


def _describe(
    found: Array, votes: sparse.csr_array, stances: Array, sides: Array
) -> tuple[Array, Array, Array]:
    """Outcomes as the support of a panel of typical voters, so that any two can be compared.

    Returns the support in bands from the minority's end to the majority's, `outcomes.SUMMARY`,
    and the support's linear regression on the stances.
    """
    cells = np.linspace(0, votes.nnz - 1, 20 * _PANEL).astype(np.int64)
    case = np.searchsorted(votes.indptr, cells, side="right") - 1
    voters = turned(stances[votes.indices[cells]], sides[case])
    panel = voters[np.argsort(position(voters), kind="stable")[10::20]]
    support, leads = special.expit(found @ panel.T), with_majority(panel)
    minority, majority = (
        support[:, side if side.any() else ~side].mean(axis=1) for side in (~leads, leads)
    )
    dissent = np.log(1.005 - support.mean(axis=1)) / 4
    return (
        support.reshape(len(found), _BANDS, -1).mean(axis=2),
        np.column_stack([minority, majority, abs(majority - minority), dissent]),
        support @ np.linalg.pinv(panel, rcond=1e-3).T,
    )


def _patterns(leanings: Array) -> Array:
    """Members by patterns: the directions in which predicted leanings vary most."""
    vectors = linalg.eigh((leanings.T @ leanings).astype(float), driver="evd")[1]
    return vectors[:, ::-1][:, :_PATTERNS].astype(np.float32)


def _blend(signals: Array, votes: sparse.csr_array) -> Array:
    """The signals' weights that make the votes likeliest, shrunk toward the precedents alone."""
    cells = votes.tocoo()
    kept = np.linspace(0, cells.nnz - 1, min(cells.nnz, _BLEND_VOTES)).astype(np.int64)
    design = signals[:, cells.row[kept], cells.col[kept]] * cells.data[kept]
    start = np.eye(len(signals))[0]
    firmness = len(kept) / votes.shape[0] / 2  # votes on one roll call are far from independent

    def loss(weights: Array) -> tuple[float, Array]:
        odds, moved = weights @ design, weights - start
        value = firmness * moved @ moved / 2 - special.log_expit(odds).sum()
        return value / len(kept), (firmness * moved - design @ special.expit(-odds)) / len(kept)

    def curvature(weights: Array) -> Array:
        p = special.expit(weights @ design)
        return (design * (p * (1 - p)) @ design.T + firmness * np.eye(len(start))) / len(kept)

    return optimize.minimize(
        loss, start, method="trust-exact", jac=True, hess=curvature, tol=1e-6
    ).x
