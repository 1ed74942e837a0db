"""Runs the command line, and says what a test needs of the machine."""

import io
import os
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from databases import made_once

from legisdb.cli import main

ROOT = Path(__file__).resolve().parents[1]
LEGISDB = str(Path(sys.executable).with_name("legisdb"))


def invoke(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)


def run(*arguments, stdin=None):
    """What a command prints. It must succeed."""
    result = invoke(*arguments, stdin=stdin)
    assert result.exit_code == 0, result.output
    return result.stdout


def run_table(*arguments):
    """The table that a command prints, as a data frame."""
    return pd.read_csv(io.StringIO(run(*arguments, "--format", "csv")))


def refusal(*arguments, stdin=None):
    """The message with which a command fails."""
    result = invoke(*arguments, stdin=stdin)
    assert result.exit_code != 0, result.output
    return result.stderr


def demo_folder():
    """Where `legisdb demo` has left demo.duckdb and demo.html. Only read from it."""
    return made_once("demo", lambda folder: run("demo", folder / "demo.duckdb"))


def copy_demo(folder):
    return Path(shutil.copy(demo_folder() / "demo.duckdb", folder))


def slow_if(slow, value):
    return pytest.param(value, marks=[pytest.mark.slow] if slow else [])


def needed(tool, what):
    """`tool`, if it was found. Otherwise the test is skipped, except in CI."""
    if not tool:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return tool
