"""`legisdb predict`."""

from pathlib import Path
from typing import Any

import click

import legisdb
from legisdb import sql
from legisdb.cli._options import database_argument, options_of
from legisdb.cli._output import output_options, write
from legisdb.ingest.documents import read_text


@click.command("predict")
@database_argument
@click.argument("model")
@click.argument("draft", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@options_of("predict_text")
@output_options
def command(
    database: str, model: str, draft: Path, format_: str | None, output: str | None, **options: Any
) -> None:
    """Predict each member's vote on DRAFT: a text, PDF or Word file."""
    with legisdb.connect(database, read_only=True) as db:
        predictions = db.predict_text(model, read_text(draft), **options)
        db.register("legisdb_predictions", predictions.to_arrow_table())
        write(db.sql(sql.query("named_predictions")), format_, output)
