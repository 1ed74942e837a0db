"""The `rollcall` objects of R's pscl, which carry their own codes."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from legisdb.ingest.files.labels import Labelled
from legisdb.ingest.files.r_data import RFrame, RList
from legisdb.ingest.files.sheets import r_objects, sheet_of_r
from legisdb.ingest.files.source import Source
from legisdb.ingest.files.table import Table
from legisdb.ingest.model import cells
from legisdb.ingest.model.coded import Coded
from legisdb.ingest.model.extract import USER, Extract
from legisdb.ingest.model.faults import DamageError, shown
from legisdb.ingest.model.positions import ABSENT, NAY, NO_RECORD, YEA
from legisdb.ingest.model.settings import Mapped
from legisdb.ingest.readers.layouts import keys, matrix
from legisdb.ingest.readers.layouts.reading import Reading
from legisdb.ingest.readers.plain import add_rows
from legisdb.ingest.readers.shared.format import Format
from legisdb.ingest.readers.shared.mapping import assign

_CODES = {"yea": YEA, "nay": NAY, "missing": ABSENT, "notInLegis": NO_RECORD}


def _rollcalls(source: Source) -> dict[str, RList]:
    lists = ((n, value) for n, value in r_objects(source).items() if isinstance(value, RList))
    found = {}
    for name, value in lists:
        inside = {f"{name}${key}": item for key, item in value.items.items()}
        for path, item in ({name: value} if value.classes else inside).items():
            if isinstance(item, RList) and "rollcall" in item.classes:
                found[path] = item
    return found


def _coding(codes: Any) -> dict[str, int]:
    if not isinstance(codes, RList):
        raise DamageError("it has no codes")
    return {
        cells.keyword(cells.as_text(code) or ""): position
        for name, position in _CODES.items()
        if isinstance(listed := codes.items.get(name), Labelled)
        for code in listed.cells.to_pylist()
    }


def _part(rollcall: RList, name: str, n_rows: int) -> RFrame:
    frame = rollcall.items.get(name)
    if not isinstance(frame, RFrame):
        return RFrame([], [], None)
    if any(len(column.cells) != n_rows for column in frame.columns):
        raise DamageError(f"its {name} does not fit its votes")
    return replace(frame, row_names=None)


def _read_one(rollcall: RList, label: str, extract: Extract) -> None:
    """`label` tells its roll calls from those of the file's other objects."""
    votes, settings = rollcall.items.get("votes"), extract.settings
    if not isinstance(votes, RFrame) or not votes.columns:
        raise DamageError("it has no matrix of votes")
    members = _part(rollcall, "legis.data", len(votes.columns[0].cells))
    about = [cells.column_name(name) for name in members.names]
    headings = [label + name for name in votes.names]
    if len(set(map(cells.column_name, headings)) - set(about)) < len(headings):
        headings = [f"{label}{k + 1}" for k in range(len(headings))]
        extract.notes.append("the votes' names repeat, so they are numbered")
    labels = [Labelled(votes.row_names, {})] if isinstance(votes.row_names, pa.Array) else []
    named = ["legis_name" if "name" in about else "name"] * len(labels)
    frame = RFrame(
        [*named, *members.names, *headings], labels + members.columns + votes.columns, None
    )
    table = Table(replace(sheet_of_r(extract.origin, label, frame), file=extract.origin), 0)
    about = [name for name in (*named, *about) if name in table]
    mapped = settings.columns
    if "legislator_id" not in (*about, *settings.parts(about, "legislators")):
        ids = (n for n in ("icpsrlegis", *named) if n in table and keys.tells_apart(table, n))
        mapped += (Mapped("legislators", "legislator_id", next(ids, "@row")),)
    coding = _coding(rollcall.items.get("codes")) | dict(settings.coding)
    told = replace(settings, rows="members", about=tuple(about), columns=mapped, coding=coding)
    rollcall_ids = matrix.read(table, extract, Reading(), told, votes=table.names[len(about) :])
    if "USA" in table.raw("state").values:
        extract.notes.append("the President's positions count as votes, as they do in R")
    described = _part(rollcall, "vote.data", len(rollcall_ids))
    if described.columns:
        table = Table(sheet_of_r(extract.origin, label, described), 0, None, settings.date_order)
        if settings.session:  # pscl's is the year's session, 1 or 2
            table.rename({"session": "own_session"})
        assign(table, "rollcalls", settings.parts(table.names, "rollcalls"))
        table.put(
            "rollcall_id",
            Coded([rollcall_ids[row - 1] for row in table.rows], np.arange(len(table))),
        )
        add_rows(table, "rollcalls", extract)
        extract.faults += table.faults


def _refuse_shared_names(source: Source, extract: Extract) -> None:
    """Every Senate has a vote 1-1, and every rollcall without names a Vote 1."""
    owners: dict[str, Source] = source.space.once("pscl names", dict)
    for name in (name for block in extract.votes for name in block.rollcalls.values):
        other = owners.setdefault(name, source)
        if other.stored.with_suffix("") != source.stored.with_suffix(""):
            raise source.refusal(
                f"has a roll call {shown(name)}, and so has {other.origin}. Import them one at a "
                "time, each with its own --session or --chamber."
            )


def read(source: Source, extract: Extract) -> None:
    found = _rollcalls(source)
    for name, rollcall in found.items():
        origin = source.origin if len(found) == 1 else f"{source.origin}, object {name}"
        _read_one(rollcall, f"{name}:" * (len(found) > 1), extract.for_sheet(origin))
    _refuse_shared_names(source, extract)
    others = (name for name, value in r_objects(source).items() if isinstance(value, RFrame))
    extract.notes += [f"object {name} skipped: not a rollcall" for name in others]


FORMAT = Format("pscl", USER, lambda source: bool(_rollcalls(source)), read)
