"""One import from start to finish, and the account that it gives of itself."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import duckdb
import pyarrow as pa

from legisdb.errors import InputError
from legisdb.ingest.loader import load
from legisdb.ingest.merge import KEYS
from legisdb.ingest.problems import Problem, RefusalError
from legisdb.ingest.reading import Batch
from legisdb.ingest.session import Session, as_arrow
from legisdb.ingest.settings import Settings

REPORT = pa.schema(
    {
        "status": pa.string(),
        "item": pa.string(),
        "format": pa.string(),
        "count": pa.int64(),
        "detail": pa.string(),
    }
)
_TABLES = [*KEYS, "votes", "other_positions"]

Line = tuple[Any, ...]


@contextmanager
def collector_paused() -> Iterator[None]:
    """An import makes millions of objects that all live to its end; searching them is waste."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def import_batch(
    cursor: duckdb.DuckDBPyConnection,
    transaction: Callable[[], AbstractContextManager[None]],
    batch: Batch,
    settings: Settings,
    when_changed: Callable[[], None],
) -> pa.Table:
    """Write `batch` in one transaction, in which `when_changed` checks any models."""
    parts, failed = batch.parts, list(batch.failed)
    pa.default_memory_pool().release_unused()  # what the readers freed, for DuckDB to use
    while True:
        session = Session(cursor, settings)
        session.problems += [] if settings.skip_bad else failed
        try:
            with transaction():
                if not parts:
                    session.problems += failed
                    session.check()
                load(session, parts)
                _let_go(session, batch)
                if any(session.counts[key] for key in session.counts if key[1] in _TABLES):
                    session.counts["stale", "models"] = _mark_stale(session, when_changed)
                summary = list(_summary(session))
            break
        except RefusalError as error:
            bad = {problem.origin for problem in error.problems}
            good = [part for part in parts if part.origin not in bad]
            if not settings.skip_bad or len(good) == len(parts):
                offer = " --skip-bad loads the other files." * (
                    bool(good) and not settings.skip_bad
                )
                raise RefusalError(error.problems, f"Nothing was imported.{offer}") from None
            parts = good
            failed += error.problems
        except (pa.ArrowException, duckdb.NotImplementedException) as error:
            raise InputError(f"A column's type cannot be stored: {error}. Make it text.") from None
    loaded = [
        ("loaded", part.origin, part.format, None, "; ".join(part.notes) or None)
        for part in parts
        if part.notes or not part.sheets
    ]
    skipped = [("skipped", origin, None, None, why) for origin, why in batch.skipped]
    lines = [*summary, *_failures(failed), *skipped, *loaded]
    return as_arrow(lines, REPORT)


def _let_go(session: Session, batch: Batch) -> None:
    """Free the input once it is written, since a commit needs as much room again."""
    session.give("votes", pa.table({"none": []}))
    for part in {*batch.parts, *session.source_ids}:
        part.claims.clear()
        part.ballots.clear()
    pa.default_memory_pool().release_unused()


def _mark_stale(session: Session, when_changed: Callable[[], None]) -> int:
    models, before = session.run("tables:models")[0]
    if models:
        when_changed()
    return max(session.run("tables:models")[0][1] - before, 0)


def _failures(problems: list[Problem]) -> Iterator[Line]:
    by_file = defaultdict(list)
    for problem in dict.fromkeys(problems):
        by_file[problem.origin].append(problem)
    for origin, (first, *more) in by_file.items():
        place = f"row {first.row}: " if first.row else ""
        yield "failed", origin, None, 1 + len(more), place + first.message


def _summary(session: Session) -> Iterator[Line]:
    counts = session.counts
    for table in _TABLES:
        if added := counts["added", table] + counts["stubs", table]:
            stubs = counts["stubs", table]
            yield "added", table, None, added, f"{stubs:,} with only an id" if stubs else None
        for status in ("changed", "rekeyed", "linked"):
            if counts[status, table]:
                yield status, table, None, counts[status, table], None
    for item, count, detail in _warnings(session):
        if count:
            yield "warning", item, None, count, detail


def _warnings(session: Session) -> Iterator[tuple[str, int, str]]:
    counts = session.counts
    if differing := counts["added", "tally_differences"]:
        example = "{}: {} states {} {}, and there are {}".format(
            *session.run("tables:tally_example")[0]
        )
        yield "tally_differences", differing, f"roll calls differ from their totals ({example})"
    doubts = [f"{rollcall}: {doubt}" for rollcall, doubt in session.doubts]
    yield "discrepancies", len(doubts), f"rolls are ambiguous ({next(iter(doubts), '')})"
    settled = counts["added", "discrepancies"]
    yield "discrepancies", settled, "differences and doubts were logged"
    declined = counts["declined", "discrepancies"]
    yield "discrepancies", declined, "stored values were kept over new ones, which --update takes"
    matched = counts["matched", "rollcalls"]
    yield (
        "rollcall_ids",
        matched,
        "roll calls were matched to Voteview's by their votes, for want of its rollcalls file",
    )
    if counts["added", "legislators"]:
        yield (
            "legislators",
            session.count("tables:provisional"),
            "members of Congress have provisional ids, and may be there twice; import "
            "congress-legislators or Voteview's members file to tie them",
        )
    if counts["added", "rollcalls"]:
        twice = [legislature for (legislature,) in session.run("tables:two_publishers")]
        detail = "legislatures have the same days from LegiScan and Open States, which share no ids"
        yield "rollcalls", len(twice), f"{detail} ({', '.join(map(str, twice))})"
    yield "models", counts["stale", "models"], "models are now stale; fit them again"
