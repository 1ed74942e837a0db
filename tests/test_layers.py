"""Each layer imports only those below it."""

import ast
import sys
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter

import pytest
from commands import ROOT

import legisdb

LEAVES = ("legisdb.errors", "legisdb.limits", "legisdb.progress")
# Each package's parts, in their order.
ORDERS = {
    "legisdb": """sql errors limits progress cache startup ingest kernels parallel numeric storage
        data models api report plots simulate cli __main__""",
    "legisdb.models": "ideal_points topics text_scaling text_ideal_points votes bills",
    "legisdb.ingest": "model files readers load fetch",
}


def place_of(module):
    parts = module.split(".")
    path = ROOT.joinpath(*(parts[1:] if parts[1:2] in (["ingest"], ["sql"]) else parts))
    return path if path.is_dir() else path.with_suffix(".py")


@cache
def parsed(path):
    return ast.parse(path.read_text(encoding="utf-8"))


def imports(folder):
    """(file, module) for each import of something outside the standard library."""
    found = set()
    for path in (ROOT / folder).rglob("*.py") if (ROOT / folder).is_dir() else [ROOT / folder]:
        for node in ast.walk(parsed(path)):
            if isinstance(node, ast.Import):
                found |= {(path, alias.name) for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                found |= {(path, f"{node.module}.{alias.name}") for alias in node.names}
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


@pytest.mark.parametrize("package", ORDERS)
def test_a_folder_imports_only_those_before_it(package):
    parts = ORDERS[package].split()
    assert {path.parent.name for path in place_of(package).glob("*/__init__.py")} <= set(parts)
    for place, part in enumerate(parts):
        found = imports(place_of(f"{package}.{part}"))
        later = [f"{package}.{name}" for name in parts[place + 1 :]]
        assert sorted(found - set(outside(found, *later))) == []


def test_no_modules_import_each_other_in_a_circle():
    modules = {
        ".".join(("legisdb", *path.relative_to(ROOT).with_suffix("").parts))
        .replace("legisdb.legisdb", "legisdb")
        .removesuffix(".__init__"): path
        for folder in ("legisdb", "ingest", "sql")
        for path in (ROOT / folder).rglob("*.py")
    }
    needs = {
        module: {name if name in modules else name.rpartition(".")[0] for _, name in imports(path)}
        for module, path in modules.items()
    }
    # A circle raises CycleError, which names its modules.
    assert len(list(TopologicalSorter(needs).static_order())) > len(modules)


def test_no_class_name_is_used_twice():
    paths = [path for folder in ("legisdb", "ingest") for path in (ROOT / folder).rglob("*.py")]
    bodies = (parsed(path).body for path in paths)
    names = Counter(n.name for body in bodies for n in body if isinstance(n, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_sql_uses_only_duckdb():
    assert outside(imports("sql"), "duckdb") == []


def test_kernels_use_numpy_and_numba():
    allowed = "numpy", "numba", "llvmlite", "legisdb.kernels", "legisdb.cache"
    assert outside(imports("legisdb/kernels"), *allowed) == []


def test_only_kernels_use_numba():
    others = (imports("legisdb") | imports("ingest")) - imports("legisdb/kernels")
    assert [(path, name) for path, name in others if name.startswith("numba")] == []


def test_ingest_uses_sql_and_the_leaves():
    assert outside(ours("ingest"), "legisdb.ingest", "legisdb.sql", *LEAVES) == []


@pytest.mark.parametrize("folder", ["examples", "benchmarks"])
def test_examples_and_benchmarks_use_the_public_interface(folder):
    deeper = {pair for pair in ours(folder) if pair[1] != "legisdb"}
    assert outside(deeper, "legisdb.simulate", "legisdb.plots") == []


def test_every_verb_is_a_method_of_database():
    declared = set()
    for path in (ROOT / "legisdb" / "api" / "verbs").glob("*.py"):
        body = parsed(path).body
        declared |= {n.name for n in body if isinstance(n, ast.FunctionDef) and n.decorator_list}
    assert declared == {name for name in vars(legisdb.Database) if not name.startswith("_")}
