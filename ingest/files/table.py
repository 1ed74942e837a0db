"""A table with its header found, whose columns are read as types with each fault's row named.

A column is parsed once for each distinct value, so millions of votes cost a few calls.
"""

import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from legisdb.ingest.files.dates import date_parser
from legisdb.ingest.files.sheets import Sheet, sheets_of
from legisdb.ingest.files.source import Source, outside_an_import
from legisdb.ingest.model import cells
from legisdb.ingest.model.coded import Coded, encode, in_one_piece
from legisdb.ingest.model.faults import DamageError, Fault, RefusalError, refusal, shown

ParserOf = Callable[[Sequence[str]], cells.Parser]

ARROW_TYPES = {
    "VARCHAR": pa.string(),
    "DOUBLE": pa.float64(),
    "FLOAT": pa.float64(),
    "BIGINT": pa.int64(),
    "INTEGER": pa.int64(),
    "BOOLEAN": pa.bool_(),
    "DATE": pa.date32(),
}
MAX_FAULTS = 100
_ID = re.compile(r"(.*_)?id|session(_identifier)?|district|number|fold")
_NUMBERS = ("ref_score", "score", "weight")  # what verbs take as numbers, if a table has them
_TOTAL = re.compile(r"(Grand [Tt]otal|GRAND TOTAL|Totals?|TOTALS?|Sum|SUM):?")


@dataclass(slots=True)
class HeldText:
    """A text that is still in its column."""

    column: pa.Array
    row: int
    size: int  # in bytes

    @staticmethod
    def joined(texts: Sequence[Any]) -> pa.Array:
        """These held texts as one column."""
        return pa.concat_arrays(t.column.slice(t.row, 1).cast(pa.large_string()) for t in texts)

    def __len__(self) -> int:
        return self.size

    def read(self) -> str | None:
        return self.column[self.row].as_py()

    def release(self) -> None:
        """Let go of the column, which is freed when all its texts have."""
        del self.column


