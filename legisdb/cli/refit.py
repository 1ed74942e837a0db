"""`legisdb refit`."""

import click

from legisdb.cli._database import open_to_fit
from legisdb.cli._options import database_argument
from legisdb.cli._output import output_options
from legisdb.cli.fit import write_fits


@click.command("refit")
@database_argument
@click.argument("name", required=False)
@output_options
def command(database: str, name: str | None, format_: str | None, output: str | None) -> None:
    """Fit the model or family NAME again with its stored options, or every stale model."""
    with open_to_fit(database, {}) as db:
        rows = db.refit(name)
        if not len(rows):
            click.echo("No model is stale.", err=True)
        write_fits(rows, format_, output)
