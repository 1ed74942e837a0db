"""The plain tables as a user keeps them: CSV, TSV, Parquet, a workbook or a data frame."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
import pyarrow as pa

from legisdb import sql
from legisdb.ingest.files.sheets import Sheet, sheets_of
from legisdb.ingest.files.source import Source
from legisdb.ingest.files.table import ARROW_TYPES, Table
from legisdb.ingest.model import cells
from legisdb.ingest.model.coded import Coded
from legisdb.ingest.model.extract import USER, Claim, Extract, Place, VoteBlock
from legisdb.ingest.model.faults import DamageError, RefusalError, refusal
from legisdb.ingest.model.positions import NAY, YEA
from legisdb.ingest.model.settings import ImportSettings
from legisdb.ingest.model.tables import PLAIN_TABLES, TABLES
from legisdb.ingest.readers.shared import repeated
from legisdb.ingest.readers.shared.codes import meanings, read_positions
from legisdb.ingest.readers.shared.format import Format
from legisdb.ingest.readers.shared.mapping import open_mapped

# A header often holds the ids of its table's parents too, so children are tried first: the tables
# that need several columns, and the later before the earlier. The modest ones come last.
_BY_HEADER = list(reversed(PLAIN_TABLES))
_BY_HEADER.sort(key=lambda name: (TABLES[name].modest, len(PLAIN_TABLES[name]) == 1))
_BLANK = frozenset(["na", "n/a", "#n/a", "nan", "null", "<na>"])
_ROLES = {"sponsor": "sponsor", "primary": "sponsor", "cosponsor": "cosponsor"}
# One long sheet of votes often describes the member and the roll call on every row.
_LIFTED = {"legislators": "legislator_id", "rollcalls": "rollcall_id"}
PLACE = ("legislature", "session", "chamber")


def _role(text: str) -> str:
    if role := _ROLES.get(re.sub(r"[- ]", "", cells.keyword(text))):
        return role
    raise DamageError("is neither sponsor nor cosponsor")


def _requires(text: str) -> str:
    if re.fullmatch(r"[1-9]\d{0,3}|(\d+ ?/ ?\d+|[^\W\d]+)([ -][^\W\d]+| \d/\d)*", text):
        return re.sub(" ?/ ?", "/", text)
    if re.fullmatch(r"0?[.,]\d+", text):
        share = Fraction(text.replace(",", "."))
        if abs(share.limit_denominator(10) - share) < Fraction(1, 200):
            return str(share.limit_denominator(10))
    raise DamageError("is not a fraction such as 2/3. A spreadsheet turns those into dates")


def _chamber(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().removesuffix(".")


def _one_of(words: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if (word := cells.keyword(text).replace(" ", "_")) in words.split(", "):
            return word
        raise DamageError(f"is not one of {words}. Correct it, or give the column another name")

    return parse


_PARSERS: dict[str, Callable[[str], str]] = {
    "role": _role,
    "requires": _requires,
    "veto_requires": _requires,
    "chamber": _chamber,
    "scheme": str.lower,
    "venue": _one_of("floor, committee"),
    "tie": _one_of("fails, casting_vote"),
    "stage": _one_of(
        "introduced, referred, reported, passed_origin, passed_second, failed, vetoed, enacted"
    ),
}


def values_of(table: Table, name: str, kind: str = "VARCHAR", needed: bool = False) -> Coded:
    """One of the plain tables' columns, which has the SQL type `kind`."""
    if kind in ARROW_TYPES and kind != "VARCHAR":
        return table.column(name, kind, needed)
    blank = () if needed or table.sheet.typed or name == "name" else _BLANK
    if blank and name in ("party", "state") and _is_a_name(table, name):
        blank = _BLANK - {"na"}
    if name in _PARSERS:
        return table.parse(name, lambda _: _PARSERS[name], blank, needed)
    column = table.parse(name, table.text_parser(name), blank, needed)
    return _spelled_alike(column) if name in ("party", "legislature") else column


