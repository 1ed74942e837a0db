"""Notices a model or evaluation whose input has changed, by reading that input again.

A fingerprint is the kind's own digest, then `option=digest` for each other table that was given.
A model of votes adds its number of roll calls, so that most updates show before any vote is read.
Only the parts that were stored are compared. A verdict is None if the input is out of reach.
After an import, only those are read whose footprint it touched.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from legisdb import sql
from legisdb.data import scope, votes
from legisdb.errors import LegisdbError, TooLargeError
from legisdb.models import footprint, stored
from legisdb.models.declaration import Kind
from legisdb.models.footprint import Part, Parts
from legisdb.models.stored import StoredModel
from legisdb.progress import track
from legisdb.storage import catalog
from legisdb.storage.job import Job

Verdicts = dict[str, bool | None]
Found = Mapping[str, StoredModel | None]  # None for one that a later release made

_EXTENT = "n_rollcalls="


def fingerprint(job: Job, kind: Kind, own_digest: str) -> str:
    """The fingerprint of a fit that read what `own_digest` covers and the job's given tables."""
    parts = [own_digest]
    for name in sorted(job.given.keys() - kind.reads):
        rows = job.table("catalog:as_text", {"table": job.source(name)})
        parts.append(f"{name}={catalog.digest(rows)}")
    return " ".join(parts)


def extent(job: Job, options: Mapping[str, Any]) -> list[str]:
    """The part of a model's fingerprint that counts its roll calls, if it reads any."""
    return [f"{_EXTENT}{votes.count_rollcalls(job, options)}"] if "venue" in options else []


def give_again(job: Job, model: StoredModel) -> list[str]:
    """Give the job the tables that the model's options name. Returns the options out of reach.

    For those, the model's own copy is given if it kept one.
    """
    job.given.clear()
    kind, missing = model.kind, []
    for name, label in model.tables_named.items():
        option = model.parameters[name].option
        if option.names_model and (
            label.lower() in option.keywords or job.rows("catalog:named", name=label)
        ):
            continue
        rows = _table_in_file(job, label)
        if rows is None:
            missing.append(name)
            rows = job.table(kind.kept[name], name=model.name) if name in kind.kept else None
        if rows is not None:
            job.give(name, label, rows, option.columns or {})
    return missing


def _table_in_file(job: Job, name: str) -> pa.Table | None:
    if not (found := job.rows("catalog:stored", name=name)):
        return None
    try:
        return job.table("catalog:whole", {"table": found[0][0]})
    except (duckdb.CatalogException, duckdb.BinderException):  # a view of something that is gone
        return None


def of_models(job: Job, names: Collection[str]) -> Verdicts:
    """Whether each model's input has changed since its fit."""
    models = stored.every(job)
    return _verdicts(job, {name: models[name] for name in models if name in names}, "fit")


def of_evaluations(job: Job, names: Collection[str]) -> Verdicts:
    """Whether each evaluation's input has changed since it was made."""
    found = stored.evaluations(job)
    return _verdicts(job, {name: found[name] for name in found if name in names}, "evaluate")


def share_a_scan(job: Job, models: Sequence[StoredModel]) -> None:
    """Have the job read these models' votes together, if they are several."""
    if len(models) > 1:
        legislatures = {model.row["legislature"] for model in models}
        sessions = {model.row["session"] for model in models}
        looks_back = any(model.options.get("lookback") for model in models)
        within: dict[str, Any] = dict.fromkeys(scope.LEVELS)
        if len(legislatures) == 1:
            within["legislature"] = legislatures.pop()
        if not looks_back and None not in sessions:
            within["session"] = sorted(sessions)
        job.wider_scope = within


