"""Splits SQL into statements, and tells from DuckDB's tokens what each of them does."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import duckdb

from legisdb import sql
from legisdb.api.functions import macro_names
from legisdb.api.verb import VERBS, Verb
from legisdb.errors import InputError, suggest
from legisdb.storage.tokens import Token, tokenize

_READS = {"SELECT", "EXPLAIN", "CALL", "PRAGMA", "MULTI", "EXPORT", "COPY"}
# These change only the session: they need no lock, but reopening the file would undo them.
_SESSION = {"SET", "VARIABLE_SET", "LOAD", "TRANSACTION", "PREPARE", "DETACH"}
_RESERVED_OPTIONS = {"check", "table"}
_CHANGES_DATA = {
    "insert",
    "update",
    "delete",
    "truncate",
    "merge",
    "create",
    "import",
    "checkpoint",
}


@dataclass(frozen=True)
class Statement:
    """One statement, and DuckDB's name for its kind."""

    text: str
    kind: str

    @cached_property
    def tokens(self) -> list[Token]:
        return list(tokenize(self.text))

    @cached_property
    def _words(self) -> list[str]:
        return [token.word for token in self.tokens]

    def _names_before(self, operator: str) -> dict[int, str]:
        pairs = enumerate(pairwise(self.tokens))
        return {at: a.word for at, (a, b) in pairs if a.is_name and b.word == operator}

    def _verbs_after(self, words: Container[str] | None) -> list[Verb]:
        named = self._names_before("(").items()
        found = (VERBS.get(name) for at, name in named if not words or self._words[at - 1] in words)
        return [verb for verb in found if verb and verb.returns]

    @cached_property
    def verbs(self) -> list[Verb]:
        """The verbs that it may call by name."""
        return self._verbs_after(None)

    @property
    def verbs_run(self) -> list[Verb]:
        """Those that it is sure to run. A view, a macro or a prepared statement runs them later."""
        defines = self.kind == "CREATE" and {"view", "macro", "function"} & set(self._words[:5])
        later = defines or self.kind in ("PREPARE", "EXPLAIN")
        return [] if later else self._verbs_after(("call", "from", "join"))

    @property
    def bare_call(self) -> str | None:
        """The verb's name, if the statement is a CALL of one."""
        is_call = self.kind == "CALL" and any(verb.name == self._words[1] for verb in self.verbs)
        return self._words[1] if is_call else None

    def calling(self, alias: str) -> str | None:
        """This bare CALL, of `alias` in place of its verb; or None if it may be given a table."""
        verb, name = VERBS[self._words[1]], self.tokens[1]
        named = self._names_before(":=")
        commas = sum(word == "," and at + 1 not in named for at, word in enumerate(self._words))
        by_place = list(verb.parameters)[: commas + 1]
        if any(option in by_place or option in self._words for option in verb.relations):
            return None
        source = self.text.encode()
        return (source[: name.start] + alias.encode() + source[name.end :]).decode()

    @property
    def qualified_macros(self) -> list[tuple[str, str]]:
        """(qualifier, name) for each of legisdb's macros called as `q.name` or `q.main.name`."""
        words = self._words
        return [
            (words[at - 4] if words[at - 3 : at - 1] == [".", "main"] else words[at - 2], name)
            for at, name in self._names_before("(").items()
            if words[at - 1] == "." and name in macro_names()
        ]

    @property
    def _is_temporary(self) -> bool:
        return self._words[:1] == ["create"] and bool({"temp", "temporary"} & set(self._words[:4]))

    @property
    def keeps_state(self) -> bool:
        return self.kind in _SESSION or self._is_temporary

    @property
    def _changes_data(self) -> bool:
        if self.kind == "ATTACH":
            return "read_only" not in self._words
        direction = next((word for word in self._words if word in ("from", "to")), None)
        loads_table = self.kind == "COPY" and self._words[1] != "(" and direction == "from"
        known = self.kind in _READS or self.keeps_state
        words = [token.word for token in self.tokens[self._is_temporary :] if token.is_keyword]
        return not known or loads_table or not _CHANGES_DATA.isdisjoint(words)

    @property
    def writes(self) -> bool:
        """Whether it needs the file open for writing."""
        return self._changes_data or any(verb.writes for verb in self.verbs)

    @property
    def written(self) -> set[str]:
        """Names among which is that of any table that it changes."""
        if self.kind == "EXECUTE":
            return set(sql.tables())
        if not self._changes_data:
            return set()
        names = [token.word for token in self.tokens if token.is_name]
        # The target comes first; from here on, CREATE and INSERT only read.
        query = {"as", "select", "from", "values"} if names[0] in ("create", "insert") else ()
        return set(names[: next((at for at, name in enumerate(names) if name in query), None)])

    def misnamed_option(self, error: duckdb.Error) -> InputError | None:
        """A plainer error than DuckDB's, if a verb was given an option that it lacks, or with =."""
        for verb in self.verbs if isinstance(error, duckdb.BinderException) else ():
            if f"Macro {verb.name}() does not support" in str(error):
                problems = [
                    f"{verb.name} has no option {name!r}.{suggest(name, verb.parameters)}"
                    for name in self._names_before(":=").values()
                    if name not in verb.parameters
                ]
            elif any(
                name in verb.parameters and self._words[at - 1] in ("(", ",")
                for at, name in self._names_before("=").items()
            ):
                problems = [str(error)]
            else:
                continue
            usage = f"Options are named with :=, as in: {verb.example}"
            return InputError("\n".join([*problems, usage]))
        return None


def split(text: str, parser: Any = duckdb) -> list[Statement]:
    """Every statement of `text`. A syntax error anywhere is raised before any of them runs."""
    found = parser.extract_statements(_with_options_quoted(text))
    return [Statement(_unterminated(each.query), each.type.name) for each in found]


def _with_options_quoted(text: str) -> str:
    """`text`, with quotes around each option whose name SQL reserves."""
    if ":=" not in text:
        return text
    source = text.encode()
    for name, after in reversed(list(pairwise(tokenize(text)))):
        if after.word == ":=" and name.is_keyword and name.word in _RESERVED_OPTIONS:
            source = source[: name.start] + f'"{name.word}"'.encode() + source[name.end :]
    return source.decode()


def is_complete(text: str) -> bool:
    """Whether `text` ends with a semicolon that is in no string or comment."""
    return [token.word for token in tokenize(text)][-1:] == [";"]


def _unterminated(text: str) -> str:
    """`text` without its semicolons and the comments after them, which a subquery cannot hold."""
    tokens, end = list(tokenize(text)), None
    while tokens and tokens[-1].word == ";":
        end = tokens.pop().start
    return text.encode()[:end].decode()
