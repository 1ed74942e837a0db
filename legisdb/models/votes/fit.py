"""Reads what a vote model learns from, for `fit_vote_model` and `evaluate` alike."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from legisdb.data import scope
from legisdb.data.dropped import dropped_table
from legisdb.data.vote_matrix import Record
from legisdb.data.votes import read_record
from legisdb.errors import FitError, InputError
from legisdb.kernels import Array
from legisdb.models.declaration import LOOKS_BACK, READS_PROPOSALS, READS_SPONSORS
from legisdb.models.fitting import Plan
from legisdb.models.options import Options
from legisdb.models.stored import StoredModel
from legisdb.models.votes import KIND
from legisdb.models.votes.cases import Cases, read_cases
from legisdb.models.votes.methods import TrainingSet, code_of
from legisdb.models.votes.pooling import pool_cases, pool_records
from legisdb.models.votes.proposals import still_unvoted, with_introduced, with_proposals
from legisdb.storage import catalog, narrowing
from legisdb.storage.catalog import Fit
from legisdb.storage.job import Job

_CHOOSING_INPUT = (*scope.LEVELS, "votes", "venue", "passage_only", "lookback", "earlier_votes")


@dataclass(frozen=True)
class History:
    """A scope's votes. `targets` indexes the roll calls to learn from: one for each case."""

    record: Record
    targets: Array
    cases: Cases
    reasons: Array  # for each roll call, why it is not a target
    asked: Array  # for each case, whether an evaluation predicts it
    pooled: History | None = None  # the earlier sessions that the method uses, then this one
    introduced: Cases | None = None  # its sessions' bills, if the method READS_PROPOSALS

    def fingerprint(self, options: Options) -> str:
        """A digest of all that the method reads."""
        read = self.pooled or self
        columns = "session", "chamber", "bill_id", "doc_id", "date", "is_passage"
        cases = read.cases.digest(READS_SPONSORS in KIND.method(options).abilities)
        parts = [read.record.fingerprint(*columns), cases]
        parts += [] if read.introduced is None else [read.introduced.digest(True)]
        return catalog.digest(pa.table({"parts": parts}))

    def training(
        self,
        allowed: Array,
        options: Options,
        anchors: pa.Table | None,
        barred: Sequence[str] = (),
    ) -> TrainingSet:
        """What remains if only the roll calls in the mask `allowed` had ever been voted on.

        Earlier sessions are kept, but for their roll calls on the bills in `barred`.
        """
        if self.pooled:
            earlier = self.pooled.record.rollcalls[: -len(allowed)]
            bills = pc.coalesce(earlier["bill_id"], earlier["doc_id"])
            kept = ~pc.is_in(bills, pa.array(barred, bills.type)).to_numpy()
            return self.pooled.training(np.append(kept, allowed), options, anchors, barred)
        chosen = allowed[self.targets]
        if not (chosen & self.asked).any():
            raise FitError("There is no passage vote to learn from.")
        record = self.record.take(self.targets[chosen]).voters()[0]
        every_vote = self.record.take(allowed & (np.diff(self.record.votes.indptr) > 0))
        cases, unvoted, split = self.cases.take(chosen), None, options.get("split")
        if self.introduced is not None:
            unvoted = still_unvoted(self.introduced, cases, barred, dated_only=split == "forward")
        only_passage = bool(split) and options["passage_only"]
        return TrainingSet(record, cases, options, anchors, every_vote, unvoted, only_passage)


def read_history(job: Job, options: Options) -> History:
    """The votes that `options` names and, if the method looks back, the sessions before."""
    with narrowing.to_legislature(job, scope.resolve(job, options)["legislature"]):
        return _read_with_earlier(job, options)


