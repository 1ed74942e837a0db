"""Fits and stores one model, or with `per` a family of them; and fits stored ones again."""

import graphlib
import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa

from legisdb import sql
from legisdb.data import scope, votes
from legisdb.errors import FitError, InputError, LegisdbError
from legisdb.models import seals, staleness, stored
from legisdb.models.declaration import Kind
from legisdb.models.options import Options
from legisdb.models.stored import StoredModel
from legisdb.parallel.blas import serial_blas
from legisdb.parallel.tasks import run_tasks
from legisdb.progress import track
from legisdb.storage import catalog, narrowing
from legisdb.storage.catalog import Fit
from legisdb.storage.job import Job

Row = dict[str, Any]

_SECONDS_A_BATCH = 0.5  # short fits are stored together, since a commit takes as long as one


@dataclass(frozen=True)
class Plan:
    """A fit's input, once read. `prepare` does what else needs the database and gives the task."""

    fingerprint: str
    prepare: Callable[[], Callable[[], Fit]]


def fit(job: Job, name: str, kind: Kind, options: Options) -> pa.Table:
    """The rows of `models` that the call made or found up to date."""
    before = [model for (model,) in job.rows("catalog:named", name=name)]
    if options.get("per"):
        legislature = scope.resolve(job, options)["legislature"]
        with narrowing.to_legislature(job, legislature if kind.grouped_by == "votes" else None):
            rows = _fit_family(job, name, kind, options, before)
    else:
        catalog.claim(job, "model", name, options["replace"] or not before)
        fitted = _fit_alone(job, kind, kind.complete(options), options.get("scheduler"))
        rows = [catalog.save(job, name, fitted, options["replace"], superseded=before)]
    staleness.mark_built_from(job, [*before, *(row["name"] for row in rows)])
    return _as_table(rows)


def drop(job: Job, name: str) -> pa.Table:
    """Remove a model, or every member of a family."""
    with job.transaction():
        names = stored.named(job, name)
        catalog.remove(job, names)
    staleness.mark_built_from(job, names)
    return pa.table({"dropped": names})


def _plan(job: Job, kind: Kind, options: Options, scheduler: str | None) -> tuple[Row, Plan]:
    """The columns of `models` that are known before the fit, and the plan."""
    plan = kind.code().plan(job, {**options, "scheduler": scheduler})
    if "venue" in options:
        plan = _owning_up(plan, *votes.left_out(job, options))
    fingerprint = staleness.fingerprint(job, kind, plan.fingerprint)
    facts = {
        "kind": kind.name,
        "method": kind.method(options).name,
        "method_version": kind.method(options).version,
        "options": json.dumps(options),
        "seed": options.get("seed"),
        "fingerprint": " ".join([fingerprint, *staleness.extent(job, options)]),
    }
    return facts, plan


def _owning_up(plan: Plan, left_out: pa.Table, note: str | None) -> Plan:
    """The plan, with the roll calls of other venues added to what its fit drops."""
    if note is None:
        return plan
    return Plan(plan.fingerprint, lambda: partial(_add_dropped, plan.prepare(), left_out, note))


def _add_dropped(task: Callable[[], Fit], rows: pa.Table, note: str) -> Fit:
    fitted = task()
    fitted.tables["dropped"] = pa.concat_tables([fitted.tables.get("dropped", rows[:0]), rows])
    fitted.facts["note"] = " ".join(filter(None, [fitted.facts.get("note"), note]))
    return fitted


def _task(kind: Kind, facts: Row, plan: Plan, started: float) -> Callable[[], Fit]:
    method = kind.method(facts)
    declared = {"dropped", *kind.tables, *method.tables}
    task = plan.prepare()
    return partial(_perform, task, facts, declared, time.perf_counter() - started)


def _perform(task: Callable[[], Fit], facts: Row, declared: set[str], spent: float) -> Fit:
    started = time.perf_counter()
    fitted = task()
    assert fitted.tables.keys() <= declared, f"undeclared tables: {fitted.tables.keys() - declared}"
    fitted.facts = facts | fitted.facts | {"seconds": spent + time.perf_counter() - started}
    return fitted


def _fit_alone(job: Job, kind: Kind, options: Options, scheduler: str | None) -> Fit:
    started = time.perf_counter()
    facts, plan = _plan(job, kind, options, scheduler)
    with serial_blas():
        task = _task(kind, facts, plan, started)
        del plan  # and with it whatever input the task does not need
        return task()