class Table:
    """The rows of `sheet` below row `header`. Bad cells read as None, and go in `faults`."""

    def __init__(
        self,
        sheet: Sheet,
        header: int,
        only: Collection[str] | None = None,
        date_order: str | None = None,
    ) -> None:
        self.sheet = sheet
        self.origin = sheet.origin
        self.date_order = date_order
        self.faults: list[Fault] = []
        self.notes: list[str] = []
        self.headings: dict[str, str] = {}  # each column's heading as it is written
        names = sheet.headers[header]
        wanted = [i for i, name in enumerate(names) if only is None or name in only]
        self._columns: dict[str, pa.ChunkedArray] = {}
        self._coded: dict[str, Coded] = {}
        body = sheet.body(header, wanted)
        first_row = 1 if sheet.typed else sheet.first_row + header + 1
        self.rows = np.arange(first_row, first_row + len(body), dtype=np.int32)
        for i, column in zip(wanted, body.columns, strict=True):
            if names[i] in self._columns:
                raise refusal(self.origin, f"has two columns named {names[i]}. Rename one.")
            if names[i] or any(map(cells.tidy, encode(column).values)):
                self._columns[names[i] or f"column{i + 1}"] = column
                self.headings[names[i] or f"column{i + 1}"] = sheet.head[header][i]
        if self._columns:
            self._drop_padding(sheet.head[header][wanted[0]] if names[wanted[0]] else None)

    def _drop_padding(self, heading: str | None) -> None:
        """Leave out blank rows, Markdown fences, and the header where joined files repeat it."""
        first, *others = self._columns
        blank = self.raw(first).where(lambda text: cells.tidy(text) in (None, "```"))
        for name in others:
            if len(blank):
                cell = encode(self._columns[name].take(blank))
                blank = blank[cell.where(lambda text: not cells.tidy(text))]
        repeats = self.raw(first).where(lambda text: bool(heading) and text == heading)
        for name in others[:2]:
            if len(repeats):
                cell = encode(self._columns[name].take(repeats))
                same = cell.map(lambda text: cells.column_name(text or "")).where(name.__eq__)
                repeats = repeats[same]
        # With one column, a cell that equals the heading may be data.
        self.drop_rows(np.concatenate([blank, repeats]) if others else blank)

    def drop_rows(self, rows: np.ndarray) -> None:
        if len(rows):
            keep = np.ones(len(self), bool)
            keep[rows] = False
            self.rows = self.rows[keep]
            self._columns = {name: c.filter(keep) for name, c in self._columns.items()}
            self._coded.clear()

    def __len__(self) -> int:
        return len(self.rows)

    def __contains__(self, name: str) -> bool:
        return name in self._columns

    @property
    def names(self) -> list[str]:
        return list(self._columns)

    def numbers(self, name: str) -> Mapping[str, str]:
        """The number behind each of a column's labels, if it has any."""
        return self.sheet.numbers.get(self.headings.get(name, ""), {})

    def rename(self, names: Mapping[str, str]) -> None:
        self._columns = {names.get(n, n): column for n, column in self._columns.items()}
        self._coded = {names.get(n, n): column for n, column in self._coded.items()}
        self.headings = {names.get(n, n): heading for n, heading in self.headings.items()}

    def drop(self, names: Collection[str]) -> None:
        for name in names:
            for held in (self._columns, self._coded, self.headings):
                held.pop(name, None)

    def put(self, name: str, column: Coded) -> None:
        """Add a column of text, or replace one."""
        self._coded.pop(name, None)
        texts = pa.array(column.values, pa.string())
        self._columns[name] = pa.chunked_array([texts.dictionary_encode().take(column.codes)])

    def refuse_totals(self) -> None:
        if len(self) > 1 and not self.sheet.typed:
            last = (cells.tidy(column[-1].as_py()) for column in self._columns.values())
            if _TOTAL.fullmatch(next(filter(None, last), "")):
                message = "is a row of totals, not a record. Delete it."
                raise refusal(self.origin, message, int(self.rows[-1]))

    def raw(self, name: str) -> Coded:
        if name not in self._columns:
            return Coded([None], np.zeros(len(self), np.int32))
        if name not in self._coded:
            self._columns[name] = in_one_piece(self._columns[name])
            self._coded[name] = encode(self._columns[name])
        return self._coded[name]

    def report(self, rows: np.ndarray, message: Callable[[int], str]) -> None:
        for index in rows[:MAX_FAULTS].tolist():
            self.faults.append(Fault(self.origin, message(index), int(self.rows[index])))

    def parse(
        self, name: str, parser_of: ParserOf, missing: Collection[str] = (), needed: bool = False
    ) -> Coded:
        """A column's values. Blanks, and words in `missing`, are None: a fault, if `needed`."""
        raw = self.raw(name)
        texts = [cells.tidy(text) for text in raw.values]
        texts = [None if text and text.lower() in missing else text for text in texts]
        parser = parser_of([text for text in texts if text])
        values: list[Any] = [None] * len(texts)
        faults: list[str | None] = [None] * len(texts)
        for code, text in enumerate(texts):
            try:
                if text:
                    values[code] = parser(text)
                elif needed:
                    faults[code] = f"{name} is blank. Fill it in, or delete the row."
            except DamageError as error:
                faults[code] = f"{name} {shown(text)} {error}."
        self.report(Coded(faults, raw.codes).where(bool), lambda i: str(faults[raw.codes[i]]))
        return Coded(values, raw.codes)

    @staticmethod
    def text_parser(name: str) -> ParserOf:
        if name == "doc_id":  # also a file's name, and there 1.0 stands beside 1.1 as it is
            return lambda column: str if cells.has_decimals(column) else cells.id_parser(column)
        if name == "session":
            return cells.session_parser
        return cells.id_parser if _ID.fullmatch(name) else lambda _: str

    def column(self, name: str, kind: str = "VARCHAR", needed: bool = False) -> Coded:
        """A column as a SQL type. Text is tidied, except in the column `text`."""
        if name == "text":
            return self.raw(name)
        if kind == "VARCHAR":
            return self.parse(name, self.text_parser(name), needed=needed)

        def parser_of(column: Sequence[str]) -> cells.Parser:
            if kind == "DATE":
                return date_parser(column, self.date_order)
            if kind == "BOOLEAN":
                return cells.parse_truth
            whole = pa.types.is_integer(ARROW_TYPES[kind])
            return cells.number_parser(column, whole, self.sheet.comma_likely)

        return self.parse(name, parser_of, cells.MISSING, needed)

    def texts(self) -> list[HeldText] | list[str | None]:
        """The column `text`. Typed texts stay where they are, since a copy could be gigabytes."""
        column = self._columns["text"]
        if not self._is_text("text"):
            return self.raw("text").tolist()
        return [
            HeldText(chunk, row, size)
            for chunk in column.chunks
            for row, size in enumerate(pc.binary_length(chunk).fill_null(0).to_pylist())
        ]

    def _is_text(self, name: str) -> bool:
        return name == "text" and self._columns[name].type in (pa.string(), pa.large_string())

    def array(self, name: str, kind: str | None = None) -> pa.Array | pa.ChunkedArray:
        """A column as Arrow. Without `kind` it stays as it came, and blanks are NULL."""
        if self._is_text(name) or (kind is None and self.sheet.typed):
            column = self._columns[name]
            coded = pa.types.is_dictionary(column.type)
            return column.cast(column.type.value_type) if coded else column
        values, codes = self.column(name, kind or "VARCHAR")
        return pa.array(values, ARROW_TYPES[kind or "VARCHAR"]).take(codes)

    def records(self, **kinds: str) -> Iterator[tuple[Any, ...]]:
        """Each row's number and these columns. A kind that ends in ! may not be blank."""
        columns = [
            self.column(name, kind.rstrip("!"), kind.endswith("!")).tolist()
            for name, kind in kinds.items()
        ]
        self.check()
        return zip(self.rows.tolist(), *columns, strict=True)

    def check(self) -> None:
        if self.faults:
            raise RefusalError(sorted(self.faults, key=lambda fault: fault.row or 0))


