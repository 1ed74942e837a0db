"""Tells from a sheet's first rows whether it holds votes, and in which layout."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from legisdb import sql
from legisdb.ingest.files.sheets import Sheet
from legisdb.ingest.model import cells
from legisdb.ingest.model.positions import NAY, YEA, position_of
from legisdb.ingest.model.settings import ImportSettings
from legisdb.ingest.readers.layouts.headings import position_in, role_of, with_role
from legisdb.ingest.readers.shared.codes import meaning

FEW = 6  # the most codes that one column of votes is taken to have before the coding is known
MARKS = frozenset(["1", "x", "true", "t", "yes", "y", "✓", "✔"])
NO_MARKS = frozenset(["", "0", "false", "f", "no", "n", *cells.MISSING])
YES_OR_NO = frozenset(["yes", "no", "y", "n"])  # which also answer questions that are not votes

Columns = Mapping[str, Sequence[str]]


class SheetKind(NamedTuple):
    """`kind` is matrix, or the plain table that the sheet would fill."""

    kind: str
    evident: bool  # whether words or the user's codes show it, and not its shape alone
    lacks_header: bool = False


def header_row(sheet: Sheet, settings: ImportSettings) -> int:
    """The row that has the columns that the user names, or else the likely one."""
    named = {mapped.theirs for mapped in settings.columns} | set(settings.about)
    found = (k for k, row in enumerate(sheet.headers) if len(row) > 1 and named.intersection(row))
    return min(next(found, sheet.likely_header), sheet.likely_header)


def _columns(sheet: Sheet, header: int, settings: ImportSettings) -> Columns:
    rows = [row for row in sheet.sample(header) if row != sheet.head[header]]
    columns = {}
    word_of = cache(lambda text: cells.word_in(text[:80]))
    for k, name in enumerate(sheet.headers[header]):
        numbers = sheet.numbers.get(sheet.head[header][k], {})
        texts = (row[k] if k < len(row) else "" for row in rows)
        texts = (n if (n := numbers.get(text, text)) in settings.coding else text for text in texts)
        column = list(map(word_of, texts))
        if name or any(column):
            columns[name if name and name not in columns else f"column{k + 1}"] = column
    return columns


def _mostly_positions(column: Sequence[str], coding: Mapping[str, int]) -> bool:
    filled = Counter(word for word in column if word and word not in cells.MISSING)
    known = sum(n for word, n in filled.items() if meaning(word, coding) is not None)
    return 2 * known >= max(filled.total(), 1)


def _has_vote_words(column: Sequence[str]) -> bool:
    return any(position_of(word) is not None for word in set(column) - YES_OR_NO)


def marked_columns(columns: Columns, coding: Mapping[str, int]) -> list[str]:
    """The columns that each stand for a position, if there is one for yea and one for nay."""
    sides = {
        name: meaning(name if cells.keyword(name) in coding else position_in(name), coding)
        for name, words in columns.items()
        if not name.isdigit() and all(word in MARKS or word in NO_MARKS for word in words)
    }
    names = [name for name, side in sides.items() if side is not None]
    return names if {YEA, NAY} <= set(sides.values()) else []


def _lacks_header(sheet: Sheet, header: int) -> bool:
    """Whether the first row is like the others: its cells come again below it."""
    first, rows = sheet.head[header], sheet.sample(header)
    if sheet.typed or not first[0] or any(map(role_of, sheet.headers[header])):
        return False
    rows = [row for row in rows if len(row) == len(first) and row != first]
    below = [(cell, {row[k] for row in rows}) for k, cell in enumerate(first) if cell]
    again = [cell for cell, others in below if cell in others]
    if any(position_of(cell) is not None for cell in again):
        return True
    numbered = all(cell.isdigit() for cell in first[1:]) and len(set(first)) == len(first)
    return 2 * len(again) >= len(below) > 2 and not (numbered and len(first) > 3)


def _short_codes(columns: Columns) -> int:
    """How many columns hold a few short codes, of which another column has one too."""
    open_ = (n for n in columns if role_of(n) in (None, "item") and position_of(n) is None)
    sets = [set(columns[name]) - {""} for name in open_]
    sets = [words for words in sets if 0 < len(words) <= FEW and max(map(len, words)) <= 10]
    times = Counter(word for words in sets for word in words)
    return sum(any(times[word] > 1 for word in words) for words in sets)


def _kind(columns: Columns, settings: ImportSettings, mapped: Sequence[str]) -> SheetKind | None:
    coding = settings.coding
    if "position" in mapped or marked_columns(columns, coding):
        return SheetKind("votes", True)
    open_ = [n for n in columns if role_of(n) in (None, "position", "item", "either")]
    coded = [n for n in open_ if role_of(n) != "either" and _mostly_positions(columns[n], coding)]
    worded = [name for name in coded if _mostly_positions(columns[name], {})]
    stated = with_role(columns, "position")
    has_members = "legislator_id" in mapped or with_role(columns, "member_id", "name", "last_name")
    if set(stated) & set(coded) and (len(coded) < 4 or has_members):
        return SheetKind("votes", True)
    members = with_role(columns, "member_id", "name")[:1]
    repeats = any(len(set(columns[name])) < len(columns[name]) - 1 for name in members)
    if has_members and {"rollcall_id", "legislator_id"} <= {*mapped} and (coded or stated):
        return SheetKind("votes", True)
    if len(worded) == 1 and not (coding and len(coded) > 1) and _short_codes(columns) < 20:
        is_rollcall = any(map(str.isdigit, worded[0])) and not worded[0].startswith("column")
        if not is_rollcall and (repeats or not has_members or role_of(worded[0]) or coding):
            return SheetKind("votes", False)
    if len(coded) > 1 and not repeats:
        return SheetKind("matrix", True)
    few = [name for name in open_ if 0 < len(set(columns[name])) <= FEW]
    numeric = [n for n in stated if n in few and all(len(word) < 3 for word in columns[n])]
    n_numbered = sum(any(map(str.isdigit, name)) for name in few)
    is_long = numeric or with_role(columns, "rollcall_id") or repeats
    has_ids = has_members or (numeric and with_role(columns, "rollcall_id"))
    if has_ids and few and is_long and n_numbered < 2:
        return SheetKind("votes", False)
    is_list = with_role(columns, "member_id") and with_role(columns, "name", "last_name", "party")
    if is_list and n_numbered < 2 and not repeats:
        return SheetKind("legislators", True)
    enough = max(2, len(open_) - 5, len(open_) / 2)
    if len(coded) > 1 or (len(columns) > 2 and _short_codes(columns) >= enough):
        return SheetKind("matrix", len(coded) > 1)
    return None


def _hides_votes(sheet: Sheet, columns: Columns, name: str, settings: ImportSettings) -> bool:
    """Whether what its header shows to be a list of members or roll calls has their votes too."""
    own = [n for n in columns if n not in sql.tables()[name]]
    coded = [n for n in own if _mostly_positions(columns[n], settings.coding)]
    if with_role(coded, "position") or marked_columns(columns, settings.coding):
        return True
    if name == "legislators":
        voted = [n for n in coded if any(map(str.isdigit, n)) or _has_vote_words(columns[n])]
        return bool(settings.rows) or len(voted) > 1
    people = [n for n in coded if role_of(n) in (None, "item")]
    return bool(settings.rows) or len(people) > max(1, len(own) / 2)


def look_at(sheet: Sheet, settings: ImportSettings, seems: str | None) -> SheetKind | None:
    """`seems` is the plain table that the sheet's header shows, or that the user says it is."""
    if not sheet.head:
        return None
    header = header_row(sheet, settings)
    if len(sheet.head[header]) < 2 and settings.table != "matrix":
        return None
    if lacks_header := settings.header and _lacks_header(sheet, header):
        sheet, header = sheet.without_header(), 0
    if settings.table:
        return SheetKind(settings.table, True, lacks_header)
    columns = _columns(sheet, header, settings)
    if seems in ("legislators", "rollcalls") and not _hides_votes(sheet, columns, seems, settings):
        return None
    parts = settings.parts(columns, "votes")
    look = _kind(columns, settings, list(parts))
    if (settings.rows or settings.about) and not (look and look.kind == "legislators"):
        look = SheetKind("matrix", True) if look or len(columns) > 2 else None
    if not look and len(columns) > 2 and (lacks_header or not settings.header or len(parts) > 1):
        look = SheetKind("votes", False)
    return look and look._replace(lacks_header=lacks_header)
