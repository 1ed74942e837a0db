import os
from pathlib import Path

import pytest
from hypothesis import settings

import legisdb

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared():
    """The folder of real data. Without it a test is skipped, except in CI."""
    if not SHARED.is_dir():
        if os.environ.get("CI"):
            pytest.fail("CI needs the real data in ../shared")
        pytest.skip("needs the real data in ../shared")
    return SHARED


@pytest.fixture
def db():
    with legisdb.connect() as database:
        yield database
