"""Prints a result."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click
import duckdb

F = TypeVar("F", bound=Callable[..., Any])


def output_options(function: F) -> F:
    """Add `--format` and `--output`, which arrive as `format_` and `output`."""
    formats = click.Choice(["table", "csv"], case_sensitive=False)
    function = click.option("--format", "format_", type=formats, help="How to write the result.")(
        function
    )
    return click.option("-o", "--output", type=click.Path(dir_okay=False), help="Write here.")(
        function
    )


def write(
    result: duckdb.DuckDBPyRelation | None, format_: str | None = None, output: str | None = None
) -> None:
    """Write `result` to the file `output`, or else to standard output."""
    if result is None:
        return
    if output:
        result.to_csv(output)
    elif format_ == "csv":
        import csv

        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(result.columns)
        writer.writerows(result.fetchall())
    else:
        result.show(max_rows=1000, max_width=200)
