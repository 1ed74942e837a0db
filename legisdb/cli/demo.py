"""`legisdb demo`."""

from itertools import count
from pathlib import Path

import click

import legisdb
from legisdb import sql
from legisdb.cli._output import write


@click.command("demo")
@click.argument("database", metavar="[DB]", required=False, type=click.Path(path_type=Path))
def command(database: Path | None) -> None:
    """Simulate a legislature, fit and evaluate models on it, and leave the file to explore."""
    from legisdb.simulate import simulate

    if database is None:
        names = (Path(f"demo{f'-{n}' if n > 1 else ''}.duckdb") for n in count(1))
        database = next(name for name in names if not name.exists())
    elif database.exists():
        raise click.ClickException(f"{database} exists, and was left as it is. Name a new file.")
    click.echo("This legislature is simulated: no member, bill or vote in it is real.")
    with legisdb.connect(database) as db:
        db.import_tables(simulate())
        click.echo("\nIdeal points in each chamber, and a model of votes on new bills:")
        for chamber in ("house", "senate"):
            db.fit_ideal_points(chamber, chamber=chamber)
        db.fit_vote_model("bills", session="2")
        write(db.sql(sql.query("demo:models")))
        click.echo("Votes on held-out bills, beside always predicting yea:")
        db.evaluate("heldout", session="2")
        write(db.sql(sql.query("demo:evaluation")))
        click.echo("A new draft on the minimum wage, by party:")
        write(db.sql(sql.query("demo:draft")))
    suggestion = " ".join(sql.query("demo:suggestion").split()).rstrip(";")
    click.echo(f'The results are in {database}. Try:\n\n  legisdb sql {database} "{suggestion}"')
