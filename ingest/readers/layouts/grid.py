"""Tells which of a matrix's columns hold votes, and which way round it is."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from legisdb.errors import suggest
from legisdb.ingest.files.table import Table
from legisdb.ingest.model import cells
from legisdb.ingest.model.faults import refusal
from legisdb.ingest.model.positions import position_of
from legisdb.ingest.model.settings import ImportSettings
from legisdb.ingest.readers.layouts.headings import OF_MEMBERS, OF_ROLLCALLS, role_of, with_role
from legisdb.ingest.readers.layouts.reading import Reading
from legisdb.ingest.readers.layouts.survey import FEW, YES_OR_NO
from legisdb.ingest.readers.shared.codes import meanings

_A_ROLLCALL = re.compile(
    r"(?i)(v|vote|rc|roll.?call|roll|motion|item|div|division|bill|res|ord|[hs][brj])\W*_?\d.*"
    r"|\d{4}-\d\d-\d\d.*"
)
_SURNAMES_TOO = ("case", "bill", "day", "roll", "poll", "file", "ballot", "rost")
_A_MEMBER = re.compile(r"(?i)(mp|member|person|legislator|icpsr)[_ .]?(id)?[_ .]?\d+")


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_full_name(text: str) -> bool:
    first, *others = text.split() or [""]
    return bool(others) and first[0].isupper() and others[-1][0].isupper() and not _has_digit(text)


def _most(tests: Sequence[object]) -> bool:
    return 2 * sum(map(bool, tests)) > len(tests)


class Grid:
    """What each column holds. A code is a known one, or a value that most columns have."""

    def __init__(self, table: Table, coding: Mapping[str, int]) -> None:
        self.table = table
        self.counts: dict[str, Counter[str]] = {name: Counter() for name in table.names}
        self.codes: set[str] = set()
        for name, counts in self.counts.items():
            raw = table.raw(name)
            found = zip(
                raw.values, np.bincount(raw.codes), meanings(table, name, coding), strict=False
            )
            for text, count, position in found:
                word = cells.word_in(text)
                if word and (position is not None or word not in cells.MISSING):
                    counts[word] += count
                    if position is not None:
                        self.codes.add(word)
        open_ = [self.counts[n] for n in table.names if not role_of(n) and position_of(n) is None]
        spread = Counter(word for counts in open_ if len(counts) <= 2 * FEW for word in counts)
        self.codes |= {word for word, n in spread.items() if n >= max(2, len(open_) / 2)}

    def share(self, name: str) -> float:
        """The share of a column's filled cells that are codes; 1 for an empty column."""
        counts = self.counts[name]
        coded = sum(counts[word] for word in self.codes & counts.keys())
        return coded / counts.total() if counts else 1.0

    def _is_not_votes(self, name: str, at_an_end: bool) -> bool:
        words, share = self.counts[name], self.share(name)
        if share >= 0.5:
            return False
        has_words = any(position_of(code) is not None for code in self.codes)
        is_wordy = any(len(word) > 1 and any(map(str.isalpha, word)) for word in words)
        is_unique = 2 < len(words) == len(self.table)
        if at_an_end and not share and (is_wordy or has_words or is_unique):
            return True
        return len(words) > FEW

    def _is_headed_otherwise(self, name: str, rows: str) -> bool:
        role = role_of(name)
        if rows == "members":
            return role in (*OF_MEMBERS, "either") or (role == "date" and not self.share(name))
        if name in _SURNAMES_TOO:
            return self.share(name) < 1 or not self.counts[name] or name == self.table.names[0]
        return role in (*OF_ROLLCALLS, "either", "position") or position_of(name) is not None

    def vote_columns(
        self,
        rows: str,
        settings: ImportSettings,
        parts: Mapping[str, Sequence[str]],
        reading: Reading,
    ) -> list[str]:
        """The columns that hold votes. The others describe the rows."""
        names = self.table.names
        if missing := [name for name in settings.about if name not in names]:
            message = f"has no column {missing[0]}, which --about names."
            raise refusal(self.table.origin, message + suggest(missing[0], names))
        told = {*settings.about, *(name for theirs in parts.values() for name in theirs)}
        told |= {"column1"} if settings.header else set()
        votes = [n for n in names if n not in told and not self._is_headed_otherwise(n, rows)]
        shapes = Counter(re.sub(r"\d+", "0", name) for name in votes if _has_digit(name))
        usual = {shape for shape, n in shapes.most_common(1) if n > 1 and settings.header}

        def describes(name: str, at_an_end: bool) -> bool:
            is_usual = re.sub(r"\d+", "0", name) in usual and len(self.counts[name]) <= FEW
            return not is_usual and self._is_not_votes(name, at_an_end)

        for end in (0, -1):
            while votes and describes(votes[end], at_an_end=True):
                votes.pop(end)
        votes = [name for name in votes if not describes(name, at_an_end=False)]
        numbered = [k for k, name in enumerate(votes) if _has_digit(name)]
        if len(numbered) > 1 and numbered[-1] - numbered[0] < len(numbered) and not settings.about:
            odd = [name for name in votes if not _has_digit(name)]
            if odd and len(odd) <= 2 * len(numbered):
                votes = [name for name in votes if name not in odd]
                reading.doubt(
                    f"Its other headings are numbered, so {', '.join(odd)} may describe the rows "
                    "and not be votes. With --about, any column that it leaves out can be votes.",
                    *(("about", name) for name in odd),
                )
        return votes

    def doubt_mere_facts(
        self, votes: Sequence[str], rows: str, name: str, reading: Reading
    ) -> None:
        """Yes and no, under headings such as veteran or amended, need not be votes."""
        words = {word for vote in votes for word in self.counts[vote]}
        if words <= YES_OR_NO and not _most(list(map(_has_digit, votes))):
            cause = f"But {', '.join(votes[:3])} may be facts, and not votes (--table {name})."
            reading.doubt(cause, ("rows", rows))


