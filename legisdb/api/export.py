"""`export_models`: a small file with chosen models, and as much of the record as they need."""

from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from legisdb import sql
from legisdb.api.functions import function_list
from legisdb.errors import InputError, suggest
from legisdb.ingest.model.tables import PARENTS, TABLES
from legisdb.models import staleness
from legisdb.models.declaration import PREDICTS_VOTES
from legisdb.models.registry import able_to
from legisdb.parallel import threads
from legisdb.storage import destination, file, layout
from legisdb.storage.job import Job

# The tables whose rows export.sql chooses. Each of the others follows one of these.
_CHOSEN = (
    *("legislators", "service", "bills", "documents", "rollcalls", "amendments", "chambers"),
    *("stated_majorities", "stated_totals", "other_positions"),
)
# Small blocks waste a fifth less room.
_STORAGE: dict[str, Any] = file.STORAGE | {"default_block_size": "65536"}


def export(job: Job, path: str, options: Mapping[str, Any]) -> pa.Table:
    """Write the new file whole, and return one row about it."""
    destination.check(path, [job.file.key])
    if Path(path).exists() and not options["replace"]:
        raise InputError(
            f"{path} exists, and was left as it is. Name a new file, or pass replace := true "
            "(--replace in the shell)."
        )
    if Path(path).resolve() == Path(f"{job.file.key}.wal") or Path(f"{path}.wal").exists():
        raise InputError(f"{path} belongs to a database that is in use. Name a new file.")
    job.begin()
    models, evaluations = _models(job, options["models"]), _evaluations(job, options["evaluations"])
    ((had_votes, had_texts),) = job.rows("export:source")
    kept = {
        "votes": options["with_votes"] and had_votes,
        "texts": options["with_texts"] and had_texts,
    }
    tables = [(name, rows) for name, rows in _tables(job, models, evaluations, kept) if len(rows)]
    stale: staleness.Verdicts = {}

    def check() -> None:
        if had_votes and had_texts:
            stale.update(staleness.of_models(job, models))

    with destination.replacing(path) as draft, duckdb.connect(draft, config=_STORAGE) as new:
        # Checking reads the models' input again, which takes as long as writing them.
        steps: list[Callable[[], None]] = [check, partial(_fill, new, tables)]
        threads.each(lambda step: step(), steps)
        for name, verdict in stale.items():
            if verdict is not None:
                new.execute(sql.query("catalog:mark"), {"name": name, "stale": verdict})
        new.execute(
            sql.query("export:stamp"), kept | {"now": datetime.now(UTC).replace(tzinfo=None)}
        )
        new.commit()
        new.execute("CHECKPOINT")  # closing would too, but would not report a full disk
    outdated = ", ".join(name for name, verdict in stale.items() if verdict)
    summary = {
        "path": path,
        "models": models,
        "megabytes": round(Path(path).stat().st_size / 1e6, 1),
        "note": f"Stale, since their input has changed: {outdated}" if outdated else None,
    }
    return pa.Table.from_pylist([summary])


def _fill(new: duckdb.DuckDBPyConnection, tables: list[tuple[str, pa.Table]]) -> None:
    """Make an empty database a legisdb file with these rows. The caller commits them."""
    layout.install(new, function_list()).execute(sql.query("store:see_private_tables"))
    new.begin().execute(sql.query("chambers:withdraw"))
    for table, rows in tables:
        new.register("legisdb_rows", rows)
        new.execute(sql.query("store:insert", table=sql.identifier(table), owner=""))
    new.execute(sql.query("chambers:supply"))


def _models(job: Job, wanted: list[str] | None) -> list[str]:
    known = job.rows("export:models")
    if not known:
        raise InputError(f"{job.file.path} holds no model to export. Fit one first.")
    names = {name for row in known for name in row if name}
    _require("model", wanted or [], names)
    return [name for name, family in known if not wanted or name in wanted or family in wanted]


def _evaluations(job: Job, wanted: list[str] | None) -> list[str]:
    _require("evaluation", wanted or [], {name for (name,) in job.rows("export:evaluations")})
    return wanted or []


def _require(kind: str, wanted: list[str], known: set[str]) -> None:
    if unknown := [name for name in wanted if name not in known]:
        lines = (f"There is no {kind} named {name!r}.{suggest(name, known)}" for name in unknown)
        raise InputError("\n".join([*lines, "legisdb info lists them."]))


def _tables(
    job: Job, models: list[str], evaluations: list[str], kept: Mapping[str, bool]
) -> Iterator[tuple[str, pa.Table]]:
    """Each table's rows, in legisdb's own columns: what a user added is theirs to share."""
    columns = {t: ", ".join(map(sql.identifier, names)) for t, names in sql.tables().items()}
    for table, names in sql.tables().items():
        owner = "name" if table == "models" else "model" if "model" in names else "evaluation"
        if owner in names:
            fragments = {"table": table, "columns": columns[table], "owner": owner}
            chosen = evaluations if owner == "evaluation" else models
            yield table, job.table("export:owned", fragments, names=chosen)
    job.register("legisdb_kept_models", pa.table({"name": models}))
    job.rows(
        "export:choose", models=models, evaluations=evaluations, predicting=able_to(PREDICTS_VOTES)
    )
    job.cursor.execute(sql.query("export:follow", with_votes=str(kept["votes"])))
    rows = {name: _kept_rows(name) for name in TABLES}
    # Whoever a kept row names is kept. Voters need no search, since each has a seat.
    naming = [
        sql.query("export:named", rows=rows[name])
        for name in rows.keys() - {"legislators", "votes"}
        if "legislator_id" in sql.tables()[name] and TABLES[name].follows != "legislator_id"
    ]
    job.cursor.execute(sql.query("export:people", named=" UNION ".join(naming)))
    if not kept["texts"]:
        for table in ("documents", "amendments"):
            columns[table] = columns[table].replace('"text"', "NULL::VARCHAR AS text")
    for table in rows:
        if kept["votes"] or table != "votes":
            yield (
                table,
                job.table("export:record", {"rows": rows[table], "columns": columns[table]}),
            )


def _kept_rows(table: str) -> str:
    """The relation that holds the rows of a table of the record that go into the export."""
    if table in _CHOSEN:
        return f"legisdb_kept_{table}"
    if column := TABLES[table].follows:
        return sql.query(
            "export:following", table=table, id=column, parent=_kept_rows(PARENTS[column])
        )
    return table
