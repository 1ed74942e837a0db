"""A row for each member's vote, under other headings than ours or with a column a position."""

import re
from collections.abc import Mapping, Sequence
from itertools import permutations

import numpy as np

from legisdb.ingest.files.table import Table
from legisdb.ingest.model import cells
from legisdb.ingest.model.coded import Coded
from legisdb.ingest.model.extract import Extract
from legisdb.ingest.model.positions import NAY, YEA
from legisdb.ingest.readers import plain
from legisdb.ingest.readers.layouts import keys
from legisdb.ingest.readers.layouts.headings import position_in, role_of, with_role
from legisdb.ingest.readers.layouts.reading import Reading, column_options
from legisdb.ingest.readers.layouts.survey import MARKS, NO_MARKS, marked_columns
from legisdb.ingest.readers.shared.codes import MOST_CODES, meaning, meanings
from legisdb.ingest.readers.shared.mapping import assign

_PERSON = re.compile(r"[^\W\d]\D+[ ,]\D+")


def read(table: Table, extract: Extract, reading: Reading, several: bool) -> None:
    """`table` has the user's own mapping applied. `several` says that its file has other votes."""
    coding = extract.settings.coding
    parts: dict[str, list[str]] = {}
    # Beside a column of votes, those headed Yes and No are the tallies.
    stated = (meanings(table, name, coding) for name in with_role(table.names, "position"))
    is_stated = "position" in table or any(YEA in found or NAY in found for found in stated)
    marked = [] if is_stated else _from_marks(table, coding)
    free = [name for name in table.names if name not in ("position", "rollcall_id")]
    if "position" not in table:
        parts["position"] = [_position(table, free, coding, reading)]
        free.remove(parts["position"][0])
    mapped = {one.theirs for one in extract.settings.columns} | {"legislator_id"}
    said = {one.ours for one in extract.settings.columns}
    about = [name for name in free if name not in mapped | said]
    parts |= _ids(table, free, reading, ["@file", *["@sheet"] * several])
    parts |= keys.described(table, about, "name", "party", "date")
    if parts.get("legislator_id") == ["name"]:
        parts.pop("name", None)
    assign(table, "votes", parts)
    how = [f"{ours} from {' and '.join(theirs)}" for ours, theirs in parts.items()]
    how += [f"position from the marks in {', '.join(marked)}"] * bool(marked)
    if reading.doubts:
        for ours, theirs in parts.items():
            reading.options += column_options(ours, theirs)
        plain.positions_of(table, coding)  # so that unknown codes are reported with the doubts
        n_members, n_rollcalls = (
            len(table.raw(n).values) for n in ("legislator_id", "rollcall_id")
        )
        counts = f"{n_members:,} member{'s' * (n_members > 1)} on "
        counts += f"{n_rollcalls:,} roll call{'s' * (n_rollcalls > 1)}"
        reading.settle(table, f"a row for each vote of {counts}, with {'; '.join(how)}")
    extract.notes += how
    plain.add_table(table, "votes", extract)


def read_list(table: Table, extract: Extract) -> None:
    """A list of members under other headings, as comes with a matrix."""
    parts = keys.described(table, table.names, "name", "party")
    if "legislator_id" not in table:
        parts = {"legislator_id": with_role(table.names, "member_id")[:1]} | parts
    assign(table, "legislators", parts)
    extract.notes += [f"{ours} from {' and '.join(theirs)}" for ours, theirs in parts.items()]
    plain.add_table(table, "legislators", extract)


def _from_marks(table: Table, coding: Mapping[str, int]) -> list[str]:
    """Replace a 0/1 column for each position by one column of their headings, and name them."""
    few = [name for name in table.names if len(table.raw(name).values) <= MOST_CODES]
    words = {name: table.raw(name).map(cells.word_in) for name in few}
    # A stray value in a column headed Yes is a fault, and does not make it some other column.
    tidied = {
        name: column.values
        if meaning(position_in(name), coding) is None or not NO_MARKS.intersection(column.values)
        else []
        for name, column in words.items()
    }
    if not (names := marked_columns(tidied, coding)):
        return []
    marks = {n: np.isin(w.codes, _codes_of(w, MARKS)) for n, w in words.items()}
    for name in names:
        odd = words[name].where(lambda word: word not in MARKS and word not in NO_MARKS)
        table.report(odd, lambda _, name=name: f"{name} is neither 0 nor 1. Correct it.")  # type: ignore[misc]
    total = sum((marks[name].astype(int) for name in names), np.zeros(len(table), int))
    # A column that is marked only where no other is stands for a position too.
    for name in (n for n in words if n not in names and set(words[n].values) <= MARKS | NO_MARKS):
        if marks[name].any() and not total[marks[name]].any():
            names.append(name)
            total += marks[name]
    several = f"has a mark in more than one of {', '.join(names)}. Keep one."
    table.report(np.flatnonzero(total > 1), lambda _: several)
    table.check()
    codes = sum((marks[name] * (k + 1) for k, name in enumerate(names)), np.zeros(len(table), int))
    labels = [name if cells.keyword(name) in coding else position_in(name) for name in names]
    table.drop(names)
    table.put("position", Coded([None, *labels], codes))
    return names


def _codes_of(column: Coded, wanted: frozenset[str]) -> list[int]:
    return [code for code, word in enumerate(column.values) if word in wanted]


