"""Reads and checks the texts and references that a scaling model is fitted to."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from legisdb.data import scope
from legisdb.data.dropped import dropped_table
from legisdb.data.text.documents import in_scope
from legisdb.data.text.given_counts import GivenCounts, read_counts
from legisdb.data.text.texts import Texts
from legisdb.errors import InputError, suggest
from legisdb.models.declaration import CLASSIFIES, IDEAL_POINTS, SUPERVISED
from legisdb.models.stored import usable
from legisdb.models.text_scaling import KIND
from legisdb.models.text_scaling.options import SOURCES
from legisdb.storage.job import Job


@dataclass(frozen=True)
class Inputs:
    """`references` is (doc_id, score, class), in doc_id order."""

    doc_ids: pa.Array
    texts: Texts | GivenCounts
    references: pa.Table
    source: str  # what the user calls the references
    dropped: pa.Table


def read_texts(
    job: Job, options: Mapping[str, Any], need_texts: bool = True
) -> tuple[pa.Array, Texts | GivenCounts]:
    """The ids in scope, in order, and their texts or the counts given in their place."""
    if options.get("counts") is None:
        if options.get("vocab") is not None:
            raise InputError("vocab chooses among counts. Give counts := 'ngram_counts' too.")
        documents = in_scope(job, options, need_texts)
        return documents.doc_ids, documents.texts
    if options.get("documents") is not None:
        raise InputError("Give the texts as documents or as counts, not both.")
    counts = read_counts(job, options)
    if need_texts and not len(counts.doc_ids):
        where = scope.phrase(scope.resolve(job, options))
        raise InputError(f"{options['counts']} has the counts of no text{where}.")
    return counts.doc_ids, counts


def read(job: Job, options: Mapping[str, Any]) -> Inputs:
    """The texts in scope, and the references among them."""
    doc_ids, texts = read_texts(job, options)
    source, references = _references(job, options)
    among = pc.is_in(references["doc_id"], doc_ids)
    outside = references.filter(pc.invert(among))["doc_id"].unique()
    if is_from_model(options):
        outside = outside[:0]  # a fitted model knows many texts that the user did not ask for
    elif len(outside):
        _refuse_unknown(job, outside, source)
    where = scope.phrase(scope.resolve(job, options))
    dropped = dropped_table("document", outside, f"a reference that is not{where}")
    return Inputs(doc_ids, texts, references.filter(among), source, dropped)


def is_from_model(options: Mapping[str, Any]) -> bool:
    """Whether the references are a fitted model's estimates."""
    return bool(options.get("from_ideal_points") or options.get("from_discrimination"))


def _refuse_unknown(job: Job, doc_ids: pa.Array, source: str) -> None:
    table = job.source("counts" if "counts" in job.given else "documents")
    ids = job.table("scaling/inputs:ids", {"documents": table})
    known = set(ids["doc_id"].drop_null().to_pylist())
    unknown = [doc_id for doc_id in doc_ids.to_pylist() if doc_id not in known]
    if None in unknown:
        raise InputError(f"{source} has a reference with no doc_id.")
    if unknown:
        more = f" (and {len(unknown) - 1} more)" if len(unknown) > 1 else ""
        raise InputError(
            f"{source} names {unknown[0]!r}{more}, but no text has that doc_id."
            f"{suggest(unknown[0], known)} Correct the id, or remove the row."
        )


def _references(job: Job, options: Mapping[str, Any]) -> tuple[str, pa.Table]:
    given = [name for name in SOURCES if options.get(name) is not None]
    method = KIND.method(options)
    by_class = CLASSIFIES in method.abilities
    if len(given) > 1:
        raise InputError(f"Give the references one way, not as {' and '.join(given)}.")
    if not given:
        if SUPERVISED not in method.abilities:
            return "refs", job.table("scaling/inputs:none")
        raise InputError(
            f"{method.name} needs training texts: labels :=, a table of (doc_id, class)."
            if by_class
            else f"{method.name} needs references: refs :=, a table of (doc_id, score), or a "
            "fitted model as from_ideal_points := or from_discrimination :=."
        )
    name, source = given[0], options[given[0]]
    if name in ("refs", "labels"):
        rows = job.given[name]
        if by_class and "class" not in rows.column_names and "score" in rows.column_names:
            rows = rows.rename_columns({"score": "class"})
        column = {"class": "VARCHAR"} if by_class else {"score": "DOUBLE"}
        job.give(name, source, rows, {"doc_id": "VARCHAR"} | column)
        job.register("legisdb_given", job.given[name])
        return source, job.table(f"scaling/inputs:{'classes' if by_class else 'scores'}")
    usable(job, source, IDEAL_POINTS)
    texts = {"texts": job.source("documents")} if name == "from_ideal_points" else {}
    references = job.table(f"scaling/inputs:{name}", model=source, dim=options["dim"], **texts)
    if not len(references):
        link = (
            "a speaker (legislator_id) or a sponsor" if texts else "a roll call (rollcalls.doc_id)"
        )
        raise InputError(f"No text has {link} that {source!r} places on dim {options['dim']}.")
    return f"the model {source!r}", references
