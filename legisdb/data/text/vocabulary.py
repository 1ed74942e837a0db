"""The one vocabulary pipeline: `learn` terms from some texts, and `count` them in any."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from legisdb.data.text import languages, phrases
from legisdb.data.text.corpus import Corpus
from legisdb.data.text.texts import Texts
from legisdb.errors import FitError, InputError
from legisdb.kernels import Array
from legisdb.numeric.arrays import distinct
from legisdb.storage.job import Job

Rules = Mapping[str, Any]

_ALL: dict[str, Any] = {
    "max_n": 1,
    "language": "en",
    "lemmatize": False,
    "numbers": True,
    "clean_text": True,
    "min_docs": 1,
    "min_count": 1,
    "min_doc_share": 0.0,
    "max_doc_share": 1.0,
    "min_token_share": 0.0,
    "max_token_share": 1.0,
    "min_phrase_count": 1,
    "min_likelihood_ratio": 0.0,
    "stop_words": [],
    "top_stop_words": 0,
    "bigrams": None,
    "trigrams": None,
    "collocation": "lr",
    "longest": False,
    "binary": False,
}
PRESETS = {
    "all": _ALL,
    "predict": _ALL | {"max_n": 2, "min_docs": 3},
    "paper": _ALL
    | {
        "max_n": 5,
        "lemmatize": True,
        "numbers": False,
        "min_doc_share": 0.002,
        "max_doc_share": 0.15,
        "min_token_share": 0.00001,
        "max_token_share": 0.002,
        "min_phrase_count": 3,
        "min_likelihood_ratio": 10.83,  # one chance in a thousand, if the parts were independent
        "longest": True,
    },
}
_SQL_RULES = [
    *(name for name in _ALL if name.startswith(("min_", "max_")) and name != "max_n"),
    *("top_stop_words", "bigrams", "trigrams", "collocation"),
]


def rules_for(options: Mapping[str, Any], default_preset: str) -> dict[str, Any]:
    """Every `VocabularyOptions` value: the one in `options`, or else the preset's."""
    preset = options.get("preset") or default_preset
    rules = PRESETS[preset] | {"preset": preset}
    if options.get("bigrams") or options.get("trigrams"):
        # Collocations are few and act as words; rare pairs would crowd out the real ones.
        longest = 3 if options.get("trigrams") else 2
        rules |= {"max_n": longest, "bigrams": 0, "longest": True, "min_phrase_count": 3}
    given = {name: options[name] for name in _ALL if options.get(name) is not None}
    return rules | given | _of_language(given)


def _of_language(given: Rules) -> dict[str, Any]:
    """A language brings its stop words, and a language's stop words bring the language."""
    listed = languages.named_by(given.get("stop_words", ()))
    # A model stored before `clean_text` may name any language, and had none from its stop words.
    cleans = given.get("clean_text", True)
    code = listed if cleans else None
    if "language" in given:
        code = languages.code_of(given["language"], must_be_known=cleans)
    found: dict[str, Any] = {"language": code} if code else {}
    if source := listed or ("stop_words" not in given and code):
        found["stop_words"] = languages.stop_words_of(source)
    return found


def check_stop_word(rules: Rules, words: pa.Array) -> None:
    """Refuse a lone stop word that is not among `words`: it was meant as a language."""
    lone = _stop_words(rules) if len(rules["stop_words"]) == 1 else []
    if lone and lone[0] not in words.to_pylist():
        raise InputError(
            f"stop_words is {rules['stop_words'][0]!r}, which is neither a language with a list "
            "of them nor a word of these texts. Give a language, such as 'french', or the words."
        )


def _stop_words(rules: Rules) -> list[str]:
    return Texts(pa.array(rules["stop_words"], pa.string())).corpus(rules).words.to_pylist()


def select(job: Job, candidates: pa.Table, n_docs: int, rules: Rules) -> pa.Table:
    """(term, n, n_docs, n_tokens, node) for the candidates that the macro `select_terms` keeps."""
    job.register("legisdb_candidates", candidates.filter(candidates["n_tokens"].to_numpy() > 0))
    settings = {name: rules[name] for name in _SQL_RULES}
    terms = job.table("vocabulary", total_docs=n_docs, stop_words=_stop_words(rules), **settings)
    job.cursor.unregister("legisdb_candidates")  # or it would hold them until the job ends
    return terms


def word_rules(options: Mapping[str, Any], default_preset: str) -> dict[str, Any]:
    """`rules_for`, but single words unless the user asks for a preset or for phrases."""
    rules = rules_for(options, default_preset)
    asked = any(options.get(name) for name in ("preset", "max_n", "bigrams", "trigrams"))
    return rules if asked else rules | {"max_n": 1}


