"""`legisdb evaluate`."""

from itertools import chain, count
from typing import Any

import click

import legisdb
from legisdb import sql
from legisdb.api.verb import VERBS
from legisdb.cli._database import open_to_fit
from legisdb.cli._inputs import encoding_option, read_in_encoding
from legisdb.cli._options import database_argument, options_of
from legisdb.cli._output import output_options, write

_METHOD = VERBS["evaluate"].parameters["method"]
_FOR_BILLS = "evaluation, outcome, method, n_bills, auc, log_loss, calibration_error, note"
_FOR_VOTES = "* EXCLUDE (outcome, n_bills, auc)"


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
        method = options["method"]
        if name is None:
            name = method if options["replace"] else _free_name(db, method)
        columns = _FOR_BILLS if method == "bills" else _FOR_VOTES
        write(db.evaluate(name, **options).select(columns), format_, output)


def _free_name(db: legisdb.Database, method: str) -> str:
    """The first of `method`, `method_2`, `method_3` and so on that no evaluation has."""
    taken = sql.query("catalog:evaluation_taken")
    names = chain([method], (f"{method}_{n}" for n in count(2)))
    return next(name for name in names if not db.execute(taken, {"name": name}).fetchall())
