"""`evaluate`: fits a method without some votes, predicts them, and stores how it did."""

from __future__ import annotations

import json
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import cast

import numpy as np
import pyarrow as pa

from legisdb.data import scope
from legisdb.data.seats import Seating, with_needs
from legisdb.data.votes import left_out
from legisdb.errors import FitError, InputError
from legisdb.models import staleness
from legisdb.models.declaration import READS_PROPOSALS, TALLIES
from legisdb.models.options import Options, keys_of
from legisdb.models.stored import StoredModel, find_evaluation
from legisdb.models.votes import KIND, splits
from legisdb.models.votes.fit import History, digest_of, read_history
from legisdb.models.votes.methods import Tallier, code_of
from legisdb.models.votes.predict import notes_of
from legisdb.models.votes.splits import Split
from legisdb.models.votes.yea.method import yea_share
from legisdb.parallel.blas import serial_blas
from legisdb.parallel.tasks import run_tasks
from legisdb.progress import track
from legisdb.storage import catalog, narrowing
from legisdb.storage.catalog import Fit
from legisdb.storage.job import Job


def evaluate(job: Job, name: str, options: Options) -> pa.Table:
    """The method's row of `evaluations`, and the baseline's."""
    catalog.claim(job, "evaluation", name, options["replace"])
    if options["earlier_votes"] and READS_PROPOSALS not in KIND.method(options).abilities:
        raise InputError(f"earlier_votes is for the method forecast, not {options['method']}.")
    against = options["against"]
    if against and (against == name or not catalog.is_taken(job, "evaluation", against)):
        raise InputError(
            f"against: there is no other evaluation named {against!r}. Evaluate the other method "
            "first, under that name."
        )
    skipped: Counter[str] = Counter()
    digests: list[str] = []
    running: deque[tuple[History, Split, Seating | None]] = deque()

    def tasks() -> Iterator[Callable[[], Fit | FitError]]:
        for history, split, serving in _splits(job, options, skipped, digests):
            running.append((history, split, serving))
            try:
                training = history.training(
                    split.allowed, options, job.given.get("anchors"), split.barred
                )
                yield partial(_attempt, code_of(options).prepare(job, training))
            except FitError as error:
                yield partial(FitError, str(error))

    results, failures = [], []
    legislature = scope.resolve(job, options)["legislature"]
    with serial_blas(), narrowing.to_legislature(job, legislature):
        for fit in track(run_tasks(tasks(), options["scheduler"]), "Held-out fits"):
            history, split, serving = running.popleft()
            results.append(_predict(history, split, serving, fit, options))
            if isinstance(fit, FitError):
                failures.append(fit)
                skipped["in splits that could not be fitted"] += int(split.held_out.sum())
    if len(failures) == len(results):
        raise failures[0] if failures else InputError(_NOTHING_HELD_OUT[options["split"]])
    skipped["of another venue"] = len(left_out(job, options)[0])
    note = "; ".join(f"{count} roll calls {why}" for why, count in skipped.items() if count)
    with job.transaction():
        catalog.claim(job, "evaluation", name, options["replace"])
        job.delete("evaluation", name)
        for table in results[0]:
            parts = pa.concat_tables((rows[table] for rows in results), promote_options="default")
            job.insert(table, parts, evaluation=name)
        job.rows(
            "evaluate:summarise",
            name=name,
            method=options["method"],
            split=options["split"],
            options=json.dumps(
                KIND.complete(options) | {key: options[key] for key in keys_of(KIND.evaluation)}
            ),
            fingerprint=staleness.fingerprint(
                job, KIND, catalog.digest(pa.table({"parts": digests}))
            ),
            seconds=time.perf_counter() - job.started,
            note=f"Not evaluated: {note}." if note else None,
        )
        if against:
            found = job.rows("evaluate:against", name=name, against=against)
            gaps = ", ".join(" ".join(row) for row in found) or "too few bills in common"
            mark = " (which is stale)" if find_evaluation(job, against).row["stale"] else ""
            job.rows("evaluate:remark", name=name, remark=f"Less {against}{mark}: {gaps}.")
    return job.table("evaluate:result", name=name)


