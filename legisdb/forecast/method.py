"""`forecast`: predicts votes from the outcomes of like roll calls. See docs/forecasting.md."""

from collections.abc import Callable
from functools import partial

from legisdb import limits
from legisdb.catalog import Fit
from legisdb.errors import InputError
from legisdb.forecast import wording
from legisdb.forecast.evidence import plain_context
from legisdb.forecast.model import Forecaster
from legisdb.job import Job
from legisdb.voting.methods import Training

_INPUTS = ("text", "title", "sponsors", "procedure", "dates", "leanings")


def prepare(job: Job, training: Training) -> Callable[[], Fit]:
    from legisdb.forecast.fit import (
        Lessons,
        fit,
    )  # not needed, and slow to import, for a prediction

    cases, options, record = training.cases, dict(training.options), training.every_vote.voters()[0]
    if wrong := wording.left_out(options) - set(_INPUTS):
        raise InputError(f"leave_out takes {', '.join(_INPUTS)}, not {min(wrong)!r}.")
    n, members = len(cases), len(record.members)
    limits.require_memory(
        80 * n * min(n, 2500) + members * (30 * n + 4 * len(record.rollcalls) + 30 * members),
        f"A forecast from {n:,} roll calls and {members:,} members",
        "Fit one session, with session := or per := 'session'.",
    )
    fields = {name: wording.learn(job, cases, name, options) for name in wording.FIELDS}
    lessons = record, cases.facts, cases.bills, fields, plain_context(cases)
    return partial(fit, Lessons(*lessons, options, training.anchors))


load = Forecaster
