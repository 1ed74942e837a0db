"""Turns a cell's text into an id, a number or a truth value.

A parser raises DamageError with the end of a sentence that starts with the cell. It is made from
the whole column, since one cell cannot say whether its comma is a decimal mark.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from legisdb.ingest.model.encoding import decode
from legisdb.ingest.model.faults import DamageError, shown

Parser = Callable[[str], Any]

MISSING = frozenset(["na", "n/a", "#n/a", "nan", "null", "none", "<na>", "nat", "-", "."])

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0\u200b\ufeff]")
_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|#+)")
_DECIMAL = re.compile(r"-?\d+[.,]\d+")
_PADDED = re.compile(r"(-?\d+)[.,]00?")
# Not with points, since 21.043 is how Switzerland numbers its business.
_GROUPED = re.compile(r"[1-9]\d{0,2}([, \u202f'’])\d{3}(\1\d{3})*")
_POINTED = re.compile(r"[1-9]\d{0,2}(\.\d{3})*")
_EXPONENT = re.compile(r"\d(?:[.,](\d+))?[eE]\+(\d\d?)")
_TRUTH = dict.fromkeys(["true", "t", "yes", "y", "1", "wahr", "vrai"], True) | dict.fromkeys(
    ["false", "f", "no", "n", "0", "falsch", "faux"], False
)


def as_text(value: object) -> str | None:
    """A typed cell as a person would have typed it."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        if math.isnan(value):
            return None
        return str(int(value)) if value.is_integer() else repr(value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, bytes):
        return decode(value)[0]
    return value.isoformat() if isinstance(value, date) else str(value)


def tidy(text: str | None) -> str | None:
    """`text` without what nobody sees: outer spaces, odd spaces, split accents. Blank is None."""
    if text and not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\xa0", " ")
    return (text.strip() or None) if text else None


def full_name(*names: str | None) -> str | None:
    return " ".join(filter(None, names)) or None


def keyword(text: str) -> str:
    """`text` as it is compared with a label such as yea, or a code such as 1."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace("_", " ")
    folded = " ".join(folded.split())
    if re.fullmatch(r"[-+]?\d+([.,]\d+)?(e[-+]\d\d?)?", folded):
        return f"{float(folded.replace(',', '.')) + 0:.15g}"
    return folded.rstrip(".") or folded


def word_in(cell: str | None) -> str:
    """The `keyword` of a cell as it was typed; empty for a blank."""
    return keyword(tidy(cell) or "")


def column_name(text: str) -> str:
    """A header as a column's name: `Legislator ID ` is legislator_id."""
    return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", tidy(text) or "").lower())


def id_parser(column: Sequence[str]) -> Parser:
    """An id that a spreadsheet took for a number, such as 14226.0 or 14,226, loses what it added.

    The rest of the column can have an id refused, but never read in another way, so that an id is
    the same in every file.
    """
    # Beside 1.1, the ids 1 and 1.0 are not one id written in two ways.
    taken = set(column) if has_decimals(column) else set()
    # Beside 7 and 999, and nothing but their like, 1.200 may be twelve hundred.
    is_counted = any(map(str.isdigit, taken)) and all(map(_POINTED.fullmatch, taken))

    def parse(text: str) -> str:
        if not text.isascii() and text.isdecimal():
            text = unicodedata.normalize("NFKC", text)
        if _ERROR.fullmatch(text):
            raise DamageError("is a spreadsheet's error. Put the value back")
        if found := _EXPONENT.fullmatch(text):
            number = Decimal(text.replace(",", "."))
            if len(found[1] or "") < int(found[2]) or number != int(number):
                raise DamageError("has lost digits to a spreadsheet. Format the column as text")
            return str(int(number))
        if is_counted and "." in text:
            raise DamageError("may have a thousands mark. Remove it, or add a letter to such ids")
        if _GROUPED.fullmatch(text):
            return re.sub(r"\D", "", text)
        if not (found := _PADDED.fullmatch(text)):
            return text
        if found[1] in taken:
            raise DamageError(f"would be read as {found[1]}, which is another id here. Rename one")
        return found[1]

    return parse


def session_parser(column: Sequence[str]) -> Parser:
    """As `id_parser`, but 2.021 is a year that was given a thousands mark."""
    parse = id_parser(column)
    return lambda text: parse(re.sub(r"^(1(?=\.[789])|2(?=\.0))\.(?=\d{3}$)", r"\1", text))


def has_decimals(column: Sequence[str]) -> bool:
    return any(_DECIMAL.fullmatch(text) and not _PADDED.fullmatch(text) for text in column)


def _bare(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    return re.sub(r"(?<=\d)[ '’](?=\d{3}(?!\d))", "", text)


def _written_with(decimal: str) -> re.Pattern[str]:
    point, group = re.escape(decimal), re.escape("." if decimal == "," else ",")
    whole = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+|\d+"
    return re.compile(rf"[-+]?(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d{{1,3}})?")


_NUMBER = {mark: _written_with(mark) for mark in ".,"}


def number_parser(column: Sequence[str], whole: bool, comma_likely: bool) -> Parser:
    """`comma_likely` says that the file comes from a place where 1.234 may be a thousand."""
    fits = {
        tuple(mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(text))
        for text in map(_bare, column)
    }
    evident = [mark for mark in _NUMBER if (mark,) in fits]

    def parse(text: str) -> float | int:
        text = _bare(text)
        readings = {
            mark: Decimal(text.replace("." if mark == "," else ",", "").replace(",", "."))
            for mark, pattern in _NUMBER.items()
            if pattern.fullmatch(text)
        }
        if not readings:
            raise DamageError("is not a number. Correct it, or leave the cell empty")
        if len(evident) == 1:
            number = readings[evident[0]]
        elif len(set(readings.values())) == 1 or not (whole or comma_likely or "," in text):
            number = next(iter(readings.values()))
        else:
            raise DamageError("could have a decimal mark or a thousands mark. Write 1234 or 1.2340")
        if whole and number != int(number):
            raise DamageError("is not a whole number")
        if abs(number) >= (2**63 if whole else 1e308):
            raise DamageError("is too large")
        return int(number) if whole else float(number)

    return parse


def integer(text: str) -> int:
    """A whole number in a publisher's XML, JSON or fixed-width file."""
    if not re.fullmatch(r"\s*-?[0-9]{1,18}\s*", text):
        raise DamageError(f"{shown(text)} is not a whole number")
    return int(text)


def parse_truth(text: str) -> bool:
    if keyword(text) not in _TRUTH:
        raise DamageError("is neither true nor false")
    return _TRUTH[keyword(text)]
