"""Progress bars: on standard error or in a notebook, and only once work has taken a while."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Yield `items`, with a bar if a person is watching."""
    from tqdm import tqdm

    # A notebook's stderr is no terminal, but it redraws a text bar, and needs no widgets for it.
    hidden = False if "ipykernel" in sys.modules else None
    return tqdm(items, desc=label, total=total, delay=1.0, leave=False, disable=hidden)
