"""`legisdb fetch`."""

from typing import Any

import click

from legisdb.api.verb import VERBS
from legisdb.cli._database import open_to_fill
from legisdb.cli._import_report import print_report, verbose_option
from legisdb.cli._options import database_argument, given, options_of

# Each is an option of the command, and `fetch_` and its name is the verb.
_PUBLISHERS = ("voteview", "congress", "bills", "openstates", "legiscan", "howtheyvote")


@click.command("fetch")
@database_argument
@click.option(
    "--voteview",
    multiple=True,
    metavar="CONGRESS",
    help="Votes and members since 1789, from Voteview: 118, 110-118 or all.",
)
@click.option(
    "--congress",
    type=int,
    metavar="CONGRESS",
    help="Official roll calls since 1989, with members and the bills voted on.",
)
@click.option(
    "--bills", type=int, metavar="CONGRESS", help="Every bill since 2003, with its history."
)
@click.option("--openstates", metavar="STATE", help="A state's session, from Open States.")
@click.option("--legiscan", metavar="STATE", help="A state's session, from LegiScan.")
@click.option("--howtheyvote", is_flag=True, help="The European Parliament, from HowTheyVote.eu.")
@click.option("--session", help="The state's session; its latest regular one if not given.")
@options_of(*(f"fetch_{name}" for name in _PUBLISHERS), omit=("verbose",))
@verbose_option
def command(database: str, **flags: Any) -> None:
    """Download a legislature's record from its publisher, and import what is new."""
    from legisdb.ingest.fetch.transport import DownloadError

    asked = {name: flags.pop(name) for name in _PUBLISHERS}
    # Congress 0 equals False, but was asked for, and is refused by the verb.
    chosen = [
        name for name, value in asked.items() if value not in (None, ()) and value is not False
    ]
    if len(chosen) != 1:
        raise click.UsageError(f"Give one of {', '.join(f'--{name}' for name in _PUBLISHERS)}.")
    (publisher,) = chosen
    verb, options = f"fetch_{publisher}", given(flags)
    if unknown := sorted(options.keys() - VERBS[verb].parameters.keys()):
        flag = f"--{'no-' * (options[unknown[0]] is False)}{unknown[0]}"
        raise click.UsageError(f"{flag} does not go with --{publisher}.")
    what = [] if asked[publisher] is True else [asked[publisher]]
    try:
        with open_to_fill(database) as db:
            report = getattr(db, verb)(*what, **options)
            print_report(report.fetchall())
            some_failed = len(report.filter("status = 'refit' AND detail LIKE 'Failed:%'"))
    except DownloadError as error:
        if error.report:
            print_report([tuple(row.values()) for row in error.report.to_pylist()])
        raise
    if some_failed:
        raise click.ClickException("The record is up to date, but some models failed.")