def learn(
    job: Job, corpus: Corpus, rules: Rules, groups: Array | None = None, narrow: bool = False
) -> tuple[pa.Table, Callable[[], sparse.csr_array]]:
    """The vocabulary, (term, n, n_docs, n_tokens) in term order, and a function that counts it.

    Texts with the same value of `groups`, such as a bill's versions, count as one document.
    `narrow` is as in `Matches.counts`.
    """
    firsts, groups = distinct(np.arange(len(corpus)) if groups is None else groups)
    order = np.argsort(groups, kind="stable")
    corpus, groups = corpus.take(order), groups[order].astype(np.int32)
    n_docs, n_tokens = len(firsts), corpus.n_words
    min_count = max(rules["min_count"], math.ceil(rules["min_token_share"] * n_tokens - 1e-9))
    min_docs = max(rules["min_docs"], math.ceil(rules["min_doc_share"] * n_docs - 1e-9))
    floor = (max(min_count, rules["min_phrase_count"]), min_docs)
    found, trie = phrases.candidates(corpus, groups, rules["max_n"], floor)
    terms = select(job, found, n_docs, rules)
    matches = partial(phrases.Matches, trie, terms["node"].fill_null(-1).to_numpy())
    terms = terms.drop_columns("node")
    observed = None
    if rules["longest"] and len(terms):
        terms, observed = _observed(matches(), groups, terms, min_count, min_docs)
    if not len(terms):
        raise FitError(
            f"No term passes the rules of preset {rules['preset']!r} in these {n_docs} documents "
            f"({n_tokens} words). Loosen the thresholds, or pass preset := 'all'."
        )

    def counts() -> sparse.csr_array:
        in_groups = matches().counts(False, narrow=narrow) if observed is None else observed
        moved = (np.diff(order) < 0).any()
        return _finish(in_groups[np.argsort(order)] if moved else in_groups, rules)

    return terms, counts


def _observed(
    matches: phrases.Matches, groups: Array, terms: pa.Table, min_count: int, min_docs: int
) -> tuple[pa.Table, sparse.csr_array]:
    """Recount with longer terms hiding shorter ones, and drop what then falls below the minima."""
    by_group = sparse.csr_array((np.ones(len(groups), np.int32), (groups, np.arange(len(groups)))))
    lengths, kept = terms["n"].to_numpy(), np.ones(len(terms), bool)
    # Longest first, since dropping a phrase frees its words for shorter terms.
    shortest = int(lengths.max())
    while True:
        counts = matches.counts(True, kept, shortest)
        grouped = by_group @ counts
        n_docs, n_tokens = np.bincount(grouped.indices, minlength=len(kept)), grouped.sum(axis=0)
        failing = kept & (lengths >= shortest) & ((n_docs < min_docs) | (n_tokens < min_count))
        kept &= ~failing
        # Dropping a word frees nothing for another, so then the counts stand.
        if shortest == 1 and not failing[lengths > 1].any():
            columns = {"term": terms["term"], "n": lengths, "n_docs": n_docs, "n_tokens": n_tokens}
            return pa.table(columns).filter(kept), counts[:, np.flatnonzero(kept)]
        shortest = max(shortest - 1, 1)


def count(corpus: Corpus, terms: pa.Array | pa.ChunkedArray, rules: Rules) -> sparse.csr_array:
    """Texts by `terms`. A text's row does not depend on the other texts."""
    terms = terms.combine_chunks() if isinstance(terms, pa.ChunkedArray) else terms
    matches = phrases.find(corpus, terms.cast(pa.large_string()))
    return _finish(matches.counts(rules["longest"]), rules)


def _finish(counts: sparse.csr_array, rules: Rules) -> sparse.csr_array:
    if rules["binary"]:
        counts.data[:] = 1
    return counts


def as_rows(counts: sparse.csr_array, doc_ids: pa.Array, terms: pa.Array) -> pa.Table:
    """`counts` as (doc_id, term, count). A text with no term is one row with a NULL term."""
    sizes = np.diff(counts.indptr)
    empty = np.flatnonzero(sizes == 0)
    rows = np.append(np.repeat(np.arange(len(sizes)), sizes), empty).astype(np.int32)
    columns = np.append(counts.indices, np.zeros(len(empty), counts.indices.dtype))
    columns = pa.array(columns, mask=np.arange(len(rows)) >= counts.nnz)
    values = np.append(counts.data, np.zeros(len(empty), counts.dtype))
    coded = partial(pa.DictionaryArray.from_arrays, safe=False)
    return pa.table(
        {"doc_id": coded(rows, doc_ids), "term": coded(columns, terms), "count": values}
    )
