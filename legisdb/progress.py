"""Progress bars: on standard error or in a notebook, and only once work has taken a while."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Yield `items`, with a bar if a person is watching."""
    from tqdm.auto import tqdm

    return tqdm(items, desc=label, total=total, delay=1.0, leave=False, disable=None)
