"""The docs' snippets run, their links lead somewhere, and they cover every command."""

import os
import re
import runpy
import subprocess
from contextlib import chdir
from itertools import groupby
from pathlib import Path

import click
import duckdb
import pytest
from commands import LEGISDB, ROOT, copy_demo, run, slow_if

import legisdb
from legisdb.cli import main

PAGES = sorted((ROOT / "docs").glob("*.md"))
MANY_PROCESSES = {"tutorial", "plots", "shell", "forecasting", "bills", "report"}
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


def blocks(page):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(language, re.sub(f"(?m)^{indent}", "", code)) for indent, language, code in found]


def run_sql(snippets, _):
    with legisdb.connect("demo.duckdb") as db:
        for statement in (s.query for code in snippets for s in duckdb.extract_statements(code)):
            if (result := db.sql(statement)) is not None:
                result.fetchall()


def run_python(snippets, namespace):
    for code in snippets:
        exec(code, namespace)


def run_sh(snippets, _):
    environment = os.environ | {"PATH": f"{Path(LEGISDB).parent}{os.pathsep}{os.environ['PATH']}"}
    for code in snippets:
        done = subprocess.run(
            ["bash", "-eu", "-c", code],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, f"{code}\n{done.stderr}"


RUNNERS = {"sql": run_sql, "python": run_python, "sh": run_sh}


@pytest.mark.parametrize(
    "page",
    [slow_if(page.stem in MANY_PROCESSES, page) for page in PAGES],
    ids=lambda page: page.name,
)
def test_every_snippet_runs(page, tmp_path):
    # Any other tag, such as bash, would let a snippet go untested by mistake.
    assert {language for language, _ in blocks(page)} <= {*RUNNERS, "text", "math", "r", "mermaid"}
    copy_demo(tmp_path)
    namespace = {"__name__": "__main__"}
    runnable = (block for block in blocks(page) if block[0] in RUNNERS)
    with chdir(tmp_path):
        for language, group in groupby(runnable, lambda block: block[0]):
            RUNNERS[language]([code for _, code in group], namespace)


@pytest.mark.slow
def test_the_tutorials_state_and_draft_run_on_michigans_files(shared, tmp_path):
    (tmp_path / "michigan.zip").symlink_to(shared / "states" / "michigan_legiscan.zip")
    jobs = [code for _, code in blocks(ROOT / "docs" / "tutorial.md") if "mi.duckdb" in code]
    with chdir(tmp_path):
        run_sh(jobs, None)
    assert "Camilleri" in run("breaks", tmp_path / "mi.duckdb", "--by", "member")
    assert all((tmp_path / name).stat().st_size > 10_000 for name in ("michigan.html", "tally.png"))


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = [
        f"{page.name}: {name}#{anchor}"
        for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *PAGES]
        for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]*))?\)", prose(page))
        if not (target := page.parent / name if name else page).exists()
        or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_every_command_has_help_and_docs():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES if page.stem != "reference")
    context = click.Context(main)
    for name in main.list_commands(context):
        command = main.get_command(context, name)
        assert f"legisdb {name}" in manual
        assert command.help
        assert [p.name for p in command.params if isinstance(p, click.Option) and not p.help] == []


def test_the_reference_is_current():
    generator = runpy.run_path(ROOT / "docs" / "reference.py")
    is_current = generator["PAGE"].read_text(encoding="utf-8") == generator["reference"]()
    assert is_current, "run: python docs/reference.py"
