"""The `legisdb` command. Each public module here is one subcommand, and defines `command`."""

import importlib
import os
import pkgutil
import warnings
from typing import Any

import click
import duckdb

from legisdb.cli._table import printable_lines
from legisdb.errors import LegisdbError


def _show_note(message: Warning | str, *_: Any, **__: Any) -> None:
    click.echo(printable_lines(f"Note: {message}"), err=True)


class _Commands(click.Group):
    """Loads only the subcommand that is run, and turns errors into plain messages."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(__path__)
        return sorted(m.name.rstrip("_") for m in modules if not m.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        return importlib.import_module(f"{__name__}.{module}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_note
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of our output has gone
        except (LegisdbError, duckdb.Error, OSError) as error:
            raise click.ClickException(printable_lines(str(error))) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="legisdb")
@click.option("--threads", type=click.IntRange(1), help="Use at most this many threads.")
def main(threads: int | None) -> None:
    """A legislature's record, and every model fitted to it, in one DuckDB file."""
    if threads:
        os.environ["LEGISDB_THREADS"] = str(threads)