def find_header(source: Source, columns: Collection[str]) -> tuple[Sheet, int] | None:
    for sheet in sheets_of(source):
        if (header := sheet.find(columns)) is not None:
            return sheet, header
    return None


def open_table(
    source: Source, columns: Collection[str], only: Collection[str] | None = None
) -> Table:
    """The table in `source` whose header has `columns`."""
    sheets = sheets_of(source)
    if not any(sheet.head for sheet in sheets):
        fault = "is not a table" if source.size else "is empty"
        raise source.refusal(f"{fault}. Give a CSV, TSV or Parquet file, or a workbook.")
    found = find_header(source, columns) if columns else (sheets[0], sheets[0].likely_header)
    if found is None:
        raise source.refusal(
            f"needs the columns {', '.join(columns)}, and has {sheets[0].describe()}. "
            "Rename them in the header row."
        )
    return Table(*found, only=only, date_order=source.space.settings.date_order)


def _are_days(table: Table) -> bool:
    """Whether the column `date` can be read. If not, it is no fault, since few verbs use it."""
    before = len(table.faults)
    table.column("date", "DATE")
    faults, table.faults = table.faults[before:], table.faults[:before]
    return not faults


def read_table(
    path: str | os.PathLike[str], columns: Mapping[str, str], encoding: str | None = None
) -> pa.Table:
    """A user's CSV, TSV, Parquet file or workbook, with `columns` as those SQL types.

    Cells are read as an import reads them. Names come back in lower case. Other columns are text,
    unless the file is Parquet or they are scores, weights or a `date` that is all days.
    `encoding` is that of a file that is not Unicode.
    """
    with outside_an_import(encoding) as space:
        table = open_table(space.source(Path(path)), columns)
        table.refuse_totals()
        kinds = {name: k if k in ARROW_TYPES else None for name, k in columns.items()}
        for name in (name for name in _NUMBERS if name in table and name not in kinds):
            words = (cells.keyword(text) for text in table.raw(name).values if text)
            if all(word in cells.MISSING or not re.search(r"[^\W\de]", word) for word in words):
                kinds[name] = "DOUBLE"
        if "date" in table and "date" not in kinds and not table.sheet.typed and _are_days(table):
            kinds["date"] = "DATE"
        result = pa.table({name: table.array(name, kinds.get(name)) for name in table.names})
        for name in columns:
            if name.endswith("_id"):
                table.column(name, needed=True)
        table.check()
        return result
