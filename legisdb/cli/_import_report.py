"""Prints the report of an import or a fetch."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import click

from legisdb.cli._table import printable

verbose_option = click.option("-v", "--verbose", is_flag=True, help="List every file.")


class _Row(NamedTuple):
    status: str
    item: str  # a file, a table or a model
    format: str
    n: int
    detail: str


def print_report(report: Sequence[tuple[Any, ...]]) -> None:
    """What was loaded, skipped and written, and last what the user must know."""
    for line in _lines([_Row(*row) for row in report]):
        click.echo(printable(line))  # an archive or a publisher may have chosen a file's name


def _lines(rows: list[_Row]) -> Iterator[str]:
    def having(*statuses: str) -> list[_Row]:
        return [row for row in rows if row.status in statuses]

    if having("dry_run"):
        yield "A dry run. This is what an import would do:"
    for row in having("loaded"):
        if row.n:
            yield f"loaded   {row.n:,} {row.format} file{'s' * (row.n > 1)}"
        else:
            yield f"loaded   {row.item} ({row.format}{f'; {row.detail}' if row.detail else ''})"
    for row in having("read") + having("missing") + having("skipped") + having("failed"):
        what = f"{row.n:,} files" if row.n and row.status == "skipped" else row.item
        yield f"{row.status:8} {what}: {row.detail}"
    written = having("added", "changed", "retracted", "rekeyed", "linked")
    for row in written:
        yield f"{row.status:8} {row.n:,} {row.item}{f' ({row.detail})' if row.detail else ''}"
    if not written:
        yield "The record is unchanged."
    for row in having("warning"):
        yield f"warning  {row.n:,} {row.detail}. See the table {row.item}."
    for row in having("unchanged"):
        yield f"same     {row.n:,} {row.detail}"
    for row in having("refit") + having("note") + having("credit"):
        yield f"{row.status:8} {': '.join(filter(None, [row.item, row.detail]))}"
    if having("dry_run"):
        yield "Nothing was written."
