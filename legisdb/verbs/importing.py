"""Verbs that bring a legislature's record into the file."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypedDict, Unpack

from legisdb.job import Job
from legisdb.options import Option
from legisdb.verb import verb

Table = Literal[
    "legislators",
    "legislator_ids",
    "service",
    "bills",
    "sponsors",
    "documents",
    "rollcalls",
    "votes",
    "matrix",
]


class Importing(TypedDict, total=False):
    legislature: Annotated[
        str | None, Option("Label your rows that name no legislature, and prefix their ids.")
    ]
    session: Annotated[str | None, Option("Label your rows that name no session.")]
    chamber: Annotated[str | None, Option("Label your rows that name no chamber.")]
    update: Annotated[bool, Option("Take corrections to what is stored.", False)]
    skip_bad: Annotated[bool, Option("Load the good files of a batch and list the rest.", False)]
    columns: Annotated[object, Option("Your names for columns, as in legislator_id=member.")]
    coding: Annotated[
        object, Option("Your codes for yea, nay, present, absent and skip, as in yea=1,2,3.")
    ]
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, Option("Whether 03/04/2021 has the day or the month first.")
    ]


class ImportingFiles(Importing, total=False):
    table: Annotated[Table | None, Option("What your files hold, if their names do not say.")]
    encoding: Annotated[
        str | None, Option("The encoding of text files, if not Unicode or Windows-1252.")
    ]
    addresses: Annotated[object, Option("The address each path came from, to record as origin.")]


def _write(job: Job, batch: Any, settings: Any) -> Any:
    from legisdb import catalog
    from legisdb.ingest.importer import import_batch

    return import_batch(
        job.cursor, job.transaction, batch, settings, lambda: catalog.check_staleness(job)
    )


@verb(example="db.import_files(['votes.csv', 'rolls/'])", writes=True)
def import_files(
    job: Job,
    paths: Annotated[list[str], Option("Files, folders and archives.")],
    **options: Unpack[ImportingFiles],
) -> Any:
    """Import files, folders and archives, all or nothing, and list what was done."""
    from legisdb import threads
    from legisdb.ingest.files import workspace
    from legisdb.ingest.reading import read_paths
    from legisdb.ingest.settings import Settings

    addresses = options.pop("addresses")
    settings = Settings.of(**options)
    with workspace(settings) as space:
        origins = addresses if isinstance(addresses, Mapping) else {}
        batch = read_paths(paths, space, threads.count(), origins)
    return _write(job, batch, settings)


@verb(example="db.import_tables({'votes': frame})", writes=True)
def import_tables(
    job: Job,
    tables: Annotated[object, Option("Data frames or Arrow tables, by the name of their table.")],
    **options: Unpack[Importing],
) -> Any:
    """Import data frames as the plain tables, all or nothing, and list what was done."""
    from legisdb.ingest.reading import read_frames
    from legisdb.ingest.settings import Settings

    settings = Settings.of(**options)
    return _write(job, read_frames(tables, settings), settings)