def _spelled_alike(column: Coded) -> Coded:
    """Red, RED and Red. are one name, which takes its commonest spelling, or else its plainest."""
    names = [name for name in column.values if name]
    if len(set(map(cells.keyword, names))) == len(names):
        return column
    times: Counter[str] = Counter()
    for name, count in zip(column.values, np.bincount(column.codes), strict=False):
        times[name or ""] += count
    spellings: dict[str, str] = {}
    for name in sorted(times, key=lambda n: (-times[n], len(n.encode()), n.isupper(), n)):
        spellings.setdefault(cells.keyword(name), name)
    return column.map(lambda name: name and spellings[cells.keyword(name)])


def _is_a_name(table: Table, name: str) -> bool:
    """Whether NA is a party or a state, as in Latvia, and not R's word for a blank."""
    if "NA" not in table.raw(name).values:
        return False
    others = (n for n in table.names if n not in (name, "name", "text"))
    other = next((n for n in others if "NA" in table.raw(n).values), None)
    kept = not other or not all(table.raw(name).values)
    note = f"the {name} NA was kept; if it means none, leave those cells empty"
    if not kept:
        note = f"the {name} NA was taken for a blank, since {other} has NA too"
    table.notes += [note] * (note not in table.notes)
    return kept


def named_for(*names: str) -> tuple[str | None, bool]:
    """The table that a name such as `votes` or `s109_votes` points to, and whether exactly."""
    plain = [cells.column_name(name).replace("roll_calls", "rollcalls") for name in names]
    for name in plain:
        if name in PLAIN_TABLES:
            return name, True
    # Publishers have files such as bill_actions too, with ids of their own.
    tables = [table for table in _BY_HEADER if not TABLES[table].modest]
    words = (t for name in plain for t in tables if re.search(rf"(^|[\W_]){t}($|[\W_])", name))
    return next(words, None), False


def header_of(sheet: Sheet, table: str, settings: ImportSettings) -> int | None:
    """The first row that has the columns that `table` needs."""
    needed = set(PLAIN_TABLES[table])
    needed -= {name for name in ("session", "chamber") if getattr(settings, name)}
    if sheet.head and needed <= set(settings.rename([], table)):  # as with legislator_id=@row
        return sheet.likely_header
    rows = (i for i, row in enumerate(sheet.headers) if needed <= set(settings.rename(row, table)))
    return next(rows, None)


def identify(sheet: Sheet, settings: ImportSettings, *names: str) -> str | None:
    """Which plain table a sheet is: as the user says, or by its name, or else by its columns."""
    if settings.table:
        return settings.table if settings.table in PLAIN_TABLES else None
    named, exactly = named_for(*names)
    if named and header_of(sheet, named, settings) is not None:
        return named
    for table in _BY_HEADER:
        if (header := header_of(sheet, table, settings)) is not None:
            columns = set(filter(None, settings.rename(sheet.headers[header], table)))
            known = columns.intersection(sql.tables()[table])
            # An id with a column or two may be anything, such as a list of folds.
            telling = len(known) > len(PLAIN_TABLES[table]) and 2 * len(known) >= len(columns)
            if TABLES[table].modest:
                telling = known == columns and len(known) + len(PLAIN_TABLES[table]) > 3
            if TABLES[table].distinctive or telling:
                return table if table == "votes" or not exactly else named
    return named if exactly else None


def tables_in(source: Source, settings: ImportSettings) -> list[tuple[Sheet, str | None]]:
    sheets = sheets_of(source)
    stem = [source.name.stem] * (len(sheets) == 1)
    return [(sheet, identify(sheet, settings, sheet.name, *stem)) for sheet in sheets]


def lacking(sheet: Sheet, name: str, column: str) -> RefusalError:
    """The refusal of a sheet that has no `column`, which the plain table `name` needs."""
    return refusal(
        sheet.origin,
        f"the table {name} needs the columns {', '.join(PLAIN_TABLES[name])}, and this has "
        f"{sheet.describe()}. Rename yours, or map it with --column {column}=YOURS.",
    )


