"""Stores a vocabulary and its counts."""

import json
from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from legisdb import scope
from legisdb.errors import InputError
from legisdb.job import Job
from legisdb.text import vocabulary
from legisdb.text.corpus import blocks

_ROWS_AT_ONCE = 1 << 22


def build(job: Job, name: str, options: Mapping[str, Any]) -> pa.Table:
    """Fill `vocabularies`, `vocabulary` and `ngram_counts`; return the row of the first."""
    _claim(job, name, options["replace"])
    rules = vocabulary.rules_for(options, "paper")
    documents = _documents(job, options)
    corpus = vocabulary.tokenise(documents["text"], rules)
    doc_ids, bills = documents["doc_id"].combine_chunks(), documents["bill"].combine_chunks()
    del documents
    terms, count = vocabulary.learn(
        job, corpus, rules, bills.dictionary_encode().indices.to_numpy()
    )
    counts, n_words = count(), int(corpus.lengths.sum())
    del corpus, count
    facts = {
        "vocab": name,
        "n_documents": len(doc_ids),
        "n_words": n_words,
        "n_terms": len(terms),
        "options": json.dumps({**options, **rules}),
    }
    summary = pa.Table.from_pylist([facts])
    with job.transaction():
        _claim(job, name, options["replace"])
        job.delete("vocab", name)
        job.insert("vocabularies", summary)
        job.insert("vocabulary", terms, vocab=name)
        for start, stop in blocks(counts.indptr, _ROWS_AT_ONCE):
            rows = vocabulary.as_rows(counts[start:stop], doc_ids[start:stop], terms["term"])
            job.insert("ngram_counts", rows, vocab=name)
    return summary


def _claim(job: Job, name: str, replace: bool) -> None:
    if not replace and job.rows("vocabulary:taken", name=name):
        raise InputError(
            f"A vocabulary named {name!r} exists. Choose another name, or pass replace := true."
        )


def _documents(job: Job, options: Mapping[str, Any]) -> pa.Table:
    within = scope.resolve(job, options)
    documents = job.table("vocabulary:documents", {"documents": job.source("documents")}, **within)
    source = options["documents"] or "documents"
    if not len(documents):
        raise InputError(f"{source} has no text{scope.phrase(within)}. Import documents first.")
    ids = documents["doc_id"]
    if ids.null_count or len(ids.unique()) < len(ids):
        raise InputError(f"{source} has a doc_id that is NULL or repeated. Give each text its own.")
    return documents
