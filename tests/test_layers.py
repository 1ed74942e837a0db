"""Each layer imports only those below it."""

import ast
import sys
from pathlib import Path

import pytest

import legisdb

ROOT = Path(__file__).resolve().parents[1]
LEAVES = ("legisdb.errors", "legisdb.progress")


def imports(folder):
    """(file, module) for each import of something outside the standard library."""
    found = set()
    for path in (ROOT / folder).rglob("*.py") if (ROOT / folder).is_dir() else [ROOT / folder]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found |= {(path.name, alias.name) for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                found |= {(path.name, f"{node.module}.{alias.name}") for alias in node.names}
    return {
        (file, name) for file, name in found if name.split(".")[0] not in sys.stdlib_module_names
    }


def outside(found, *allowed):
    return sorted(
        pair for pair in found if not f"{pair[1]}.".startswith(tuple(f"{a}." for a in allowed))
    )


def ours(folder):
    found = {pair for pair in imports(folder) if pair[1].split(".")[0] == "legisdb"}
    assert found
    return found


def test_sql_uses_nothing():
    assert imports("sql") == set()


def test_kernels_use_numpy_and_numba():
    assert outside(imports("legisdb/kernels"), "numpy", "numba", "legisdb.kernels") == []


def test_only_kernels_use_numba():
    kernels = imports("legisdb/kernels")
    assert [
        pair
        for pair in (imports("legisdb") - kernels) | imports("ingest")
        if pair[1].startswith("numba")
    ] == []


def test_ingest_uses_sql_and_the_leaves():
    assert outside(ours("ingest"), "legisdb.ingest", "legisdb.sql", "legisdb.limits", *LEAVES) == []


@pytest.mark.parametrize("leaf", LEAVES)
def test_the_leaves_use_nothing_of_ours(leaf):
    assert [pair for pair in imports(leaf.replace(".", "/") + ".py") if "legisdb" in pair[1]] == []


def test_limits_use_only_the_leaves():
    assert outside(ours("legisdb/limits.py"), *LEAVES) == []


@pytest.mark.parametrize("folder", ["examples", "benchmarks"])
def test_examples_and_benchmarks_use_the_public_interface(folder):
    deeper = {pair for pair in ours(folder) if pair[1] != "legisdb"}
    assert outside(deeper, "legisdb.simulate", "legisdb.plots") == []


def test_every_verb_is_a_method_of_database():
    declared = set()
    for path in (ROOT / "legisdb" / "verbs").glob("*.py"):
        body = ast.parse(path.read_text(encoding="utf-8")).body
        declared |= {n.name for n in body if isinstance(n, ast.FunctionDef) and n.decorator_list}
    assert declared == {name for name in vars(legisdb.Database) if not name.startswith("_")}
