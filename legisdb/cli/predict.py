"""`legisdb predict`."""

from pathlib import Path
from typing import Any

import click
import duckdb

import legisdb
from legisdb import sql
from legisdb.api.verb import VERBS
from legisdb.cli import _bills
from legisdb.cli._inputs import encoding_option, read_in_encoding
from legisdb.cli._options import database_argument, given, options_of
from legisdb.cli._output import choose_format, output_options, write
from legisdb.cli._table import printable
from legisdb.ingest.files import read_text
from legisdb.models.declaration import EXPLANATIONS, TALLIES
from legisdb.models.registry import METHODS

_PARTS = {
    "tally": "Expected tally, with a 90% interval",
    "doubtful": "Members most in doubt",
    "lobby": "Members most worth lobbying: those in doubt if the vote is close",
    "explain": "Expected yeas, and those that each thing adds",
    "similar": "Similar bills",
    "whip": "Whip list",
    "members": "Members",
}
# The parts of the summary, in order, each with what a method must be able to do.
_SUMMARY = dict.fromkeys(["similar", "explain"], EXPLANATIONS)
_SUMMARY |= dict.fromkeys(["doubtful", "lobby", "tally"], TALLIES)
_ORDERS = {
    "members": "p.p_yea",
    "whip": "-p.place",
    "doubtful": "-abs(p.p_yea - 0.5)",
    "lobby": "-abs(p.p_yea_if_close - 0.5)",
}
_OF_TWO = {"doubtful": "Members who move most", "tally": "Expected tallies, with 90% intervals"}


@click.command("predict")
@database_argument
@click.argument("model")
@click.argument("inputs", nargs=-1, metavar="[DRAFT [OTHER] | BILL...]")
@click.option(
    "--show",
    type=click.Choice(list(_PARTS), case_sensitive=False),
    help="The one table to write. [default: members, and a summary under a forecast's table]",
)
@options_of("explain_text", "compare_texts", "predict_bills", omit=["other_text", "bill"])
@encoding_option
@output_options
def command(
    database: str,
    model: str,
    inputs: tuple[str, ...],
    show: str | None,
    encoding: str | None,
    format_: str | None,
    output: str | None,
    **flags: Any,
) -> None:
    """Predict the vote on DRAFT (a text, PDF or Word file), or on each BILL, by its id.

    With OTHER, a second draft, or an option such as --other-sponsor, compare the two.
    With a bill model, say how far each BILL, or each of a session's bills, will get.
    """
    options = given(flags)
    with legisdb.connect(database, read_only=True) as db:
        if _bills.is_bill_model(db, model):
            options = read_in_encoding(options | given({"show": show}), encoding, "predict_bills")
            write(_bills.forecasts(db, model, inputs, options), format_, output)
        elif not inputs or options.keys() & VERBS["predict_bills"].parameters:
            raise click.UsageError(_bills.NOT_FOR_VOTES.format(model=model))
        else:
            _votes(db, model, show, options | _drafts(db, inputs, encoding), format_, output)


def _votes(
    db: legisdb.Database,
    model: str,
    show: str | None,
    options: dict[str, Any],
    format_: str | None,
    output: str | None,
) -> None:
    two = _compares_two(options)
    if two and show in ("explain", "similar", "lobby", "whip"):
        raise click.UsageError(f"--show {show} takes one draft at a time.")
    rows = _part(db, model, show or "members", options)
    if output or choose_format(format_, output) != "table":
        write(rows, format_, output)
        return
    _print(rows)
    if show:
        return
    # The summary comes last, where a long list of members does not scroll it away.
    ((method,),) = db.sql(sql.query("catalog:method"), [model]).fetchall()
    several = len(options.get("bill", ())) > 1
    for part in _OF_TWO if two else ("lobby", "tally") if several else _SUMMARY:
        if _SUMMARY[part] in METHODS[method].abilities:
            click.echo(f"\n{(_OF_TWO if two else _PARTS)[part]}:")
            rows = _part(db, model, part, {"top": 5} | options)
            _print(rows.filter("kind <> 'similar bill'") if part == "explain" else rows)


def _compares_two(options: dict[str, Any]) -> bool:
    return any(name.startswith("other_") for name in options)


def _drafts(db: legisdb.Database, inputs: tuple[str, ...], encoding: str | None) -> dict[str, Any]:
    """The options that give one or two files' texts, or else bills' ids."""
    if others := [name for name in inputs if not Path(name).exists() or Path(name).is_dir()]:
        for (name,) in db.sql(sql.query("drafts:unknown_bills"), [others]).fetchall():
            raise click.UsageError(f"There is no file or bill {name!r}.")
        if len(others) < len(inputs):
            raise click.UsageError("Give files or ids. --other-bill compares a file with a bill.")
        return {"bill": others}
    if len(inputs) > 2:
        raise click.UsageError("Give one draft, or two to compare.")
    texts = (read_text(Path(name), encoding) for name in inputs)
    return dict(zip(("text", "other_text"), texts, strict=False))


def _print(rows: duckdb.DuckDBPyRelation) -> None:
    """As a table, with a note that every row has given once, below it."""
    rows = rows.materialize()
    notes = {name: rows.unique(name).fetchall() for name in rows.columns if name.endswith("note")}
    shared = {name: found[0][0] for name, found in notes.items() if len(found) == 1}
    write(rows.select(*(name for name in rows.columns if name not in shared)))
    for name, note in shared.items():
        if note:
            click.echo(f"{name}: {printable(note)}")


def _part(
    db: legisdb.Database, model: str, part: str, options: dict[str, Any]
) -> duckdb.DuckDBPyRelation:
    """One of `_PARTS`. A part that lists members has their names, and is in its own order."""
    two = _compares_two(options)
    verb = {
        "tally": "compare_tallies" if two else "predict_text_tally",
        "lobby": "whip_list",
        "whip": "whip_list",
        "explain": "explain_text",
        "similar": "similar_bills",
    }.get(part, "compare_texts" if two else "predict_text")
    taken = {name: value for name, value in options.items() if name in VERBS[verb].parameters}
    rows = getattr(db, verb)(model, **taken)
    if "bill_id" in rows.columns and part != "similar":
        rows = rows.select(f"{'bill_id, ' if 'bill' in options else ''}* EXCLUDE (bill_id)")
    if part == "lobby":
        rows = rows.select("* EXCLUDE (place, stance, needed)")
    if part not in _ORDERS:
        return rows
    db.register("legisdb_predictions", rows.to_arrow_table())
    order = "abs(p.change)" if two else _ORDERS[part]
    groups = "p.bill_id, p.chamber" if "bill_id" in rows.columns else "p.chamber"
    top = VERBS["explain_text"].parameters["top"].check(options.get("top"))
    date = VERBS["predict_text"].parameters["date"].check(options.get("date"))
    whole = part in ("members", "whip")
    query = sql.query("named_predictions", order=order, groups=groups)
    return db.sql(query, {"model": model, "top": None if whole else top, "date": date})
