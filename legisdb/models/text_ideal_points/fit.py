"""`fit_text_ideal_points`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from legisdb.data import scope
from legisdb.data.dropped import dropped_table
from legisdb.data.people import find
from legisdb.errors import FitError, InputError
from legisdb.limits import require_memory
from legisdb.models.fitting import Plan
from legisdb.models.ideal_points.identify import directions
from legisdb.models.options import Options
from legisdb.models.stored import StoredModel
from legisdb.models.text_ideal_points import inputs, local_terms, tables
from legisdb.models.text_ideal_points.scale import FEWEST_AUTHORS, Diagnosis, fit_scale
from legisdb.models.text_ideal_points.topics import AuthoredCounts
from legisdb.numeric.arrays import places
from legisdb.storage import catalog
from legisdb.storage.catalog import Fit
from legisdb.storage.job import Job

_CLOSE_RIVAL = 0.75


@dataclass(frozen=True)
class CountedCorpus:
    """`authors` is (legislator_id, name, party, state, home). Every text has some term."""

    counts: AuthoredCounts
    terms: pa.Array
    authors: pa.Table
    dropped: pa.Table


def plan(job: Job, options: Options) -> Plan:
    speeches = inputs.read(job, options)
    within = scope.resolve(job, options)
    job.register("legisdb_speeches", speeches.listed)
    authors = job.table("speeches:authors", **within)
    _require_authors(len(authors), "these texts have")
    facts = {level: value for level, value in within.items() if isinstance(value, str)}
    homes = authors.select(["name", "state"])

    def prepare() -> Callable[[], Fit]:
        return partial(fit, _counted(job, speeches, authors, options), dict(options), facts)

    return Plan(catalog.digest(speeches.listed, homes, speeches.words.digests), prepare)


def fingerprint(job: Job, model: StoredModel) -> str:
    return plan(job, model.options).fingerprint


def _require_authors(n_authors: int, whose: str) -> None:
    if n_authors < FEWEST_AUTHORS:
        raise InputError(
            f"Text-based ideal points need {FEWEST_AUTHORS} authors or more, and {whose} "
            f"{n_authors}. For a few authors, use fit_scaling."
        )


def _counted(
    job: Job, speeches: inputs.Speeches, authors: pa.Table, options: Options
) -> CountedCorpus:
    """Choose the vocabulary, and leave out the texts and authors that then have no term."""
    terms, by_text = speeches.learn(job, options)
    author = places(speeches.listed["legislator_id"], authors["legislator_id"])
    uses = AuthoredCounts(by_text, author).by_author(by_text.sign())
    min_authors = options["min_authors"] or np.clip(len(authors) // 10, 2, 10)
    kept = np.bincount(uses.indices, minlength=len(terms)) >= min_authors
    reasons = np.full(len(terms), "")
    if not options["keep_names"]:
        reasons = local_terms.reasons(terms, uses, authors, options)
    local = kept & (reasons != "")
    kept &= ~local
    if kept.sum() < max(options["topics"], 2):
        raise FitError(
            f"Only {kept.sum()} terms are left in these {len(author)} texts, for "
            f"{options['topics']} topics. Lower topics, min_docs or min_authors, or raise "
            "max_doc_share."
        )
    by_text = by_text[:, np.flatnonzero(kept)]
    has_terms = np.diff(by_text.indptr) > 0
    speaks = np.bincount(author[has_terms], minlength=len(authors)) > 0
    _require_authors(speaks.sum(), "the terms that are left have")
    dropped = [
        ("document", speeches.unsigned, "no author"),
        ("document", speeches.listed["doc_id"].filter(~has_terms), tables.NO_TERMS),
        ("legislator", authors["legislator_id"].filter(~speaks), tables.NO_TERMS),
        ("term", terms.filter(local), reasons[local]),
    ]
    return CountedCorpus(
        AuthoredCounts(by_text, author).of(np.flatnonzero(has_terms)),
        terms.filter(kept),
        authors.filter(speaks),
        pa.concat_tables(dropped_table(*rows) for rows in dropped),
    )


def fit(corpus: CountedCorpus, options: Options, facts: Options) -> Fit:
    """The scale, signed, as rows."""
    counts, n_topics = corpus.counts, options["topics"]
    n_texts, n_terms = counts.by_text.shape
    require_memory(
        60 * counts.by_text.nnz + 150 * n_topics * (n_texts + n_terms),
        f"Fitting {n_topics} topics to {n_texts:,} texts by {counts.n_authors:,} authors",
        "Lower topics, or take fewer texts.",
    )
    positive_term = _positive_term(corpus, options["positive"])
    scale, diagnosis = fit_scale(counts, n_topics, options["seed"], options["max_iterations"])
    if positive_term is None:
        named = [options["positive"]] if options["positive"] else []
        (lean,), rule = directions(scale.positions.estimate[:, None], corpus.authors, named)
    else:
        uses = scale.topics.neutral[positive_term] * scale.intensity.sum(axis=0)
        lean = uses @ scale.topics.slant[positive_term]
        rule = f"the term {corpus.terms[positive_term].as_py()!r} is positive"
    if lean < 0:
        scale = scale.reversed()
    ids, model_se = corpus.authors["legislator_id"], diagnosis.model_se
    authors = tables.author_rows(ids, counts, scale.positions, model_se)
    constants = {"centre": scale.centre, "unit": scale.unit, "model_se": model_se}
    results = tables.topic_tables(corpus.terms, scale.topics, scale.intensity) | {
        "ideal_points": tables.ideal_point_rows(authors),
        "text_authors": authors.select(["legislator_id", "n_documents", "n_tokens"]),
        "text_scales": pa.Table.from_pylist([constants]),
        "dropped": corpus.dropped,
    }
    outcome = {
        "n_legislators": counts.n_authors,
        "n_documents": n_texts,
        "n_terms": n_terms,
        "converged": diagnosis.converged,
        "iterations": diagnosis.iterations,
        "sign_rule": rule,
        "note": _note(authors["se"], diagnosis),
    }
    return Fit(results, {**facts, **outcome})


def _positive_term(corpus: CountedCorpus, positive: str | None) -> int | None:
    """The term that `positive` names, unless it names an author or a party."""
    if not positive:
        return None
    try:
        find(corpus.authors, positive, "positive", parties=True)
    except InputError as error:
        terms = corpus.terms.to_pylist()
        for spelling in (positive, " ".join(positive.lower().split())):
            if spelling in terms:
                return terms.index(spelling)
        raise InputError(f"{error} Nor is it a term of the model's vocabulary.") from None
    return None


def _note(se: pa.ChunkedArray, diagnosis: Diagnosis) -> str | None:
    notes = {
        f"Too few texts for the standard errors of {se.null_count} of {len(se)} authors.": (
            se.null_count > 0
        ),
        "No clear divide: another dimension of wording is nearly as strong, so read text_topics.": (
            diagnosis.runner_up > _CLOSE_RIVAL
        ),
        "Not converged: raise max_iterations.": not diagnosis.converged,
    }
    return " ".join(text for text, applies in notes.items() if applies) or None