def fingerprint(job: Job, evaluation: StoredModel) -> str:
    """A digest of a stored evaluation's input as it is now."""
    digests = []
    for session in scope.groups(job, evaluation.options, ["session"]):
        with suppress(FitError):  # it has no passage vote, and was not evaluated
            options = evaluation.options | session
            digests.append(_read(job, options)[2] if _tallies(options) else digest_of(job, options))
    return catalog.digest(pa.table({"parts": digests}))


def _tallies(options: Options) -> bool:
    return TALLIES in KIND.method(options).abilities


def _read(job: Job, options: Options) -> tuple[History, Seating | None, str]:
    """Returns (one session's history, its seats and rules if they are needed, a digest of both)."""
    history = read_history(job, options)
    if not _tallies(options):
        return history, None, history.fingerprint(options)
    serving = with_needs(job, history.cases.facts)
    return history, serving, history.fingerprint(options) + serving.digest()


_NOTHING_HELD_OUT = {
    "bills": "folds names no bill with a passage vote here. Check its bill_id against bills.",
    "forward": "All the passage votes fall in one calendar quarter. Use split := 'bills'.",
}


def _attempt(task: Callable[[], Fit]) -> Fit | FitError:
    """The fit, or the reason that the data cannot support it."""
    try:
        return task()
    except FitError as error:
        return error


def _splits(
    job: Job, options: Options, skipped: Counter[str], digests: list[str]
) -> Iterator[tuple[History, Split, Seating | None]]:
    """Each session's splits in turn, with who serves for their cases if the method tallies.

    `skipped` counts the roll calls that none holds out, and `digests` gets each session's.
    """
    if "folds" in job.given:
        if options["split"] == "forward":
            raise InputError("folds goes with split := 'bills'. Leave one of the two out.")
        folds = splits.given_folds(job.given["folds"], options["folds"])
    sessions = scope.groups(job, options, ["session"])
    empty = []
    for session in sessions:
        try:
            history, serving, digest = _read(job, {**options, **session})
        except FitError as error:
            empty.append(error)
            continue
        digests.append(digest)
        if options["split"] == "forward":
            found = list(splits.forward(history))
        else:
            if "folds" not in job.given:
                folds = splits.random_folds(history, options["n_folds"], options["seed"])
            found = list(splits.by_bills(history, folds))
            n_held_out = sum(int(split.held_out.sum()) for split in found)
            skipped["on bills in no fold"] += int(history.asked.sum()) - n_held_out
        yield from ((history, split, serving and serving.take(split.held_out)) for split in found)
    if len(empty) == len(sessions):
        raise empty[0]


def _predict(
    history: History, split: Split, serving: Seating | None, fit: Fit | FitError, options: Options
) -> dict[str, pa.Table]:
    """Rows for `heldout_predictions` and `heldout_rollcalls`."""
    cases = history.cases.take(split.held_out)
    held_out = history.record.take(history.targets[split.held_out])
    # A predictor sees who voted, and not how.
    seating = Seating(held_out.members, abs(held_out.votes))
    ids = cases.facts["rollcall_id"]
    tally = {}
    if isinstance(fit, FitError):
        p_yea = pa.nulls(seating.seats.nnz, pa.float64())
        notes = dict.fromkeys(range(len(ids)), str(fit))
    else:
        predictor = code_of(options).load(fit.tables.__getitem__, options)
        prediction = predictor.predict(cases, seating)
        p_yea, notes = prediction.p_yea, dict(prediction.case_notes)
        if serving:
            found = cast(Tallier, predictor).tally(cases, serving)
            tally = {name: found[name] for name in ("yeas", "yeas_low", "yeas_high", "p_pass")}
    yeas, nays = held_out.tallies()
    training = history.record.take(history.targets[split.allowed[history.targets] & history.asked])
    votes = {
        "rollcall_id": ids.take(seating.case_of),
        "legislator_id": seating.members["legislator_id"].take(seating.seats.indices),
        "p_yea": p_yea,
        "yea": held_out.votes.data > 0,
    }
    rollcalls = {
        "rollcall_id": ids,
        "fold": [str(split.label)] * len(ids),
        "bill": cases.facts["bill"],
        "n_yea": yeas,
        "n_nay": nays,
        "is_contested": 10 * np.minimum(yeas, nays) >= yeas + nays,
        **tally,
        "p_baseline": np.full(len(ids), yea_share(training)),
        "note": notes_of(notes, np.arange(len(ids))),
    }
    return {"heldout_predictions": pa.table(votes), "heldout_rollcalls": pa.table(rollcalls)}
