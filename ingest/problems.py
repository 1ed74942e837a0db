"""Faults in the input, gathered so that the user sees all of them at once."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from legisdb.errors import InputError

_SHOWN_PER_FILE = 12
_SHOWN = 60


class Problem(NamedTuple):
    origin: str
    message: str
    row: int | None = None

    def __str__(self) -> str:
        return f"{self.origin}{f', row {self.row}' if self.row else ''}: {self.message}"


class RefusalError(InputError):
    """Input that cannot be taken. `problems` says which files are at fault."""

    def __init__(self, problems: Sequence[Problem], closing: str = "") -> None:
        self.problems = list(dict.fromkeys(problems))
        seen: Counter[str] = Counter()
        lines: list[str] = []
        for problem in self.problems:
            seen[problem.origin] += 1
            if seen[problem.origin] <= _SHOWN_PER_FILE and len(lines) < _SHOWN:
                lines.append(str(problem))
        if hidden := len(self.problems) - len(lines):
            lines.append(f"There are at least {hidden:,} more problems.")
        super().__init__("\n".join(filter(None, [*lines, closing])))


def refusal(origin: str, message: str, row: int | None = None) -> RefusalError:
    return RefusalError([Problem(origin, message, row)])


def shown(value: object) -> str:
    """`value` quoted, and short enough for a message."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")
