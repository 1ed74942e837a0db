"""Hands each sheet that is none of the plain tables to the reader of its layout."""

from dataclasses import replace
from pathlib import PurePath

from legisdb.ingest.files.sheets import Sheet
from legisdb.ingest.files.source import Source
from legisdb.ingest.files.table import Table
from legisdb.ingest.model.extract import USER, Extract
from legisdb.ingest.model.faults import Advice, Fault, RefusalError, shown
from legisdb.ingest.model.settings import ImportSettings
from legisdb.ingest.readers import plain
from legisdb.ingest.readers.layouts import ballots, matrix
from legisdb.ingest.readers.layouts.reading import Reading, column_options
from legisdb.ingest.readers.layouts.survey import SheetKind, header_row, look_at
from legisdb.ingest.readers.shared.format import Format
from legisdb.ingest.readers.shared.mapping import open_mapped

_PROSE = (".txt", ".text", "")


def look_of(sheet: Sheet, name: str | None, settings: ImportSettings) -> SheetKind | None:
    """None for a sheet that is no layout of votes, or can be read as the plain table `name`."""
    is_whole = name and plain.header_of(sheet, name, settings) is not None
    is_certain = bool(settings.table) or plain.named_for(sheet.name) == (name, True)
    if is_whole and (is_certain or name not in ("legislators", "rollcalls")):
        return None
    if name not in (None, "votes") and is_certain and not is_whole:
        return None
    return look_at(sheet, settings, name if is_whole else None)


def _is_regular(sheet: Sheet, settings: ImportSettings) -> bool:
    """Whether the rows are of one width, as lines of prose are not."""
    header = header_row(sheet, settings)
    widths = [len(row) for row in sheet.sample(header)]
    fitting = sum(abs(width - len(sheet.head[header])) <= (width > 3) for width in widths)
    return fitting >= max(2, 0.9 * len(widths))


def looks_of(source: Source) -> dict[str, SheetKind]:
    """The layout of each sheet that has one, by the sheet's origin."""
    return source.space.once(("looks", source), lambda: _survey(source))


def _survey(source: Source) -> dict[str, SheetKind]:
    settings = source.space.settings
    has_coding = bool(settings.coding) and source.named
    may_be_prose = source.suffix in _PROSE and not (settings.table or has_coding)
    looks, tables, others = {}, [], []
    for sheet, name in plain.tables_in(source, settings):
        if not sheet.head or (may_be_prose and not _is_regular(sheet, settings)):
            continue
        if look := look_of(sheet, name, settings):
            if look.evident or not may_be_prose or (source.named and len(sheet.head) > 10):
                looks[sheet.origin] = look
        elif name and plain.header_of(sheet, name, settings) is not None:
            tables.append(name)
        else:
            others.append(sheet)
    evident = {origin: look for origin, look in looks.items() if look.evident}
    if "votes" in tables:  # beside it, a matrix is a summary
        return {}
    if tables or evident:
        return evident
    if others and not looks and has_coding and not settings.table:
        return {others[0].origin: SheetKind("matrix", False)}
    return looks


def read_sheet(sheet: Sheet, look: SheetKind, extract: Extract, several: bool = False) -> Reading:
    settings, reading = extract.settings, Reading()
    header = header_row(sheet, settings)
    if look.lacks_header:
        sheet, header = sheet.without_header(), 0
        reading.doubt("Its first row looks like data, and not like a header.", ("header", False))
        settings = replace(settings, header=False)
    if look.kind == "matrix":
        table = Table(sheet, header, date_order=settings.date_order)
        table.refuse_totals()
        matrix.read(table, extract, reading, settings)
    elif look.kind == "votes":
        ballots.read(open_mapped(sheet, header, "votes", settings), extract, reading, several)
    else:
        ballots.read_list(open_mapped(sheet, header, look.kind, settings), extract)
    return reading


def _refuse_shared_ids(source: Source, sheet: Sheet, reading: Reading, extract: Extract) -> None:
    """Row 1 or item 1 of one file is not that of the next, nor is 2020/1.csv 2021/1.csv."""
    for key, parts in reading.local_ids.items():
        owners: dict[str, Sheet] = source.space.once(("local ids", key), dict)
        block = extract.votes[-1]
        for name in (block.members if key == "legislator_id" else block.rollcalls).values:
            other = owners.setdefault(name, sheet)
            if other is not sheet:
                mine, theirs = PurePath(sheet.file), PurePath(other.file)
                if mine == theirs:
                    own = ["@file", "@sheet"]
                elif mine.stem != theirs.stem:
                    own = ["@file"]
                elif mine.parent != theirs.parent:
                    own = ["@folder", "@file"]
                else:  # one table, saved in two formats
                    break
                advice = Advice(tuple(column_options(key, list(dict.fromkeys(own + parts)))))
                message = (
                    f"{key} {shown(name)}, made from {' and '.join(parts)}, is in {other.origin} "
                    "too, where it may be another. The file's name or folder can tell them apart."
                )
                raise RefusalError([Fault(sheet.origin, message, advice=advice), *extract.faults])


def read(source: Source, extract: Extract) -> None:
    looks = looks_of(source)
    several = sum(look.kind == "votes" for look in looks.values()) > 1
    if all(look.kind == "matrix" for look in looks.values()):
        extract.format = "matrix"
    for sheet, name in plain.tables_in(source, extract.settings):
        if look := looks.get(sheet.origin):
            part = extract.for_sheet(sheet.origin)
            _refuse_shared_ids(source, sheet, read_sheet(sheet, look, part, several), part)
        else:
            plain.read_or_skip(sheet, name, extract)


FORMAT = Format("table", USER, lambda source: bool(looks_of(source)), read)
