"""`legisdb evaluate`."""

from itertools import count
from typing import Any

import click

from legisdb import sql
from legisdb.api.verb import VERBS
from legisdb.cli._database import open_to_fit
from legisdb.cli._inputs import encoding_option, read_in_encoding
from legisdb.cli._options import database_argument, options_of
from legisdb.cli._output import output_options, write

_METHOD = VERBS["evaluate"].parameters["method"]
_COLUMNS = {
    True: "evaluation, outcome, method, n_bills, auc, log_loss, calibration_error, note",
    False: "* EXCLUDE (outcome, n_bills, auc)",
}


@click.command(
    "evaluate",
    help=f"Score held-out votes or bills. METHOD is one of {', '.join(_METHOD.choices)}.",
)
@database_argument
@click.argument(
    "method",
    type=click.Choice(_METHOD.choices, case_sensitive=False),
    default=_METHOD.option.default,
    metavar="[METHOD]",
)
@click.option("--name", help="The name under which it is stored. [default: the method's]")
@options_of("evaluate", omit=["method"])
@encoding_option
@output_options
def command(
    database: str,
    name: str | None,
    encoding: str | None,
    format_: str | None,
    output: str | None,
    **options: Any,
) -> None:
    options = read_in_encoding(options, encoding, "evaluate")
    with open_to_fit(database, options) as db:
        if name is None:
            name, taken = options["method"], sql.query("catalog:evaluation_taken")
            numbered = (f"{options['method']}_{n}" for n in count(2))
            while not options["replace"] and db.execute(taken, {"name": name}).fetchall():
                name = next(numbered)
        write(
            db.evaluate(name, **options).select(_COLUMNS[options["method"] == "bills"]),
            format_,
            output,
        )
