"""Parses JSON and YAML, and gives their values by type. No tag in a file is ever acted on."""

import json
from datetime import date
from typing import Any

import yaml

from legisdb.ingest.files.dates import parse_date
from legisdb.ingest.files.source import Source
from legisdb.ingest.model.cells import as_text, integer, tidy
from legisdb.ingest.model.faults import DamageError

MAX_DEPTH = 100
_YamlLoader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Fields:
    """One object of a file. A value of the wrong shape is the file's fault, and is raised as such.

    Readers reach JSON only through this, so that any other error in them is known to be a bug.
    """

    def __init__(self, values: Any, name: str = "its content") -> None:
        if not isinstance(values, dict):
            raise DamageError(f"{name} is not a set of fields")
        self.values = values

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def names(self) -> list[str]:
        return [key for key in self.values if _text(key, "a name")]

    def text(self, key: str) -> str | None:
        return _text(self.values.get(key), key)

    def needed(self, key: str) -> str:
        if text := self.text(key):
            return text
        raise DamageError(f"{key} is missing")

    def integer(self, key: str) -> int:
        return integer(self.needed(key))

    def day(self, key: str) -> date | None:
        return parse_date(text) if (text := self.text(key)) else None

    def needed_day(self, key: str) -> date:
        return parse_date(self.needed(key))

    def child(self, key: str) -> "Fields":
        """The object at `key`; an empty one if there is none."""
        return Fields(self.values.get(key) or {}, key)

    def items(self, key: str) -> list[Any]:
        """The list at `key`. A lone value is a list of one."""
        value = self.values.get(key) or []
        return value if isinstance(value, list) else [value]

    def children(self, key: str) -> list["Fields"]:
        return [Fields(item, f"an entry of {key}") for item in self.items(key)]

    def texts(self, key: str) -> list[str | None]:
        return [_text(item, key) for item in self.items(key)]


def _text(value: Any, key: str) -> str | None:
    if isinstance(value, dict | list):
        raise DamageError(f"{key} is not text")
    text = tidy(as_text(value))
    if text and not text.isascii() and any("\ud800" <= letter <= "\udfff" for letter in text):
        raise DamageError(f"{key} holds half a character")
    return text


def json_has(source: Source, *keys: str) -> bool:
    """Whether this is JSON with all of `keys`, even if it is damaged."""
    if not source.opening.startswith(("{", "[")):
        return False
    text = source.head(2**22).replace(b"\0", b"")
    return all(f'"{key}"'.encode() in text for key in keys)


def parse_json(source: Source) -> Any:
    text = source.text()
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:  # a number of thousands of digits too
        raise source.refusal(f"is damaged JSON: {error}. Get a fresh copy.") from None


def parse_yaml(source: Source) -> Any:
    """The file's content, with every scalar as text, so that an id keeps its leading zeros."""
    # Built from the parser's events: the loader is slower, and deep nesting overflows its stack.
    open_lists: list[list[Any]] = [[]]
    anchors: dict[str | None, Any] = {}
    names: list[str | None] = []
    try:
        for event in yaml.parse(source.text(), _YamlLoader):
            if isinstance(event, yaml.ScalarEvent):
                open_lists[-1].append(event.value)
                anchors[event.anchor] = event.value
            elif isinstance(event, yaml.AliasEvent):
                open_lists[-1].append(anchors.get(event.anchor))
            elif isinstance(event, yaml.CollectionStartEvent):
                open_lists.append([])
                names.append(event.anchor)
                if len(names) > MAX_DEPTH:
                    raise source.refusal(f"is nested over {MAX_DEPTH} deep. Use the original.")
            elif isinstance(event, yaml.CollectionEndEvent):
                items: Any = open_lists.pop()
                if isinstance(event, yaml.MappingEndEvent):
                    items = dict(
                        zip((_text(key, "a name") for key in items[::2]), items[1::2], strict=True)
                    )
                open_lists[-1].append(items)
                anchors[names.pop()] = items
    except yaml.YAMLError as error:
        cause = " ".join(str(error).split())
        raise source.refusal(f"is damaged YAML: {cause}. Get a fresh copy.") from None
    if len(open_lists[0]) != 1:
        raise DamageError("it is not one YAML document")
    return open_lists[0][0]
