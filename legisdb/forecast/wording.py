"""The words of a roll call, in four fields: text, its opening, title and question."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from legisdb.errors import FitError
from legisdb.job import Job
from legisdb.kernels import Array
from legisdb.text.vocabulary import Rules, rules_for
from legisdb.voting.cases import Cases, Texts
from legisdb.voting.regression import PRESET, inverse_frequency, weigh

_OPENING, _STAND_IN_TITLE = 1500, 200  # characters
# Only a field's weightiest terms are kept, which bounds the size of a stored model.
_KEPT = {"text": 400, "opening": 150, "title": 100, "question": 40}
FIELDS = tuple(_KEPT)
_LEFT_OUT_WITH = {"text": "text", "opening": "text", "title": "title", "question": "procedure"}


@dataclass(frozen=True)
class Field:
    """One field's vocabulary."""

    name: str
    terms: pa.Array
    idf: Array

    def vectors(self, counts: sparse.csr_array) -> sparse.csr_array:
        return weigh(counts, self.idf, "tfidf")

    def weightiest(self, counts: sparse.csr_array) -> sparse.csr_array:
        """`counts` without each row's lighter terms. Ties go to the earlier term."""
        counts = counts.sorted_indices()
        weights, kept = self.vectors(counts).data, _KEPT[self.name]
        for row in np.flatnonzero(np.diff(counts.indptr) > kept):
            cells = slice(*counts.indptr[row : row + 2])
            counts.data[cells][np.argsort(-weights[cells], kind="stable")[kept:]] = 0
        counts.eliminate_zeros()
        return counts

    def read(self, cases: Cases, options: Mapping[str, Any]) -> sparse.csr_array:
        """Cases by terms, each row of length 1 or empty."""
        if not len(self.terms):
            return sparse.csr_array((len(cases), 0))
        counts = _as_text(cases, self.name).counts(self.terms, rules(self.name, options))
        return self.vectors(self.weightiest(counts))


def rules(field: str, options: Mapping[str, Any]) -> Rules:
    """The user's vocabulary options govern the text; the short fields share only its tokens."""
    given = rules_for(options, PRESET)
    if field != "text":
        shared = {name: given[name] for name in ("language", "lemmatize", "stop_words")}
        return rules_for(shared | {"min_docs": 2, "numbers": field != "question"}, PRESET)
    # Phrases from the whole text predict no better than its words, and take ten times the room.
    asked = any(options.get(name) for name in ("preset", "max_n", "bigrams", "trigrams"))
    return given if asked else given | {"max_n": 1}


def learn(
    job: Job, cases: Cases, name: str, options: Mapping[str, Any]
) -> tuple[Field, sparse.csr_array]:
    """A field's vocabulary in these cases, which may be empty, and their counts."""
    terms, counts = pa.array([], pa.string()), sparse.csr_array((len(cases), 0), dtype=np.int32)
    if _LEFT_OUT_WITH[name] not in left_out(options):
        texts = _as_text(cases, name)
        try:
            terms = texts.learn_terms(job, rules(name, options))["term"].combine_chunks()
        except FitError:
            pass
        else:
            counts = texts.counts(terms, rules(name, options))
    return Field(name, terms.cast(pa.string()), inverse_frequency(counts)), counts


def left_out(options: Mapping[str, Any]) -> set[str]:
    return {name.strip().lower() for name in options["leave_out"] or ()}


def titles(cases: Cases) -> pa.ChunkedArray:
    """Each case's title; the start of its text stands in for a missing one."""
    return pc.coalesce(cases.facts["title"], _start(cases, _STAND_IN_TITLE).take(cases.text_of))


def only_titled(cases: Cases) -> Array:
    """Whether each case has its title for a text."""
    opening = _start(cases, _OPENING).take(cases.text_of)
    return pc.equal(opening, cases.facts["title"]).fill_null(False).to_numpy()


def _start(cases: Cases, size: int) -> pa.ChunkedArray:
    return pc.utf8_slice_codeunits(cases.texts.texts, 0, size).cast(pa.string())


def _as_text(cases: Cases, field: str) -> Cases:
    """The cases with this field in the place of their text."""
    if field == "text":
        return cases
    if field == "opening":
        return replace(cases, texts=Texts(_start(cases, _OPENING)))
    texts = titles(cases) if field == "title" else cases.facts[field]
    return replace(cases, texts=Texts(texts), text_of=np.arange(len(cases)))
