"""Spares the work on one legislature from reading the others' votes more than once.

`votes` names no legislature, and publishers' ids begin alike, so DuckDB can skip none of its rows.
A temporary table of the same name hides it from one job's queries and from the macros they call.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import duckdb

from legisdb import sql
from legisdb.storage.job import Job

_FEW_VOTES = 1_000_000  # reading so few again costs less than a copy
SMALL_SHARE = 0.2  # of the roll calls


@contextmanager
def to_legislature(job: Job, legislature: str | None) -> Iterator[None]:
    """The enclosed queries may find in `votes` only this legislature's, and must not write it."""
    assert job.narrowed_to in (None, legislature)
    if legislature is None or job.narrowed_to is not None or not _is_small_part(job, legislature):
        yield
        return
    job.rows("narrowing:copy", legislature=legislature)
    job.narrowed_to = legislature
    try:
        yield
    finally:
        job.narrowed_to = None
        with suppress(duckdb.Error):  # a transaction that failed takes the copy with it
            job.rows("narrowing:drop")


def _is_small_part(job: Job, legislature: str) -> bool:
    if count_votes(job) <= _FEW_VOTES:
        return False
    return job.rows("narrowing:share", legislature=legislature)[0][0] <= SMALL_SHARE


def count_votes(job: Job) -> int:
    """How many the file has, even while the job is narrowed."""
    return job.table("narrowing:n_votes", {"votes": votes_of(job, None)})[0][0].as_py()


def votes_of(job: Job, legislature: str | None) -> str:
    """The table that has this legislature's votes, or with None everyone's."""
    if job.narrowed_to in (None, legislature):
        return "votes"
    return f"{sql.identifier(job.file.database)}.main.votes"
