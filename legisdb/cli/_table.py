"""Lays a result out as text: whole for a pipe or a file, and wrapped to fit a terminal."""

import math
import re
import textwrap
import unicodedata
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import duckdb

FLOATS = {"float", "double"}
_INTEGERS = {"tinyint", "smallint", "integer", "bigint", "hugeint"}
NUMBERS = FLOATS | _INTEGERS | {f"u{kind}" for kind in _INTEGERS} | {"decimal"}

_TERMINAL_ROWS = 1000
_TERMINAL_CELL = 1000
_WIDEST_PADDING = 200  # so that one long bill does not pad every row to its length
_NARROWEST = 16
_GAP = "  "
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that it cannot drive the terminal."""
    return text if text.isprintable() else _CONTROL.sub(lambda m: ascii(m[0])[1:-1], text)


def printable_lines(message: str) -> str:
    """As `printable`, for a message that has lines of its own, and may quote a file."""
    return "\n".join(map(printable, message.replace("\r\n", "\n").expandtabs(1).split("\n")))


def _floats(values: Sequence[float | None]) -> list[str | None]:
    """Three decimals, or more for small numbers. A column rounded already is left as it is."""
    finite = [abs(value) for value in values if value and math.isfinite(value)]
    usual = min(max(3, 2 - math.floor(math.log10(max(finite, default=1)))), 6)
    places = next((n for n in range(7) if all(round(v, n) == v for v in finite)), usual)
    smallest = 0.5 * 10.0**-places

    def shown(value: float) -> str:
        return (
            f"{value:.{places}f}" if not value or smallest < abs(value) < 1e15 else f"{value:.1e}"
        )

    return [None if value is None else shown(value) for value in values]


def columns_of(result: duckdb.DuckDBPyRelation) -> list[Sequence[str | None]]:
    """Each column's cells as a reader should see them, with None for NULL."""
    kinds = [kind.id for kind in result.types]
    casts = (f"#{n}" if kind in FLOATS else f"#{n}::VARCHAR" for n, kind in enumerate(kinds, 1))
    rows = result.select(", ".join(casts)).fetchall()
    columns = zip(*rows, strict=True) if rows else [()] * len(kinds)
    return [_floats(c) if kind in FLOATS else c for kind, c in zip(kinds, columns, strict=True)]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        (not unicodedata.combining(c)) + (unicodedata.east_asian_width(c) in "WF") for c in text
    )


def _padded(cells: Sequence[str], width: int, right: bool) -> list[str]:
    pad = str.rjust if right else str.ljust
    return [pad(c, width if c.isascii() else width + len(c) - _width(c)) for c in cells]


def _narrowed(widths: list[int], right: list[bool], room: int) -> list[int] | None:
    """Widths that fit, taken from the widest text columns first; None if there are none."""
    for cap in range(max(*widths, _NARROWEST), _NARROWEST - 1, -1):
        capped = [w if numeric else min(w, cap) for w, numeric in zip(widths, right, strict=True)]
        if sum(capped) + len(_GAP) * (len(widths) - 1) <= room:
            return capped
    return None


def _wrapped(columns: list[list[str]], widths: list[int]) -> list[list[str]]:
    """The columns, with each row spread over as many lines as its longest cell needs."""
    lines: list[Any] = []
    for row in zip(*columns, strict=True):
        cells = (
            textwrap.wrap(cell, width) if len(cell) > width else [cell]
            for cell, width in zip(row, widths, strict=True)
        )
        lines += zip_longest(*cells, fillvalue="")
    return [list(column) for column in zip(*lines, strict=True)] or [[] for _ in columns]


def _grid(columns: list[list[str]], widths: list[int], right: list[bool]) -> list[str]:
    padded = map(_padded, columns, widths, right)
    return [_GAP.join(row).rstrip() for row in zip(*padded, strict=True)]


def _records(names: list[str], columns: list[list[str]], room: int) -> list[str]:
    """One line a field, for rows too wide for the terminal."""
    widths = [max(map(len, names)), max(room - max(map(len, names)) - len(_GAP), _NARROWEST)]
    lines = []
    for row in zip(*columns, strict=True):
        lines += ["-" * room, *_grid(_wrapped([names, list(row)], widths), widths, [False] * 2)]
    return lines or [", ".join(names)]


def render(result: duckdb.DuckDBPyRelation, room: int | None = None) -> str:
    """`result` as lines of text. `room` is the terminal's width, if it is for a terminal."""
    cells_of = columns_of(result.limit(_TERMINAL_ROWS + 1) if room else result)
    if result.columns == ["explain_key", "explain_value"]:
        return "".join(f"{plan}\n" for plan in cells_of[1])
    footer = [] if cells_of[0] else ["(no rows)"]
    if room and len(cells_of[0]) > _TERMINAL_ROWS:
        cells_of = [cells[:-1] for cells in cells_of]
        footer = [f"(the first {_TERMINAL_ROWS:,} rows; pipe the result, or use -o, for them all)"]
    names = [printable(name) for name in result.columns]
    right = [kind.id in NUMBERS for kind in result.types]
    columns = [["NULL" if c is None else printable(c) for c in cells] for cells in cells_of]
    if room:
        columns = [
            [c[:_TERMINAL_CELL] + "…" * (len(c) > _TERMINAL_CELL) for c in cells]
            for cells in columns
        ]
    headers = [[name] for name in names]
    widths = [
        min(max(map(_width, header + cells)), _WIDEST_PADDING)
        for header, cells in zip(headers, columns, strict=True)
    ]
    if room:
        if (narrowed := _narrowed(widths, right, room)) is None:
            return "\n".join([*_records(names, columns, room), *footer, ""])
        widths = narrowed
        headers, columns = _wrapped(headers, widths), _wrapped(columns, widths)
    rule = _GAP.join("-" * width for width in widths)
    lines = [*_grid(headers, widths, right), rule, *_grid(columns, widths, right)]
    return "\n".join([*lines, *footer, ""])
