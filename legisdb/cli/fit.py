"""`legisdb fit`."""

from typing import Any

import click

from legisdb.cli._database import open_to_fit
from legisdb.cli._inputs import encoding_option, read_in_encoding
from legisdb.cli._options import database_argument, given, options_of
from legisdb.cli._output import output_options, write
from legisdb.models import registry, votes

_KINDS = {name: kind for name, kind in registry.KIND_OF.items() if kind.command == "fit"}


@click.command("fit", help=f"Fit a model. METHOD is one of {', '.join(_KINDS)}.")
@database_argument
@click.argument(
    "method",
    type=click.Choice(list(_KINDS), case_sensitive=False),
    default=votes.KIND.methods[0].name,
    metavar="[METHOD]",
)
@click.option("--name", required=True, help="The name under which the model is stored.")
@options_of(*dict.fromkeys(kind.verb for kind in _KINDS.values()), omit=["method"])
@encoding_option
@output_options
def command(
    database: str,
    method: str,
    name: str,
    encoding: str | None,
    format_: str | None,
    output: str | None,
    **flags: Any,
) -> None:
    kind = _KINDS[method]
    options = given(flags) | ({"method": method} if "method" in kind.parameters else {})
    options = read_in_encoding(options, encoding, kind.verb)
    with open_to_fit(database, options) as db:
        write_fits(getattr(db, kind.verb)(name, **options), format_, output)


def write_fits(rows: Any, format_: str | None, output: str | None) -> None:
    """Write a row for each model, and end in failure if any could not be fitted."""
    write(rows, format_, output)
    if len(rows.filter("note LIKE 'Failed:%'")):
        raise click.ClickException("Some models failed; the others are stored.")
