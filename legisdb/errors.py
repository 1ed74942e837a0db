"""The errors that legisdb raises on purpose. Each message names the cause and the fix."""

import difflib
from collections.abc import Iterable

_LONGEST_LIST = 600  # characters


class LegisdbError(Exception):
    """Base of every legisdb error."""


class InputError(LegisdbError, ValueError):
    """A file, table, name or option is wrong. Nothing was written."""


class TooLargeError(InputError):
    """The work cannot fit in this machine's memory, and was not started."""


class FitError(LegisdbError):
    """The data cannot support the model, or the fit diverged. Nothing was stored."""


class StoreError(LegisdbError):
    """The database cannot be opened or written."""


class UpgradeWarning(UserWarning):
    """Upgrading a file gave something of the user's another name."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the closest of `choices`, or nothing if none is close."""
    by_lower = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word.lower(), by_lower, n=3, cutoff=0.4)
    scores = [difflib.SequenceMatcher(None, word.lower(), choice).ratio() for choice in close]
    close = [choice for choice, score in zip(close, scores, strict=True) if score > scores[0] - 0.1]
    return f" Did you mean {' or '.join(repr(by_lower[c]) for c in close)}?" if close else ""


def spelled(
    what: str, wanted: object, choices: Iterable[str], owner: str = "The file", where: str = ""
) -> str:
    """The one of `choices` that is `wanted`, whatever its case. An exact match comes first."""
    names = list(dict.fromkeys(choices))
    if str(wanted) in names:
        return str(wanted)
    if alike := [name for name in names if name.lower() == str(wanted).strip().lower()]:
        return min(alike)
    listed = ", ".join(names) or "none"
    hint = suggest(str(wanted), names) + f" It has: {listed}." * (len(listed) <= _LONGEST_LIST)
    raise InputError(f"{owner} has no {what} {wanted!r}{where}.{hint}")