def _read_with_earlier(job: Job, options: Options) -> History:
    own = _read(job, options)
    parts = []
    if LOOKS_BACK in KIND.method(options).abilities and options["session"]:
        where = {
            "legislature": scope.shared_by(own.cases.facts)["legislature"],
            "session": scope.resolve(job, options)["session"],
        }
        for (session,) in job.rows("cases:earlier_sessions", count=options["lookback"], **where):
            # An earlier session may lack the chamber, or any passage vote.
            with suppress(InputError, FitError):
                parts.append(_read(job, {**options, **where, "session": session}))
    read = _pooled([*parts, own]) if parts else own
    if READS_PROPOSALS in KIND.method(options).abilities:
        # Only an evaluation has the option, and votes that are given stand in for the file's.
        earlier_votes = options.get("earlier_votes", True) and "votes" not in job.given
        cases, introduced = with_introduced(job, with_proposals(job, read.cases, earlier_votes))
        read = replace(read, cases=cases, introduced=introduced)
    if not parts:
        return read
    return replace(own, cases=read.cases.take(np.arange(-len(own.cases), 0)), pooled=read)


def _pooled(parts: Sequence[History]) -> History:
    reasons = np.concatenate([part.reasons for part in parts])
    return History(
        pool_records([part.record for part in parts]),
        np.flatnonzero(reasons == ""),
        pool_cases([part.cases for part in parts]),
        reasons,
        np.concatenate([part.asked for part in parts]),
    )


def _read(job: Job, options: Options) -> History:
    """Passage votes are asked about. A roll call not marked either way counts if it has a bill."""
    record = read_record(job, options)
    rollcalls = record.rollcalls
    on_text = pc.or_(rollcalls["bill_id"].is_valid(), rollcalls["doc_id"].is_valid())
    passage = pc.coalesce(rollcalls["is_passage"], on_text).to_numpy() | (
        not options["passage_only"]
    )
    learned = passage | (READS_PROPOSALS in KIND.method(options).abilities)
    reasons = np.select(
        [np.diff(record.votes.indptr) == 0, ~learned, ~on_text.to_numpy()],
        ["no yea or nay", "not a passage vote", "no bill or text"],
        "",
    )
    targets = np.flatnonzero(reasons == "")
    if not passage[targets].any():
        raise FitError(
            f"There is no passage vote on a bill{scope.phrase(options)}. Import roll calls with "
            "bill_id or doc_id, and is_passage; or pass passage_only := false."
        )
    cases = read_cases(job, rollcalls["rollcall_id"].take(targets))
    return History(record, targets, cases, reasons, passage[targets])


def plan(job: Job, options: Options) -> Plan:
    history = read_history(job, options)
    read = history.pooled or history

    def prepare() -> Callable[[], Fit]:
        everything = np.ones(len(history.reasons), bool)
        training = history.training(everything, options, job.given.get("anchors"))
        facts = training.record.facts() | scope.shared_by(history.cases.facts)
        facts["n_documents"] = len(np.unique(read.cases.text_of))
        if earlier := read.cases.facts["session"][: len(read.cases) - len(history.cases)]:
            sessions = ", ".join(earlier.unique().to_pylist())
            facts["note"] = f"Includes {len(earlier)} roll calls of the earlier session {sessions}."
        dropped = dropped_table(
            "rollcall", history.record.rollcalls["rollcall_id"], history.reasons
        )
        task = code_of(options).prepare(job, training)
        return partial(_complete, task, facts, dropped)

    return Plan(history.fingerprint(options), prepare)


def fingerprint(job: Job, model: StoredModel) -> str:
    return digest_of(job, model.options)


def digest_of(job: Job, options: Options) -> str:
    """The fingerprint of what `options` names. Methods that read the same share one reading."""
    reads = [able in KIND.method(options).abilities for able in (READS_SPONSORS, READS_PROPOSALS)]
    key = repr([*map(options.get, _CHOOSING_INPUT), *reads])
    return job.once(key, lambda: read_history(job, options).fingerprint(options))


def _complete(task: Callable[[], Fit], facts: dict[str, Any], dropped: pa.Table) -> Fit:
    fit = task()
    dropped = pa.concat_tables([dropped, fit.tables.get("dropped", dropped[:0])])
    note = " ".join(filter(None, [facts.get("note"), fit.facts.get("note")])) or None
    return Fit(fit.tables | {"dropped": dropped}, facts | fit.facts | {"note": note})
