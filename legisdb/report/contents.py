"""Gathers the page's data: tables by column, whose rows refer to each other by place."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from legisdb import limits, sql
from legisdb.api.database import Database
from legisdb.errors import LegisdbError, TooLargeError
from legisdb.progress import track
from legisdb.report import names
from legisdb.report.choice import Choice
from legisdb.storage.narrowing import SMALL_SHARE

MOST_VOTES = 20_000_000
MOST_BILLS = 200_000
_MOST_CELLS = 10 * MOST_VOTES  # roll calls times the members of their chamber and session
_BYTES_A_VOTE = 100
_WAY_OUT = "Choose a part with --session, --legislature or --models (in Python, session= etc.)."
_TERMS_AT_EACH_END = 100
_NOT_SEATED = ord("-")
_RECORD = (
    *("sessions", "bodies", "members", "seats", "parties", "attendance", "subjects"),
    *("rollcalls", "bills", "actions", "sources", "documents"),
)
_MODELS = (
    *("models", "points", "cuts", "shifts", "topics", "sides", "texts", "terms", "weights"),
    *("learned", "penalties", "dropped", "figures", "tested", "tallies", "trials"),
)

Columns = dict[str, list[Any]]


class Gatherer:
    """Runs the report's queries on a cursor of its own, which keeps their temporary tables."""

    def __init__(self, cursor: Database, choice: Choice) -> None:
        self.cursor = cursor
        self.values = asdict(choice) | {"most": _TERMS_AT_EACH_END}

    def run(self, *steps: str) -> None:
        for step in steps:
            self.cursor.execute(*self._bound(f"scope:{step}", {}))

    def table(self, query: str, **more: str) -> pa.Table:
        return self.cursor.sql(*self._bound(query, more)).to_arrow_table()

    def _bound(self, query: str, more: dict[str, str]) -> tuple[str, dict[str, Any] | None]:
        text = sql.query(f"report/{query}")
        return text, {k: v for k, v in (self.values | more).items() if f"${k}" in text} or None

    def columns(self, query: str, **more: str) -> Columns:
        table = self.table(query, **more)
        dated = [
            (f.name, pa.string() if pa.types.is_date(f.type) else f.type) for f in table.schema
        ]
        return table.cast(pa.schema(dated)).to_pydict()


def gather(cursor: Database, choice: Choice, check: bool) -> dict[str, Columns]:
    queries = Gatherer(cursor, choice)
    if choice.legislatures and len(choice.legislatures) == 1:
        _hide_other_legislatures(queries, choice.legislatures[0])
    queries.run("padded", "rollcalls", "bills")
    (n_votes,), (n_bills,) = queries.columns("scope:size").values()
    _refuse_past(MOST_VOTES, n_votes, "votes")
    _refuse_past(MOST_BILLS, n_bills, "bills")
    limits.require_memory(_BYTES_A_VOTE * n_votes, "The report", _WAY_OUT)
    queries.run("spells", "sessions", "bodies", "positions", "seats", "points", "members")
    votes = _packed_votes(queries)
    files = dict.fromkeys(_RECORD, "record") | dict.fromkeys(_MODELS, "models")
    data = {name: queries.columns(f"{files[name]}:{name}") for name in track(files, "Report")}
    data["rollcalls"]["votes"] = votes
    data["bins"] = _joined([queries.columns("models:bins", name=e) for e in choice.evaluations])
    data["outlooks"] = _outlooks(cursor, data["models"], data["bills"])
    _mark_stale(cursor, data["models"], data["figures"], check)
    names.add(data)
    return data


def _hide_other_legislatures(queries: Gatherer, legislature: str) -> None:
    """Or each query would read their votes and service again: see `storage.narrowing`."""
    cursor, named = queries.cursor, {"legislature": legislature}
    ((share,),) = cursor.sql(sql.query("narrowing:share"), named).fetchall()
    if share <= SMALL_SHARE:
        cursor.execute(sql.query("narrowing:copy"), named)
        queries.run("careers")


def _refuse_past(limit: int, size: int, what: str) -> None:
    if size > limit:
        raise TooLargeError(
            f"The report would hold {size:,} {what}, and one page takes {limit:,}. {_WAY_OUT}"
        )


def _packed_votes(queries: Gatherer) -> list[str]:
    """A string for each roll call, with a letter for each seat of its body: see record.sql."""
    widths = queries.table("record:widths")["width"].to_numpy()
    _refuse_past(_MOST_CELLS, int(widths.sum()), "pairs of a roll call and a member")
    ends = np.cumsum(widths)
    rollcall, place, letter = (c.to_numpy() for c in queries.table("record:votes").columns)
    letters = np.full(widths.sum(), _NOT_SEATED, np.uint8)
    letters[(ends - widths)[rollcall] + place] = letter
    text = letters.tobytes().decode()
    return [text[end - width : end] for end, width in zip(ends, widths, strict=True)]


def _outlooks(db: Database, models: Columns, bills: Columns) -> Columns:
    """Each bill model's chances for the pending bills. One that cannot say has why in its note."""
    pending = {bill: n for n, bill in enumerate(bills["id"]) if bills["pending"][n]}
    found = []
    for n, name in enumerate(models["name"]):
        if models["kind"][n] != "bill_model" or not pending:
            continue
        try:
            rows = db.predict_bills(name, bills=list(pending)).to_arrow_table()
        except LegisdbError as error:
            models["note"][n] = " ".join(filter(None, [models["note"][n], str(error)]))
            continue
        rows = rows.sort_by("bill_id")
        found.append(
            {"model": [name] * len(rows), "bill": [pending[b] for b in rows["bill_id"].to_pylist()]}
            | {p: pc.round(rows[p], 4).to_pylist() for p in ("p_reported", "p_passed", "p_enacted")}
            | rows.select(["note", "reasons"]).to_pydict()
        )
    return _joined(found)


def _mark_stale(db: Database, models: Columns, figures: Columns, check: bool) -> None:
    shown = [*models["name"], *figures["evaluation"]]
    described = db.describe_file(check=check, names=shown).fetchall() if shown else []
    stale = {(kind, name): flag for kind, name, _, flag in described}
    models["stale"] = [stale["model", name] for name in models["name"]]
    figures["stale"] = [stale["evaluation", name] for name in figures["evaluation"]]


def _joined(tables: list[Columns]) -> Columns:
    columns: Columns = defaultdict(list)
    for table in tables:
        for name, values in table.items():
            columns[name] += values
    return columns