def read_sheet(sheet: Sheet, name: str, extract: Extract) -> None:
    settings = extract.settings
    header = header_of(sheet, name, settings)
    if header is None:
        needed = PLAIN_TABLES[name]
        seen = settings.rename(sheet.headers[sheet.likely_header], name) if sheet.head else []
        raise lacking(sheet, name, next((one for one in needed if one not in seen), needed[0]))
    add_table(open_mapped(sheet, header, name, settings), name, extract)
    if name != "votes":
        extract.supplies.add(name)


def add_table(table: Table, name: str, extract: Extract) -> None:
    """Claim all of `table`, whose columns have our names, for the plain table `name`."""
    if table.headings.get("own_rowid", "").lower() == "rowid":
        extract.notes.append("the column rowid is stored as own_rowid")
    if name == "votes":
        _votes(table, extract)
    else:
        add_rows(table, name, extract)
    extract.faults += table.faults
    extract.notes += [*table.notes, f"{name}: {len(table):,} rows"]


def add_rows(
    table: Table, name: str, extract: Extract, columns: Mapping[str, np.ndarray] | None = None
) -> None:
    """Claim rows for the plain table `name`: all of `table`, or some rows of each of `columns`."""
    columns = columns or dict.fromkeys(table.names, np.arange(len(table)))
    needed = [column for column in PLAIN_TABLES[name] if column in columns and column != "text"]
    lists: list[list[Any]] = []
    for column, rows in columns.items():
        if (name, column) == ("documents", "text"):
            lists.append(Coded(table.texts(), rows).tolist())
        elif column in sql.tables()[name]:
            values, codes = values_of(table, column, sql.tables()[name][column], column in needed)
            lists.append(Coded(values, codes[rows]).tolist())
        else:
            array = table.array(column)
            extract.extra_types[name, column] = array.type
            lists.append(array.take(rows).to_pylist())
    claims = extract.claims.setdefault(name, [])
    numbers = table.rows[next(iter(columns.values()), slice(None))].tolist()
    for row, *cells_ in zip(numbers, *lists, strict=True):
        record = dict(zip(columns, cells_, strict=True))
        if None not in map(record.get, needed):
            claims.append(Claim(record, USER, None, row, extract))


def _lift(table: Table, parent: str, ids: Coded, extract: Extract) -> set[str]:
    """Give `parent` the columns that describe its rows. Returns those that votes need not keep."""
    key, kinds = _LIFTED[parent], sql.tables()[parent]
    names = [name for name in kinds if name in table and name not in (key, "party")]
    if not names:
        return set()
    first = repeated.first_rows(ids)
    columns, spent = {key: first}, set()
    for name in names:
        written = table.raw(name).map(cells.tidy)
        rows, n_values = repeated.consensus(written, ids, first)
        if (n_values < 2).all():
            spent.add(name)
        elif name in ("date", *PLACE):  # as with a time for each vote, the meanings may agree
            rows, n_values = repeated.consensus(values_of(table, name, kinds[name]), ids, first)
            if (n_values < 2).all() and not any(":" in (text or "") for text in written.values):
                spent.add(name)
        elif 2 * np.count_nonzero(n_values > 1) > np.count_nonzero(n_values):
            continue
        columns[name] = rows
        if len(odd := np.flatnonzero(n_values > 1)):
            which = f"{key} {ids.values[odd[0]]}" + f" and {len(odd) - 1:,} more" * (len(odd) > 1)
            extract.notes.append(f"{name} varies for {which}; the commonest was taken")
    add_rows(table, parent, extract, columns)
    return spent


def _parties(table: Table, members: Coded, extract: Extract) -> Coded:
    """The party on each vote. Each member's latest goes to `legislators`."""
    parties = values_of(table, "party")
    days = table.column("date", "DATE")
    ordinals = np.array([day.toordinal() if day else 0 for day in days.values])[days.codes]
    rows = repeated.last_rows(parties, members, ordinals)
    latest = (Coded(column.values, column.codes[rows]).tolist() for column in (parties, days))
    for member, party, day in zip(members.values, *latest, strict=True):
        if member and party:
            extract.add("legislators", weak=True, as_of=day, legislator_id=member, party=party)
    return parties


