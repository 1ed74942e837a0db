"""Writes a result as a workbook in which text stays text."""

import datetime
import math
import re
from pathlib import Path
from typing import Any

import duckdb
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell

from legisdb.cli._table import NUMBERS
from legisdb.errors import InputError

_MAX_ROWS = 1_048_575
_MAX_CHARACTERS = 32_767
_NATIVE = NUMBERS | {"boolean", "date", "timestamp"}
# What XML cannot hold is written _xHHHH_, so an underscore that starts that pattern must be too.
_ESCAPED = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def _is_native(value: Any) -> bool:
    """Whether a spreadsheet can hold the value as it is: 15 digits, and dates from 1900."""
    if isinstance(value, datetime.date):
        return value.year >= 1900
    if isinstance(value, int):
        return abs(value) < 10**15
    return value is None or (not isinstance(value, str) and math.isfinite(value))


def _cell(sheet: Any, value: Any) -> Any:
    if _is_native(value):
        return value
    cell = WriteOnlyCell(sheet, _escaped(str(value)))
    cell.data_type = "s"
    if cell.value.startswith(tuple("=+-@")):
        cell.quotePrefix = True  # so that editing the cell does not run it either
    return cell


def _escaped(text: str) -> str:
    return _ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def write_workbook(result: duckdb.DuckDBPyRelation, path: Path) -> None:
    """One sheet, with a header row. What a sheet cannot hold is refused, never cut."""
    casts = (f"#{n}{'' if t.id in _NATIVE else '::VARCHAR'}" for n, t in enumerate(result.types, 1))
    rows = result.select(", ".join(casts)).limit(_MAX_ROWS + 1).fetchall()
    if len(rows) > _MAX_ROWS:
        raise InputError(f"A workbook holds at most {_MAX_ROWS:,} rows. Write CSV or Parquet.")
    for number, row in enumerate(rows, 1):
        for name, value in zip(result.columns, row, strict=True):
            if isinstance(value, str) and len(_escaped(value)) > _MAX_CHARACTERS:
                raise InputError(
                    f"Row {number}, column {name}, has {len(value):,} characters, and a workbook's "
                    f"cell holds {_MAX_CHARACTERS:,}. Select left({name}, 30000), or write CSV."
                )
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("result")
    sheet.freeze_panes = "A2"
    for row in (tuple(result.columns), *rows):
        sheet.append([_cell(sheet, value) for value in row])
    workbook.save(path)
