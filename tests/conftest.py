import os
import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from commands import ROOT, needed
from databases import RUN_FOLDER, blank, built_once
from hypothesis import settings

import legisdb
from legisdb.simulate import simulate

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = ROOT.parent / "shared" / "data"


def pytest_configure(config):
    if RUN_FOLDER not in os.environ:  # workers inherit it, and .ci/run sets its own
        folder = tempfile.TemporaryDirectory(prefix="legisdb-tests-")
        os.environ[RUN_FOLDER] = folder.name
        config.add_cleanup(folder.cleanup)
        config.add_cleanup(lambda: os.environ.pop(RUN_FOLDER))


@pytest.fixture(scope="session")
def shared():
    """The folder of real data. Without it a test is skipped, except in CI."""
    needed(SHARED.is_dir(), "the real data in ../shared")
    return SHARED


@pytest.fixture
def pretend_memory(monkeypatch):
    """A function that makes the machine seem to have only so many bytes."""
    return lambda total: monkeypatch.setattr(
        psutil, "virtual_memory", lambda: SimpleNamespace(total=total)
    )


@pytest.fixture
def db():
    """An empty database."""
    with blank() as database:
        yield database


@pytest.fixture(scope="module")
def reused():
    """One database for a whole file, as the many examples of a property need."""
    with blank() as database:
        yield database


@pytest.fixture(scope="session")
def simulated_original():
    """The file that `simulated_path` is a copy of, for wider fixtures to copy too."""
    sizes = {"chambers": {"house": 40, "senate": 20}, "bills": 90, "words": 80}
    return built_once("simulated", lambda db: db.import_tables(simulate(**sizes)))


@pytest.fixture
def simulated_path(simulated_original, tmp_path):
    """A closed file with a simulated legislature: two sessions, two chambers, 90 bills each."""
    return Path(shutil.copy(simulated_original, tmp_path))


@pytest.fixture
def simulated(simulated_path):
    with legisdb.connect(simulated_path) as database:
        yield database


def imported_copy(name, source):
    """Yields the test's own copy of a file into which `source` was imported."""
    original = built_once(name, lambda db: db.import_files(source))
    with tempfile.TemporaryDirectory() as folder:
        yield Path(shutil.copy(original, folder))


@pytest.fixture
def congress_path(shared):
    """A closed file with the 106th to 111th Congresses."""
    yield from imported_copy("congress", shared / "congress_106_111" / "tables")


@pytest.fixture
def congress(congress_path):
    with legisdb.connect(congress_path) as database:
        yield database


@pytest.fixture
def michigan(shared):
    """Three sessions of Michigan, from LegiScan."""
    for path in imported_copy("michigan", shared / "states" / "michigan_legiscan.zip"):
        with legisdb.connect(path) as database:
            yield database


@pytest.fixture(params=[90, 1600], ids=["few texts", "a sample chooses the penalty"])
def one_house(request, db):
    """One small chamber, with few texts or with more than a regression solves exactly."""
    db.import_tables(simulate(chambers={"house": 16}, sessions=1, bills=request.param, words=30))
    return db


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = needed(shutil.which("chromium"), "chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