def _places(table: Table, rollcalls: Coded) -> list[Place]:
    if not any(name in table for name in Place._fields):
        return []
    first = repeated.first_rows(rollcalls)
    labels = []
    for name in Place._fields:
        column = values_of(table, name)
        rows = repeated.consensus(column, rollcalls, first).rows
        labels.append(Coded(column.values, column.codes[rows]).tolist())
    return list(map(Place, *labels))


def positions_of(table: Table, coding: Mapping[str, int]) -> np.ndarray:
    """Each row's position. Where it is blank, a column of only words such as Paired gives it."""
    stated = table.raw("position")
    blank = stated.where(lambda text: not cells.tidy(text))
    for name in table.names if len(blank) and "" not in coding else ():
        if len(table.raw(name).values) > 6 or name in ("position", "party", *_LIFTED.values()):
            continue
        other = table.raw(name).map(cells.tidy)
        words = zip(other.values, meanings(table, name, {}), strict=True)
        if any(other.values) and all(p not in (None, YEA, NAY) for text, p in words if text):
            codes = stated.codes.copy()
            codes[blank] = len(stated.values) + other.codes[blank]
            table.put("position", Coded(stated.values + other.values, codes))
            break
    return read_positions(table, ["position"], coding)[0]


def _votes(table: Table, extract: Extract) -> None:
    members, rollcalls = (_ids(table, key) for key in _LIFTED.values())
    rollcalls = repeated.split(rollcalls, [values_of(table, n) for n in PLACE if n in table])
    positions = positions_of(table, extract.settings.coding)
    spent, parties, places = set(PLAIN_TABLES["votes"]), None, []
    if len(table):
        spent |= _lift(table, "legislators", members, extract)
        spent |= _lift(table, "rollcalls", rollcalls, extract)
        places = _places(table, rollcalls)
    if len(table) and "party" in table:
        parties = _parties(table, members, extract)
        if (repeated.consensus(parties, members, repeated.first_rows(members)).n_values < 2).all():
            spent.add("party")
    extras = pa.table({name: table.array(name) for name in table.names if name not in spent})
    extract.extra_types |= {("votes", field.name): field.type for field in extras.schema}
    keep = positions >= 0
    for coded in (members, rollcalls):
        keep[coded.where(lambda name: name is None)] = False
    rows = table.rows
    if not keep.all():
        places = Coded(places, rollcalls.codes).take(keep).values if places else []
        members, rollcalls = members.take(keep), rollcalls.take(keep)
        positions, rows = positions[keep], rows[keep]
        parties = parties and parties.take(keep)
        extras = extras.filter(keep) if extras.num_columns else extras
    unbroken = len(rows) and rows[-1] - rows[0] == len(rows) - 1
    numbers = range(rows[0], rows[-1] + 1) if unbroken else rows  # a range takes no memory
    block = (rollcalls, members, positions, USER, numbers, extras if extras.num_columns else None)
    extract.votes.append(VoteBlock(*block, parties, places))


def _ids(table: Table, key: str) -> Coded:
    """A column of ids, with one code for each however it was written."""
    ids = values_of(table, key, needed=True)
    if len(set(ids.values)) == len(ids.values):
        return ids
    return repeated.distinct(ids).take(np.arange(len(table)))


def _recognise(source: Source) -> bool:
    settings = source.space.settings
    found = tables_in(source, settings)
    if source.suffix in (".txt", "") or (settings.coding and not settings.table):
        # A name alone does not make prose, or a matrix, one of the tables.
        return any(name and header_of(sheet, name, settings) is not None for sheet, name in found)
    return any(name for _, name in found)


def read_or_skip(sheet: Sheet, name: str | None, extract: Extract) -> None:
    """Read one of a file's sheets, if it is a plain table. `extract` is the file's."""
    if name:
        read_sheet(sheet, name, extract.for_sheet(sheet.origin))
    else:
        extract.notes.append(f"sheet {sheet.name} skipped: none of the plain tables")


def read(source: Source, extract: Extract) -> None:
    for sheet, name in tables_in(source, extract.settings):
        read_or_skip(sheet, name, extract)


FORMAT = Format("table", USER, _recognise, read)