def orientation(grid: Grid, settings: ImportSettings, reading: Reading) -> str:
    """Whether the rows are members or rollcalls, by the headings and the labels of the rows."""
    table = grid.table
    for rows, name, key in [
        ("members", "legislators", "legislator_id"),
        ("rollcalls", "rollcalls", "rollcall_id"),
    ]:
        if key in table or key in settings.parts(table.names, name):
            return rows
    first = table.names[0]
    about = [name for name in table.names if grid.share(name) < 1 or name == first]
    headings = [table.headings[n] for n in table.names[1:] if grid.share(n) >= 0.5]
    headings = [heading for heading in headings if role_of(heading) in (None, "item")] or ["1"]
    labels = [cells.tidy(text) or "" for text in table.raw(first).values]
    of_members = with_role(about, *OF_MEMBERS)
    of_rollcalls = with_role(about, *OF_ROLLCALLS, "position")
    are_names = _most([not _has_digit(text) and not text.strip().islower() for text in headings])
    are_members = _most([_A_MEMBER.fullmatch(text.strip()) for text in headings])
    are_rollcalls = _most([_A_ROLLCALL.fullmatch(text.strip()) for text in headings])
    labels_are_rollcalls = _most([_A_ROLLCALL.fullmatch(text) for text in labels])
    if are_rollcalls or not settings.header:
        return "members"
    if are_members or (of_rollcalls and not of_members and are_names):
        return "rollcalls"
    are_numbered = _most(list(map(_has_digit, labels)))
    # Motions have names too.
    people = [_most(list(map(_is_full_name, texts))) for texts in (labels, headings)]
    names_motions = of_members == ["name"] and are_names and people != [True, False]
    if of_members and not (of_rollcalls or labels_are_rollcalls or names_motions):
        return "members"
    is_unnumbered = not _most(list(map(_has_digit, headings)))
    if not (of_rollcalls or labels_are_rollcalls or is_unnumbered):
        return "members"
    by_labels = are_numbered and (are_names or first != "id")
    is_turned = labels_are_rollcalls or (by_labels and is_unnumbered) or bool(of_rollcalls)
    is_turned = is_turned or people == [False, True]
    rows = "rollcalls" if is_turned and len(of_members) <= max(1, len(of_rollcalls)) else "members"
    other = "members" if rows == "rollcalls" else "rollcalls"
    down, across = (", ".join(text[:30] for text in texts[:3]) for texts in (labels, headings))
    cause = f"Its rows begin {down}, and its columns {across}."
    reading.doubt(f"{cause} It could be the other way round (--rows {other}).", ("rows", rows))
    return rows
