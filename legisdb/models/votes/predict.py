"""Puts a vote model to use, on roll calls in the file and on drafts."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from legisdb.data.seats import yeas_needed
from legisdb.errors import InputError
from legisdb.kernels import Array
from legisdb.models.declaration import (
    EXPLANATIONS,
    PREDICTS_VOTES,
    READS_PROPOSALS,
    TALLIES,
    Ability,
)
from legisdb.models.options import Options
from legisdb.models.stored import StoredModel, usable
from legisdb.models.votes import membership
from legisdb.models.votes.cases import Cases, draft_cases, read_cases, refuse_withheld
from legisdb.models.votes.methods import Explainer, Predictor, Tallier, code_of
from legisdb.models.votes.proposals import with_proposals
from legisdb.parallel.blas import serial_blas
from legisdb.storage import catalog, narrowing
from legisdb.storage.job import Job

_CACHED_MODELS = 8
_AS_SCHEDULED = (
    "as if the leaders had chosen to bring it up, which is all that {method} has seen; "
    "method := 'forecast' takes a draft as it stands"
)


def load(job: Job, name: str, ability: Ability) -> tuple[StoredModel, Any]:
    """A stored model that has `ability`, and its predictor, which is kept for the next call."""
    model, cache = usable(job, name, ability), job.file.cache
    key = name, model.row["created_at"], model.row["stale"]
    if (predictor := cache.get(key)) is None:
        predictor = code_of(model.options).load(partial(catalog.read, job, name), model.options)
        if len(cache) >= _CACHED_MODELS:
            cache.clear()
        cache[key] = predictor
    return model, predictor


def _answer(
    ability: Ability,
    rows_of: Callable[[Job, Any, Cases], pa.Table],
    job: Job,
    name: str,
    draft: Options | None = None,
) -> pa.Table:
    """`rows_of` a draft, or else of the roll calls given as `rollcalls`."""
    model, predictor = load(job, name, ability)
    reads_proposals = READS_PROPOSALS in model.method.abilities
    with narrowing.to_legislature(job, model.row["legislature"]), serial_blas():
        cases = _given_cases(job, model) if draft is None else draft_cases(job, model, draft)
        if reads_proposals:
            cases = with_proposals(job, cases, earlier_votes=True)
        elif draft and draft["amends"]:
            usable(job, name, READS_PROPOSALS)
        rows = rows_of(job, predictor, cases)
    if reads_proposals or cases.scheduled:
        return rows
    caveat = _AS_SCHEDULED.format(method=model.method.name)
    notes = pc.binary_join_element_wise(rows["note"], caveat, "; ").fill_null(caveat)
    return rows.drop_columns("note").append_column("note", notes)


def _given_cases(job: Job, model: StoredModel) -> Cases:
    ids = pa.chunked_array([job.given["rollcalls"]["rollcall_id"].unique().sort()])
    cases = read_cases(job, ids)
    refuse_withheld(job, cases.facts["doc_id"].drop_null().to_pylist())
    legislature = model.row["legislature"]
    foreign = set(cases.facts["legislature"].unique().to_pylist()) - {legislature, None}
    if legislature and foreign:
        raise InputError(
            f"{model.name!r} was fitted to legislature {legislature!r}, and knows "
            f"nothing of {min(foreign)!r}. Give it only that legislature's roll calls."
        )
    return cases


def notes_of(notes: Mapping[int, str], indices: Array) -> pa.Array:
    """The note of each index, or NULL."""
    listed = [notes.get(i) for i in range(int(indices.max(initial=0)) + 1)]
    return pa.array(listed, pa.string()).take(indices)


def _member_rows(job: Job, predictor: Predictor, cases: Cases) -> pa.Table:
    """A row for each case and member who serves on its day, or one that says that none does."""
    seating = membership.seating(job, cases.facts, with_needs=False)
    prediction = predictor.predict(cases, seating)
    case, member = seating.case_of, seating.seats.indices
    notes = notes_of(prediction.case_notes, case), notes_of(prediction.member_notes, member)
    which = cases.facts.select(["rollcall_id", "chamber", "bill_id"])
    rows = which.take(case).append_column("p_yea", [prediction.p_yea])
    rows = rows.append_column(
        "note", pc.coalesce(pc.binary_join_element_wise(*notes, "; "), *notes)
    )
    rows = rows.append_column("legislator_id", seating.members["legislator_id"].take(member))
    vacant = which.filter(np.diff(seating.seats.indptr) == 0)
    reason = pa.repeat("nobody is known to serve in its chamber that day", len(vacant))
    return pa.concat_tables([rows, vacant.append_column("note", reason)], promote_options="default")


def _tally_rows(job: Job, predictor: Tallier, cases: Cases) -> pa.Table:
    """A row for each case, counting everyone who serves on its day."""
    rows = predictor.tally(cases, membership.seating(job, cases.facts, with_needs=True))
    for column in ("rollcall_id", "chamber", "bill_id"):
        rows = rows.append_column(column, cases.facts[column])
    return rows


def _whip_rows(job: Job, predictor: Tallier, cases: Cases) -> pa.Table:
    """The members' rows, each with its case's rule of passage and its chance in a close vote."""
    seating = membership.seating(job, cases.facts, with_needs=True)
    assert seating.needs is not None
    if_close = predictor.swing(cases, seating)
    rows = _member_rows(job, predictor, cases)[: len(if_close)]
    rows = rows.append_column("p_yea_if_close", [if_close])
    sizes = np.diff(seating.seats.indptr).tolist()
    needed = pa.array(map(yeas_needed, seating.needs.to_pylist(), sizes), pa.int32())
    job.register("legisdb_whip", rows.append_column("needed", needed.take(seating.case_of)))
    return job.table("drafts:whip_list")


votes = partial(_answer, PREDICTS_VOTES, _member_rows)
whip_list = partial(_answer, TALLIES, _whip_rows)
tallies = partial(_answer, TALLIES, _tally_rows)


def explanation(job: Job, name: str, draft: Options, with_reasons: bool) -> pa.Table:
    """For each chamber, the bills most like a draft; `with_reasons`, after what moves its vote."""

    def in_chamber(predictor: Explainer, case: Cases) -> pa.Table:
        job.register("legisdb_similar", predictor.similar(case, draft["top"]))
        rows = job.table("drafts:similar")
        if with_reasons:
            seating = membership.seating(job, case.facts, with_needs=True)
            reasons = predictor.explain(case, seating, draft["top"])
            job.register("legisdb_reasons", reasons)
            job.register("legisdb_bills", rows)
            rows = job.table("drafts:reasons")
        return rows.append_column("chamber", pa.repeat(case.facts["chamber"][0], len(rows)))

    def rows_of(_: Job, predictor: Explainer, cases: Cases) -> pa.Table:
        each = (cases.take(np.array([case])) for case in range(len(cases)))
        return pa.concat_tables(in_chamber(predictor, case) for case in each)

    _require_one(draft)
    return _answer(EXPLANATIONS, rows_of, job, name, draft)


def _require_one(draft: Options) -> None:
    if len(draft["bill"] or ()) > 1:
        raise InputError("bill: this takes one bill at a time.")


def _other_draft(options: Options) -> Options:
    """The first draft, with whatever the `other_` options change."""
    changes = {
        name.removeprefix("other_"): value
        for name, value in options.items()
        if name.startswith("other_") and value is not None
    }
    if not changes:
        raise InputError(
            "There is nothing to compare. Give other_text, other_title, other_sponsor, "
            "other_cosponsors, other_question, other_requires, other_bill or other_scheduled."
        )
    _require_one(options)
    if "bill" in changes:  # it brings its own wording and backers
        own = dict.fromkeys(["text", "title", "sponsor", "cosponsors", "amends"])
        changes = own | changes | {"bill": [changes["bill"]]}
    return {**options, **changes}


def compare_votes(job: Job, name: str, options: Options) -> pa.Table:
    job.register("legisdb_other", votes(job, name, _other_draft(options)))
    job.register("legisdb_first", votes(job, name, options))
    return job.table("drafts:compare")


def compare_tallies(job: Job, name: str, options: Options) -> pa.Table:
    parts = [tallies(job, name, draft) for draft in (options, _other_draft(options))]
    labels = np.repeat(["first", "other"], len(parts[0]))
    return pa.concat_tables(parts).append_column("draft", [labels]).sort_by("chamber")