def _position(
    table: Table, names: Sequence[str], coding: Mapping[str, int], reading: Reading
) -> str:
    """The column with the most votes in known words; of equals, one headed so, or the last."""

    def evidence(name: str) -> tuple[bool, bool, bool, bool]:
        found = meanings(table, name, coding)
        known = np.array([side is not None for side in found])[table.raw(name).codes]
        is_known = bool({YEA, NAY} & set(found)) and 2 * known.sum() >= len(table)
        is_headed = role_of(name) == "position"
        return is_headed and is_known, is_headed, is_known, len(found) > 1

    few = [name for name in names if len(table.raw(name).values) <= MOST_CODES and len(table)]
    few = [name for name in few if role_of(name) in (None, "position")]
    if not few:
        raise plain.lacking(table.sheet, "votes", "position")
    best = max(reversed(few), key=evidence)
    rivals = [name for name in few if name != best and evidence(name)[0]]
    same = (
        np.array_equal(*(np.array(meanings(table, n, coding))[table.raw(n).codes] for n in pair))
        for pair in ((best, name) for name in rivals)
    )
    if role_of(best) != "position" or not all(same):
        reading.doubt("No one heading says which column is the vote.")
    return best


def _ids(
    table: Table, free: Sequence[str], reading: Reading, own_name: list[str]
) -> dict[str, list[str]]:
    """What makes each of the two ids that the table lacks."""
    parts = {}
    member = ["legislator_id"] if "legislator_id" in table else _member(table, free, reading)
    if member != ["legislator_id"]:
        parts["legislator_id"] = member or own_name
    if "rollcall_id" not in table:
        others = [name for name in free if name not in member]
        parts["rollcall_id"] = _rollcall(table, member, others, reading, own_name)
    return parts


def _member(table: Table, free: Sequence[str], reading: Reading) -> list[str]:
    """No columns, if the whole file seems to be one member's votes."""
    ids = [name for name in with_role(free, "member_id") if keys.is_filled(table, name)]
    names = keys.name_parts(table, free)
    if not ids and names and "id" in free:  # the member's, if it repeats and has one name
        n_ids = keys.n_distinct(table, ["id"])
        is_members = keys.n_distinct(table, [*names, "id"]) == n_ids < len(table)
        ids = ["id"] * (is_members and n_ids >= keys.n_distinct(table, names))
    if ids or names:
        return ids[:1] or names + _for_namesakes(table, names, free, reading)
    reading.doubt("No heading says which column is the member.")
    unknown = [name for name in free if not role_of(name) and keys.is_filled(table, name)]
    people = [n for n in unknown if all(_PERSON.fullmatch(v) for v in table.raw(n).values[:20])]
    if people:
        return [max(people, key=lambda name: len(table.raw(name).values))]
    # Otherwise two columns that cross, of which the roll call is the one that rows are sorted by.
    crossing = [*unknown[:8], *with_role(table.names, "rollcall_id", "item")[:2]]
    pairs = [
        (member, rollcall)
        for member, rollcall in permutations(crossing, 2)
        if member in unknown and not keys.is_unique(table, [rollcall])
        if keys.is_unique(table, [member, rollcall])
    ]
    if pairs:
        return [min(pairs, key=lambda pair: keys.n_runs(table, pair[1]))[0]]
    if with_role(table.names, "rollcall_id", "item", "date"):
        return []
    if unique := [name for name in (*unknown, "id") if keys.is_unique(table, [name])]:
        return unique[:1]
    raise plain.lacking(table.sheet, "votes", "legislator_id")


def _for_namesakes(
    table: Table, names: list[str], free: Sequence[str], reading: Reading
) -> list[str]:
    """A column that tells apart two members of one name on one roll call, if there are such."""
    ballot = [*names, *with_role(table.names, "rollcall_id", "item", "date")]
    n_ballots = keys.n_distinct(table, ballot)
    if 0.7 * len(table) < n_ballots < len(table):
        for name in [*with_role(free, "trait"), *with_role(free, "party")]:
            if keys.n_distinct(table, [*ballot, name]) > n_ballots:
                reading.doubt(f"Two members seem to share a name, and to differ in {name}.")
                return [name]
    return []


def _rollcall(
    table: Table, member: list[str], others: Sequence[str], reading: Reading, own_name: list[str]
) -> list[str]:
    place = [name for name in plain.PLACE if name in table]
    for name in with_role(others, "rollcall_id"):
        is_shared = not member or len(table) < 2 or not keys.is_unique(table, [name])
        # The loader names the few rows that repeat or contradict.
        if is_shared and keys.n_distinct(table, [*member, *place, name]) >= 0.99 * len(table):
            if "id" not in name:  # a number, which may start again in the next file
                reading.local_ids["rollcall_id"] = [name]
            return [name]
    if member and keys.n_distinct(table, member) > 0.9 * len(table):
        items = [n for n in with_role(others, "item", "date") if len(table.raw(n).values) > 1]
        if not items or keys.is_unique(table, member):
            if items:
                reading.doubt(f"Each member has one row, though {items[0]} varies.")
            reading.local_ids["rollcall_id"] = own_name
            return own_name
    likely = with_role(others, "rollcall_id", "item", "date")
    unknown = [name for name in others if role_of(name) in (None, "either", "position")]
    found = keys.completing(table, member, likely) or keys.completing(
        table, member, likely + unknown
    )
    if not found and not likely:
        raise plain.lacking(table.sheet, "votes", "rollcall_id")
    reading.doubt("No heading says for sure what tells one roll call from another.")
    return found or [max(likely, key=lambda name: keys.n_distinct(table, [*member, name]))]
