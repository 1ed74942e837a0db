"""Spares `refit` from reading the input of models whose part of the record is as it was.

A user may edit any table, and no import records that. So DuckDB sums a hash of the rows of each
table and session, which takes one scan for all the models. A model's seal digests the sums in its
footprint, as they were when it was last known to be up to date.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from typing import Any

from legisdb import sql
from legisdb.models import footprint
from legisdb.models.declaration import Kind
from legisdb.models.footprint import Footprint, Part, Parts
from legisdb.models.options import Options
from legisdb.models.stored import StoredModel
from legisdb.storage.job import Job

# The first of these that a table has ties its rows to sessions. A bill goes by its id.
_PLACED_BY = ("session", "rollcall_id", "doc_id", "amendment_id", "bill_id", "legislature")


def current(job: Job, models: Sequence[StoredModel]) -> dict[str, str]:
    """The digest of each model's footprint as it is now, if that covers all of its input."""
    footprints = {model.name: footprint.of(job, model) for model in models}
    footprints = {
        name: one
        for name, one in footprints.items()
        if not one.has_other_input and not one.is_everywhere
    }
    if len(footprints) <= 2:  # reading so few again is as quick
        return {}
    sums = _sums(job, list(footprints.values()))
    parts, release = Parts(sums), version("legisdb")
    return {
        name: _digest(release, *sorted(repr((part, sums[part])) for part in one.among(parts)))
        for name, one in footprints.items()
    }


def before_fitting(job: Job, kind: Kind, members: Mapping[str, Options]) -> dict[str, str]:
    """`current`, for the models that these options are about to make."""
    return current(job, [StoredModel(name, kind, dict(one), {}) for name, one in members.items()])


def is_unbroken(model: StoredModel, now: Mapping[str, str]) -> bool:
    """Whether the model is up to date, by the digests that `current` gave."""
    if model.is_too_old or model.row["stale"] is not False:
        return False
    return model.name in now and model.row["seal"] == _digest(
        model.row["fingerprint"], now[model.name]
    )


def affix(job: Job, rows: Iterable[Mapping[str, Any]], before: Mapping[str, str]) -> None:
    """Seal these rows of `models`, fitted or found up to date after `current` gave `before`."""
    seals = {
        row["name"]: _digest(row["fingerprint"], before[row["name"]])
        for row in rows
        if row["name"] in before and "fingerprint" in row  # a fit that failed has none
    }
    if seals:
        with job.transaction():
            job.rows("seals:affix", names=list(seals), seals=list(seals.values()))


def _sums(job: Job, footprints: Sequence[Footprint]) -> dict[Part, int]:
    sums = {}
    opened = {(where, when): day for where, when, day in job.rows("seals:opening_days")}
    # A person's row is summed with each row that names them.
    for table in sorted(set().union(*(one.tables for one in footprints)) - {"legislators"}):
        named = {one.legislature for one in footprints if table in one.tables}
        columns = sql.tables()[table]
        by = "bill_id" if table == "bills" else next(c for c in _PLACED_BY if c in columns)
        fragments = {
            "table": sql.query("seals:documents") if table == "documents" else table,
            "places": sql.query(f"seals:by_{by}"),
            "person": "legisdb_row.legislator_id"
            if "legislator_id" in columns
            else "NULL::VARCHAR",
        }
        wanted = None if None in named else sorted(map(str, named))
        for row in job.table("seals:sums", fragments, legislatures=wanted).to_pylist():
            place = row["legislature"], row["session"]
            sums[Part(table, *place, None, opened.get(place))] = row["total"]
    return sums


def _digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:32]
