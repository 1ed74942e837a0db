"""`legisdb sql`."""

import click

import legisdb
from legisdb.cli._options import database_argument
from legisdb.cli._output import output_options, write


@click.command("sql")
@database_argument
@click.argument("query")
@output_options
def command(database: str, query: str, format_: str | None, output: str | None) -> None:
    """Run SQL, legisdb's own functions included."""
    with legisdb.connect(database) as db:
        write(db.sql(query), format_, output)
