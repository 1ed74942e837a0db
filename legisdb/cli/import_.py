"""`legisdb import`."""

from typing import Any

import click

import legisdb
from legisdb.cli._options import database_argument, options_of


@click.command("import")
@database_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@options_of("import_files")
def command(database: str, paths: tuple[str, ...], **options: Any) -> None:
    """Import files, folders and archives."""
    with legisdb.connect(database) as db:
        db.import_files(list(paths), **options).show()
