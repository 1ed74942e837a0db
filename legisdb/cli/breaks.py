"""`legisdb breaks`."""

from typing import Any

import click

import legisdb
from legisdb import sql
from legisdb.cli._options import database_argument
from legisdb.cli._output import output_options, write
from legisdb.data import scope
from legisdb.data.people import find
from legisdb.errors import spelled


@click.command("breaks")
@database_argument
@click.option(
    "--by",
    type=click.Choice(["subject", "member", "vote"], case_sensitive=False),
    default="subject",
    show_default=True,
    help="A row for each member and subject, each member, or each vote.",
)
@click.option("--member", help="Only this member, by id or name.")
@click.option("--subject", help="Only bills on this subject.")
@click.option("--legislature", help="Only this legislature.")
@click.option("--session", help="Only this session, or these, with commas between.")
@click.option("--chamber", help="Only this chamber.")
@output_options
def command(
    database: str,
    by: str,
    member: str | None,
    subject: str | None,
    format_: str | None,
    output: str | None,
    **filters: Any,
) -> None:
    """List who voted against most of their party, and on what."""
    with legisdb.connect(database, read_only=True) as db:
        known = db.sql(sql.query("scope:known")).to_arrow_table().to_pylist()
        within = scope.among(known, filters)
        if member:
            people = db.sql(sql.query("breaks:people"), within).to_arrow_table()
            found = find(people, member, "--member", among="those who sat")
            member = people["legislator_id"].filter(found)[0].as_py()
        if subject:
            subjects = db.sql(sql.query("breaks:subjects")).fetchall()
            subject = spelled("subject", subject, (name for (name,) in subjects))
        chosen = {"member": member, "subject": subject}
        write(db.sql(sql.query(f"breaks:{by}"), within | chosen), format_, output)
