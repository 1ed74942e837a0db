"""Verbs that bring a legislature's record into the file."""

from typing import Annotated, Any

from legisdb.job import Job
from legisdb.options import Option
from legisdb.verb import verb

Legislature = Annotated[str | None, Option("Label rows that name no legislature.")]
Update = Annotated[bool, Option("Take corrections to rows that are already stored.", False)]


def _import(job: Job, tables: dict[str, Any]) -> Any:
    import pyarrow as pa

    from legisdb import catalog
    from legisdb.ingest.loader import load

    with job.transaction():
        load(job.cursor, tables)
        catalog.check_staleness(job)
    return pa.table({"table": list(tables), "rows": [len(t) for t in tables.values()]})


@verb(example="db.import_files('tables')", writes=True)
def import_files(
    job: Job,
    paths: Annotated[list[str], Option("Files, folders and archives.")],
    *,
    legislature: Legislature = None,
    update: Update = False,
) -> Any:
    """Import files, folders and archives."""
    from pathlib import Path

    from legisdb.ingest.tabular import read_table

    files = [f for p in map(Path, paths) for f in (sorted(p.iterdir()) if p.is_dir() else [p])]
    import pyarrow as pa

    found: dict[str, list[Any]] = {}
    for file in files:
        found.setdefault(file.stem, []).append(read_table(file, {}))
    return _import(
        job, {k: pa.concat_tables(v, promote_options="permissive") for k, v in found.items()}
    )


@verb(example="db.import_tables({'votes': frame})", writes=True)
def import_tables(
    job: Job,
    tables: Annotated[object, Option("Data frames or Arrow tables, by the name of the plain table.")],
    *,
    legislature: Legislature = None,
    update: Update = False,
) -> Any:
    """Import data frames as the plain tables."""
    import pyarrow as pa

    return _import(job, {name: pa.table(frame) for name, frame in tables.items()})
