"""`legisdb import`."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import click

from legisdb.cli._database import open_to_fill
from legisdb.cli._import_report import print_report, verbose_option
from legisdb.cli._options import database_argument, options_of
from legisdb.errors import LegisdbError
from legisdb.ingest.model.advice import as_path, quoted


@contextmanager
def _stand_in(database: str) -> Iterator[str]:
    """A copy to try an import on, since even opening a file may create or upgrade it."""
    with tempfile.TemporaryDirectory(prefix="legisdb-") as folder:
        copy = str(Path(folder, "copy.duckdb"))
        for suffix in ("", ".wal") if Path(database).exists() else ():
            if Path(database + suffix).exists():
                shutil.copyfile(database + suffix, copy + suffix)
        try:
            yield copy
        except LegisdbError as error:
            message = str(error).replace(quoted([copy]), quoted([as_path(database)]))
            raise LegisdbError(message) from None


@click.command("import")
@database_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@options_of("import_files", omit=("columns", "coding", "verbose"))
@click.option(
    "--column",
    "--columns",
    "columns",
    multiple=True,
    metavar="OURS=YOURS",
    help="Your name for a column, as in legislator_id=member or votes.position=cast. "
    "Repeat an id to make it from several, or from @file, @sheet, @folder or @row.",
)
@click.option(
    "--coding",
    multiple=True,
    metavar="POSITION=CODES",
    help="Your codes for yea, nay, present, absent and skip, as in yea=1,2,3.",
)
@verbose_option
def command(database: str, paths: tuple[str, ...], **options: Any) -> None:
    """Import files, folders and archives, recognising each by its content."""
    place = _stand_in(database) if options["dry_run"] else nullcontext(database)
    with place as path, open_to_fill(path) as db:
        report = db.import_files(list(paths), **options).fetchall()
    print_report(report)