def _fit_family(
    job: Job, family: str, kind: Kind, options: Options, before: Sequence[str]
) -> list[Row]:
    """One model for each group, each stored whole or not at all. A failure spoils no other."""
    members = {
        "/".join([family, *scope.labels(group)]): kind.complete({**options, **group})
        for group in scope.groups(job, options, options["per"], kind.grouped_by)
    }
    superseded = [name for name in before if name not in members]
    if not options["replace"]:
        # Groups may join a family, so long as it stays split one way.
        depth = _levels_named(next(iter(members.values())))
        every = stored.every(job) if superseded else {}
        for other in (every[name] or stored.find(job, name) for name in superseded):
            if other.name == family or other.kind != kind or _levels_named(other.options) != depth:
                catalog.claim(job, "model", family, replace=False)
        superseded = []
    rows: dict[str, Row] = {}
    sums = seals.before_fitting(job, kind, members)
    taken = set() if options["replace"] else {name for (name,) in job.rows("store:taken")}

    def tasks() -> Iterator[Callable[[], tuple[str, Fit | LegisdbError]]]:
        for name, settings in track(members.items(), "Models"):
            try:
                started = time.perf_counter()
                facts, plan = _plan(job, kind, settings, None)
                facts["family"] = family
                if name in taken and (row := _up_to_date(job, name, settings, facts)):
                    rows[name] = row | {"note": "Up to date, so not fitted again."}
                else:
                    yield partial(_attempt, name, _task(kind, facts, plan, started))
            except LegisdbError as error:
                rows[name] = _failure(name, error)

    finished: dict[str, Fit] = {}

    def store() -> None:
        with job.batch():
            for name, fitted in finished.items():
                try:
                    rows[name] = catalog.save(job, name, fitted, True, superseded)
                except (InputError, FitError) as error:
                    rows[name] = _failure(name, error)
        finished.clear()

    with closing(run_tasks(tasks(), options.get("scheduler"), len(members))) as results:
        for name, fitted in results:
            if isinstance(fitted, Fit):
                finished[name] = fitted
            elif isinstance(fitted, InputError | FitError):
                rows[name] = _failure(name, fitted)
            else:
                raise fitted
            if sum(each.facts["seconds"] for each in finished.values()) > _SECONDS_A_BATCH:
                store()
    store()
    seals.affix(job, rows.values(), sums)
    return [rows[name] for name in members]


def _levels_named(options: Options) -> list[str]:
    return [level for level in ("session", "chamber") if options[level] is not None]


def _up_to_date(job: Job, name: str, options: Options, facts: Row) -> Row | None:
    """The stored row if it needs no refit. Only an outdated model is replaced without asking."""
    model = stored.find(job, name)
    if model.row["family"] != facts["family"] or model.refit_options != json.loads(
        json.dumps(options)
    ):
        catalog.claim(job, "model", name, replace=False)
    has_changed = set(model.row["fingerprint"].split()) - set(facts["fingerprint"].split())
    if has_changed or not model.row["fingerprint"] or model.version < model.method.version:
        return None
    if model.row["stale"]:  # the change has been undone since
        with job.transaction():
            job.rows("catalog:mark", name=name, stale=False)
    return model.row


def _attempt(name: str, task: Callable[[], Fit]) -> tuple[str, Fit | LegisdbError]:
    try:
        return name, task()
    except LegisdbError as error:
        return name, error


def refit(job: Job, name: str | None) -> pa.Table:
    """Fit a model or family again; with no name, every model that is stale or too old to use."""
    names = stored.every_name(job) if name is None else stored.named(job, name)
    if names == [name]:
        return _as_table([_refit(job, stored.find(job, names[0]))])
    every = stored.every(job)
    models = [model for each, model in every.items() if model and each in names]
    before = seals.current(job, models)
    if name is None:
        models = [model for model in models if not seals.is_unbroken(model, before)]
    staleness.share_a_scan(job, models)
    due = [*(model.name for model in models), *(each for each in names if not every.get(each))]
    rows, up_to_date = [], []
    for each in track(_sources_first(job, due), "Models"):
        try:
            model = stored.find(job, each)
            stale = True if name else staleness.checked(job, model)
            if stale or model.is_too_old:
                rows.append(_refit(job, model))
            elif stale is None:
                why = _out_of_reach(model, staleness.give_again(job, model), job.given)
                rows.append(
                    {"name": each, "note": f"Not checked, so not fitted again. {why}".strip()}
                )
            else:
                up_to_date.append(model.row)
        except (InputError, FitError) as error:
            rows.append(_failure(each, error))
    seals.affix(job, [*rows, *up_to_date], before)
    return _as_table(sorted(rows, key=lambda row: row["name"]))


def _sources_first(job: Job, names: Sequence[str]) -> list[str]:
    """These models in their order, except that each comes after those that it is built from."""
    sources = stored.sources(job)
    order = graphlib.TopologicalSorter({name: sources.get(name, ()) for name in names})
    return [name for name in order.static_order() if name in names]


def _refit(job: Job, model: StoredModel) -> Row:
    missing = staleness.give_again(job, model)
    if why := _out_of_reach(model, missing, job.given):
        raise InputError(why)
    fitted = _fit_alone(job, model.kind, model.refit_options, None)
    fitted.facts["family"] = model.row["family"]
    row = catalog.save(job, model.name, fitted, replace=True)
    staleness.mark_built_from(job, [model.name])
    kept = [f"{name} is not in the file, so the model's own copy was used." for name in missing]
    return row | {"note": " ".join([*kept, row["note"] or ""]).strip() or None}


def _out_of_reach(model: StoredModel, missing: list[str], given: Iterable[str]) -> str:
    """What to do about the tables of which the model kept no copy; empty if there are none."""
    lost = [f"{name} from {model.options[name]}" for name in missing if name not in given]
    if not lost:
        return ""
    return (
        f"{model.name!r} took its {' and its '.join(lost)}, and only a table or view stored in "
        "the database can be read again: not a data frame, a temporary table or another file. "
        f"Call {model.kind.verb} with it again, and replace := true."
    )


def _failure(name: str, error: LegisdbError) -> Row:
    return {"name": name, "note": f"Failed: {error}"}


def _as_table(rows: Sequence[Row]) -> pa.Table:
    return pa.table({name: [row.get(name) for row in rows] for name in sql.tables()["models"]})
