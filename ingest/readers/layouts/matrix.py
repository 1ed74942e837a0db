"""A wide matrix: a row a member and a column a roll call, or the other way round."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from legisdb import sql
from legisdb.ingest.files.sheets import sheet_of_frame
from legisdb.ingest.files.table import Table
from legisdb.ingest.model import cells
from legisdb.ingest.model.coded import Coded
from legisdb.ingest.model.extract import USER, Extract, VoteBlock
from legisdb.ingest.model.faults import Advice, Fault, refusal, shown
from legisdb.ingest.model.settings import ImportSettings
from legisdb.ingest.readers.layouts import keys
from legisdb.ingest.readers.layouts.grid import Grid, orientation
from legisdb.ingest.readers.layouts.headings import role_of, with_role
from legisdb.ingest.readers.layouts.reading import Reading, column_options
from legisdb.ingest.readers.plain import add_rows, values_of
from legisdb.ingest.readers.shared.codes import meaning, read_positions
from legisdb.ingest.readers.shared.mapping import assign, part_of

_IDS = ("legislator_id", "id", "member_id", "bioguide_id", "bioguide", "icpsr_id", "icpsr")
_NAMES = ("name", "legislator", "member", "senator", "representative", "bioname")
_UNNAMED = ("column1", "unnamed:_0", "...1")
_TABLE = {"members": "legislators", "rollcalls": "rollcalls"}
_KEY = {"members": "legislator_id", "rollcalls": "rollcall_id"}
_OTHER = {"members": "rollcalls", "rollcalls": "members"}
_NOUN = {"members": "members", "rollcalls": "roll calls"}
# What a row under the header can say of the columns.
_ABOUT_COLUMNS = {
    "members": ("name", "party", "state", "district"),
    "rollcalls": ("date", "question", "description", "bill_id", "result", "session", "chamber"),
}


def read(
    table: Table,
    extract: Extract,
    reading: Reading,
    settings: ImportSettings,
    votes: Sequence[str] = (),
) -> list[str]:
    """Add the votes and what describes them. Returns the id of each column of `votes`."""
    side, said = (None, {}) if votes else _rows_about_columns(table, settings)
    grid = Grid(table, settings.coding)
    rows = settings.rows or (side and _OTHER[side]) or orientation(grid, settings, reading)
    parts = settings.parts(table.names, _TABLE[rows])
    votes = votes or grid.vote_columns(rows, settings, parts, reading)
    if not votes:
        raise refusal(table.origin, "has no column that holds the codes given. Check --coding.")
    shape = f"{len(table):,} {_NOUN[rows]} by {len(votes):,} {_NOUN[_OTHER[rows]]}"
    looks = f"a matrix of {shape}, with a row for each of the {_NOUN[rows]}"
    if not (settings.coding or settings.rows or settings.table or reading.doubts):
        grid.doubt_mere_facts(votes, rows, _TABLE[rows], reading)
    described = "a matrix" if reading.doubts else looks
    positions = np.array(read_positions(table, votes, settings.coding, described))
    across = _heading_ids(table, votes, _OTHER[rows], settings)
    table.drop(votes)
    about = table.names
    assign(table, _TABLE[rows], parts)
    down = (_members if rows == "members" else _rollcalls)(table, reading, extract)
    reading.settle(table, looks)
    _describe_rows(table, rows, down, extract)
    if side == _OTHER[rows] or rows == "rollcalls":
        values = {name: [row[vote] for vote in votes] for name, row in said.items()}
        if rows == "rollcalls" and all(any(map(str.isalpha, name)) for name in across):
            values.setdefault("name", list(across))
        _describe_columns(table, _OTHER[rows], across, values, extract)
    column, row = np.nonzero(positions >= 0)
    ids = {rows: Coded(down, row), _OTHER[rows]: Coded(across, column)}
    ballots = ids["rollcalls"], ids["members"], positions[column, row]
    extract.votes.append(VoteBlock(*ballots, USER, table.rows[row]))
    extract.faults += table.faults
    if about:
        shape += f"; {', '.join(about)} describe{'s' * (len(about) == 1)} {_NOUN[rows]}"
    extract.notes += [shape, *table.notes]
    return across


def _rows_about_columns(
    table: Table, settings: ImportSettings
) -> tuple[str | None, dict[str, dict[str, str | None]]]:
    """Take out the first rows if they describe the columns, as a row of parties does."""
    side, said = None, {}
    for row in range(min(len(table) - 1, 8)):
        texts = {n: cells.tidy(table.raw(n).values[table.raw(n).codes[row]]) for n in table.names}
        label, *others = [text for text in texts.values() if text] or [""]
        name = cells.column_name(label)
        name = role if (role := role_of(name)) in ("party", "date") else name
        found = next((side for side, names in _ABOUT_COLUMNS.items() if name in names), None)
        voted = sum(meaning(text, settings.coding) is not None for text in others)
        is_odd = found == settings.rows or found != (side or found) or name in said
        if not found or is_odd or (2 * voted > len(others) and name != "session"):
            break
        side, said[name] = found, texts
    table.drop_rows(np.arange(len(said)))
    return side, said


def _heading_ids(
    table: Table, votes: Sequence[str], side: str, settings: ImportSettings
) -> list[str]:
    labels = [cells.tidy(table.headings[name]) or name for name in votes]
    ids = list(map(cells.id_parser(labels), labels))
    if side == "rollcalls":  # two sessions' matrices both have a column 1
        prefix = "".join(f"{label}:" for label in (settings.session, settings.chamber) if label)
        return [prefix + name for name in ids]
    # The member headed mpid40 has the mpid 40.
    numbered = [re.fullmatch(r"(\D+?)[_ .]?(\d+)", name) for name in ids]
    if all(found and re.search("(?i)id$|^icpsr", found[1]) for found in numbered):
        return [found[2] for found in numbered if found]
    return ids


def _counts_rows(table: Table, name: str) -> bool:
    values = table.raw(name).tolist()
    return any(values == [str(k + start) for k in range(len(values))] for start in (0, 1))


def _members(table: Table, reading: Reading, extract: Extract) -> list[str]:
    unnamed = [n for n in _UNNAMED if n in table and keys.tells_apart(table, n)]
    labelled = [name for name in unnamed if not _counts_rows(table, name)]
    known = [name for name in (*_IDS, *labelled, *_NAMES) if name in table]
    first = [n for n in table.names[:1] if keys.tells_apart(table, n) and role_of(n) != "party"]
    parts = known[:1] or with_role(table.names, "member_id")[:1]
    parts = parts or keys.name_parts(table, table.names) or first or ["@row"]
    ids = _ids(table, "legislator_id", parts, reading, extract)
    if parts[0] in _NAMES:
        states = values_of(table, "state").tolist()
        ids = [f"{n} ({state})" if state else n for n, state in zip(ids, states, strict=True)]
    _refuse_repeats(table, ids, "legislator_id", parts)
    kept = parts[0] in ("bioguide_id", "icpsr_id") or role_of(parts[0]) not in ("member_id", None)
    table.drop([*_UNNAMED, *([] if kept and parts[0] != "id" else parts)])
    found = keys.described(table, table.names, "name", "party")
    for ours, theirs in found.items():  # beside the user's own columns, and not in their place
        texts = zip(*(table.raw(name).map(cells.tidy).tolist() for name in theirs), strict=True)
        table.put(ours, Coded([cells.full_name(*row) for row in texts], np.arange(len(table))))
    return ids


def _rollcalls(table: Table, reading: Reading, extract: Extract) -> list[str]:
    named = [*with_role(table.names, "rollcall_id"), "id", "own_rowid", *_UNNAMED]
    likely = with_role(table.names, "item", "position")
    likely += [name for name in table.names[:1] if role_of(name) in (None, "name")]
    fitting = (
        name for name in (*named, *likely) if name in table and keys.tells_apart(table, name)
    )
    parts = ["rollcall_id" if "rollcall_id" in table else next(fitting, "@row")]
    if role_of(parts[0]) != "rollcall_id":
        reading.local_ids["rollcall_id"] = parts
    ids = _ids(table, "rollcall_id", parts, reading, extract)
    _refuse_repeats(table, ids, "rollcall_id", parts)
    table.drop([name for name in parts if name not in sql.tables()["rollcalls"]])
    assign(table, "rollcalls", keys.described(table, table.names, "date"))
    return ids


def _ids(table: Table, key: str, parts: list[str], reading: Reading, extract: Extract) -> list[str]:
    if parts == ["@row"]:
        reading.local_ids[key] = parts
        extract.notes.append(f"{key} is the row's number")
        return part_of(table, "@row").tolist()
    if parts != [key]:
        extract.notes.append(f"{key} from {' and '.join(parts)}")
    before = len(table.faults)
    columns = [table.parse(name, cells.id_parser, needed=len(parts) == 1) for name in parts]
    if len(table.faults) > before:
        table.check()
    return [cells.full_name(*row) or "" for row in zip(*map(Coded.tolist, columns), strict=True)]


def _refuse_repeats(table: Table, ids: Sequence[str], key: str, parts: list[str]) -> None:
    first: dict[str, int] = {}
    rows = zip(ids, table.rows.tolist(), strict=True)
    if repeats := [(name, row) for name, row in rows if first.setdefault(name, row) != row]:
        name, row = repeats[0]
        own = [table.headings.get(part, "") for part in parts]
        more = keys.completing(table, parts, [n for n in table.names if n not in parts])
        others = f", and {len(repeats) - 1:,} more rows repeat one" * (len(repeats) > 1)
        message = f"{parts[0]} {shown(name)} is also in row {first[name]}{others}."
        theirs = [*map(cells.column_name, filter(None, own)), *(more or ["@row"])]
        advice = Advice(tuple(column_options(key, theirs)))
        fix = "Delete a row that is there twice. Different ones need an id of more columns."
        table.faults.append(Fault(table.origin, f"{message} {fix}", row, advice))


def _describe_rows(table: Table, rows: str, ids: list[str], extract: Extract) -> None:
    table.put(_KEY[rows], Coded(ids, np.arange(len(ids))))
    add_rows(table, _TABLE[rows], extract)


def _describe_columns(
    matrix: Table,
    side: str,
    ids: list[str],
    values: Mapping[str, Sequence[str | None]],
    extract: Extract,
) -> None:
    sheet = replace(sheet_of_frame(side, {**values, _KEY[side]: ids}), origin=matrix.origin)
    table = Table(sheet, 0, date_order=extract.settings.date_order)
    _describe_rows(table, side, ids, extract)
    matrix.faults += [fault._replace(row=None) for fault in table.faults]