def _verdicts(job: Job, found: Found, module: str) -> Verdicts:
    if module == "fit":
        share_a_scan(job, [model for model in found.values() if model])
    verdicts: Verdicts = {}
    known: Verdicts = {}  # those that differ only in name and seed share one reading
    for name, model in track(found.items(), "Checking models"):
        if model is None:
            verdicts[name] = None
            continue
        alike = [model.row[column] for column in ("fingerprint", "stale")], model.version
        if (key := repr([alike, model.options | {"seed": None}])) not in known:
            known[key] = is_stale(job, model, module)
        verdicts[name] = known[key]
    return verdicts


def is_stale(job: Job, model: StoredModel, module: str = "fit") -> bool | None:
    """The verdict on a model, or with the module "evaluate" on an evaluation."""
    too_old = module == "fit" and model.is_too_old  # an evaluation keeps no model to be read
    # An export lacks its models' input, so it keeps the verdicts of the day it was made.
    if job.rows("info:partial") or too_old or not model.row["fingerprint"]:
        return model.row["stale"]
    try:
        missing = set(give_again(job, model)) - job.given.keys()
        if missing.intersection(model.kind.reads):
            return None
        counted = [part for part in model.row["fingerprint"].split() if part.startswith(_EXTENT)]
        if counted and counted != extent(job, model.options):
            return True
        now = fingerprint(job, model.kind, model.kind.code(module).fingerprint(job, model))
    except TooLargeError:
        return None
    except LegisdbError:  # what was fitted once can no longer be read
        return True
    unmatched = set(model.row["fingerprint"].split()) - {*now.split(), *counted}
    if any(part.partition("=")[0] not in missing for part in unmatched):
        return True
    return None if unmatched else False


def mark_all(job: Job) -> None:
    """Set `stale` in `models` and `evaluations`. The caller holds the transaction."""
    _mark(job, stored.every(job), "fit")
    _mark(job, stored.evaluations(job), "evaluate")


def mark_touched(job: Job, tables: set[str], places: Sequence[tuple[Any, ...]]) -> None:
    """As `mark_all`, for those that changes to these tables and `Part`s may have affected."""
    parts = Parts(Part(*place) for place in places)

    def is_reached(model: StoredModel | None) -> bool:
        own = footprint.of(job, model) if model else footprint.Footprint()
        return bool(own.tables & tables) if own.is_everywhere else any(own.among(parts))

    for found, module in ((stored.every(job), "fit"), (stored.evaluations(job), "evaluate")):
        _mark(job, {name: model for name, model in found.items() if is_reached(model)}, module)


def _mark(job: Job, found: Found, module: str) -> None:
    for name, stale in _verdicts(job, found, module).items():
        if (model := found[name]) is None or model.row["stale"] != stale:
            query = "catalog:mark" if module == "fit" else "catalog:mark_evaluation"
            job.rows(query, name=name, stale=stale)


def checked(job: Job, model: StoredModel) -> bool | None:
    """The verdict on one model, which is marked with it."""
    with job.transaction():
        if (stale := is_stale(job, model)) != model.row["stale"]:
            job.rows("catalog:mark", name=model.name, stale=stale)
    return stale


def mark_built_from(job: Job, sources: Sequence[str]) -> None:
    """Check the models that are built from `sources`, which were just fitted or dropped."""
    if names := [name for name, own in stored.sources(job).items() if set(own) & set(sources)]:
        with job.transaction():
            models = stored.every(job)
            _mark(job, {name: models[name] for name in names if name in models}, "fit")


def noted(job: Job, name: str, rows: pa.Table) -> pa.Table:
    """A model's results, with a `note` on each row if the model is marked stale."""
    if "note" not in rows.column_names:
        rows = rows.append_column("note", pa.nulls(len(rows), pa.string()))
    if not stored.find(job, name).row["stale"]:
        return rows
    warning = f"stale model: its input has changed, so CALL refit({sql.literal(name)})"
    both = pc.binary_join_element_wise(warning, rows["note"].cast(pa.string()), "; ")
    return rows.drop_columns("note").append_column("note", both.fill_null(warning))
