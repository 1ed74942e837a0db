"""`iptm`, Gerrish and Blei's ideal point topic model, as a method of predicting votes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from legisdb.catalog import Fit
from legisdb.ideal.posterior import Side
from legisdb.job import Job
from legisdb.kernels import Array
from legisdb.limits import require_memory
from legisdb.text.vocabulary import Rules, rules_for
from legisdb.topics import tables
from legisdb.topics.coefficients import about_the_mean, coefficients
from legisdb.topics.joint import Data, fit_joint
from legisdb.topics.words import Words, infer, n_blocks, shares
from legisdb.voting.cases import Cases, Roster
from legisdb.voting.inner import inner_folds
from legisdb.voting.methods import Prediction, Stored, Training
from legisdb.voting.positions import Positions, scale_fit
from legisdb.voting.regression import calibrate, inverse_frequency, weigh

_TOKENS = 200  # the length given to every text under tf-idf weighting
_FOLDS = 8
_MIN_BILLS_TO_HOLD_OUT = 20


def term_rules(options: Mapping[str, Any]) -> Rules:
    """Single words unless the user chooses a preset: phrases cost more and predict no better."""
    rules = rules_for(options, "predict")
    chosen = any(options.get(name) for name in ("preset", "max_n", "bigrams", "trigrams"))
    return rules if chosen else rules | {"max_n": 1}


def tokens(counts: sparse.csr_array, idf: Array, weighting: str) -> sparse.csr_array:
    """What the topics explain. Under tf-idf a long bill counts for no more than a short one."""
    weights = weigh(counts, idf, weighting)
    if weighting == "tfidf":
        weights.data *= _TOKENS / np.repeat(weights.sum(axis=1), np.diff(weights.indptr))
    return weights.astype(np.float32)


def prepare(job: Job, training: Training) -> Callable[[], Fit]:
    cases, options = training.cases, dict(training.options)
    rules, size = term_rules(options), options["topics"]
    terms = cases.learn_terms(job, rules)["term"].combine_chunks()
    _, first, text_of = np.unique(cases.text_of, return_index=True, return_inverse=True)
    counts = cases.take(first).counts(terms, rules)
    require_memory(
        4 * size * (len(terms) * (n_blocks(counts) + 10) + 16 * len(cases)) + 40 * counts.nnz,
        f"Fitting {size} topics to {len(terms):,} terms and {len(first):,} texts",
        "Lower topics, or raise min_docs.",
    )
    data = Data(training.record, counts, text_of)
    names = cases.facts.select(["doc_id", "bill_id"])
    return partial(_fit, data, terms, names, cases.bills, options, training.anchors)


def _fit(
    raw: Data,
    terms: pa.Array,
    names: pa.Table,
    bills: Array,
    options: Mapping[str, Any],
    anchors: pa.Table | None,
) -> Fit:
    idf = inverse_frequency(raw.counts)
    data = Data(raw.record, tokens(raw.counts, idf, options["weighting"]), raw.text_of)
    scale, words, penalty = fit_joint(data, options, anchors)
    eta = _refit(data, words, *scale.reported(), bills, options["penalty"] or penalty, options)
    fit = scale_fit(data.record, data.ballots, scale)
    fit.tables |= tables.topic_tables(words, eta, terms, idf, names, data.text_of)
    fit.facts["n_terms"] = len(terms)
    if not scale.solution.converged:
        fit.facts["note"] = "Stopped at max_iterations, before the objective had settled."
    return fit


def _refit(
    data: Data,
    words: Words,
    members: Side,
    rollcalls: Side,
    bills: Array,
    penalty: float,
    options: Mapping[str, Any],
) -> Array:
    """The coefficients that predict, on the reported scale.

    A training text's topics have seen its words and its votes, and a new text's have seen neither.
    So `held_out` regresses on the topics that each text gets when its fold of bills is left out.
    """
    responses, enough = rollcalls.mean, bills.max() + 1 >= _MIN_BILLS_TO_HOLD_OUT
    fold_of_text = np.empty(len(words.totals), np.int64)
    fold_of_text[data.text_of] = inner_folds(bills, _FOLDS, options["seed"])
    totals, spread, regress = words.totals, words.spread, coefficients
    if options["refit"] == "unregularised":
        penalty = 0.0
    elif options["refit"] == "held_out":
        totals = words.held_out(fold_of_text) if enough else totals
        spread, regress = np.zeros_like(spread), about_the_mean
    mixtures, folds = shares(totals)[data.text_of], fold_of_text[data.text_of]
    eta = regress(mixtures, spread, responses, penalty)
    if not (options["calibrate"] and enough and folds.min() < folds.max()):
        return eta
    guess, centre = np.empty_like(responses), responses.mean(axis=0)
    for out in (folds == fold for fold in np.unique(folds)):
        guess[out] = mixtures[out] @ regress(mixtures[~out], spread, responses[~out], penalty)
    _, slope, intercept = calibrate(data.ballots, members, guess - centre, centre, True)
    return (eta - centre) * slope + intercept


class TopicModel:
    """A stored model."""

    def __init__(self, stored: Stored, options: Mapping[str, Any]) -> None:
        self.topics = tables.read_topics(stored)
        self.rules, self.weighting = term_rules(options), options["weighting"]
        self.alpha, self.positions = options["topic_prior"], Positions(stored)

    def mixtures(self, counts: sparse.csr_array) -> Array:
        """Each text's mean topic assignment. One with no known term gets the typical one."""
        weights = tokens(counts, self.topics.idf, self.weighting)
        return shares(infer(weights, self.topics.beta, self.alpha), self.topics.typical)

    def predict(self, cases: Cases, roster: Roster) -> Prediction:
        counts = cases.counts(self.topics.terms, self.rules)
        return self.positions.predict(roster, self.mixtures(counts) @ self.topics.eta, counts)


load = TopicModel
