"""`legisdb export`."""

from typing import Any

import click

import legisdb
from legisdb.cli._options import database_argument, options_of


@click.command("export")
@database_argument
@click.argument("path", metavar="OUT")
@click.argument("more", metavar="", nargs=-1)
@options_of("export_models")
def command(database: str, path: str, more: tuple[str, ...], **options: Any) -> None:
    """Write a small file with chosen models, to hand on or deploy.

    \b
        legisdb export demo.duckdb small.duckdb --models house bills
    """
    if more:
        if not options["models"]:
            raise click.UsageError(f"Name the models after --models: --models {' '.join(more)}")
        options["models"] += more
    with legisdb.connect(database, read_only=True) as db:
        ((_, models, megabytes, note),) = db.export_models(path, **options).fetchall()
    click.echo(f"Wrote {path} ({megabytes} MB) with {', '.join(models)}.")
    if note:
        click.echo(note, err=True)
