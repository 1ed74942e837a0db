"""The interactive shell of `legisdb sql`."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import click
import duckdb
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from legisdb import sql
from legisdb.api.statement import is_complete, split
from legisdb.api.verb import VERBS
from legisdb.cli._inputs import check_inputs, read_script
from legisdb.cli._output import FORMATS, check_output, choose_format, write
from legisdb.cli._session import Session
from legisdb.cli._table import printable_lines
from legisdb.cli.info import print_info
from legisdb.errors import InputError, LegisdbError, suggest

COMMANDS = {
    ".help": "[NAME]  these commands, or a function's options, or a table's columns",
    ".functions": "        legisdb's functions",
    ".tables": "        tables and views",
    ".info": "        what the file holds, and which models are stale",
    ".format": f"NAME    print results as {', '.join(FORMATS[:5])}",
    ".once": "FILE    write the next result to FILE, in the format of its extension",
    ".read": "FILE    run the statements in FILE",
    ".quit": "        leave; so does Ctrl-D",
}
_EXITS = {".quit", ".exit", ".q", "quit", "exit", "\\q"}
_WORD = re.compile(r"(^\s*\.)?\w*$")
_STRING = re.compile(r"'[^']*'")


class _Names(Completer):
    """Completes commands, options inside a call, names inside quotes, and all other words."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def _choices(self, before: str) -> Iterable[str]:
        db = self._session.db
        if re.fullmatch(r"\s*\.\w*", before):
            return COMMANDS
        if "'" in (code := _STRING.sub("", before)):
            return [name for (name,) in db.sql(sql.query("shell:values")).fetchall()]
        while (outer := re.sub(r"\([^()]*\)", " ", code)) != code:
            code = outer
        call = re.search(r"(\w+)\s*\([^(]*$", code)
        options = db.sql(sql.query("shell:options"), [call[1]]).fetchall() if call else []
        words = options or db.sql(sql.query("shell:words")).fetchall()
        return [word for (word,) in words]

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor
        typed = match[0].strip() if (match := _WORD.search(before)) else ""
        with suppress(duckdb.Error):  # such as inside a transaction that has failed
            for choice in self._choices(before):
                if choice.lower().startswith(typed.lower()):
                    yield Completion(choice, -len(typed))


def _history() -> History:
    path = Path(os.environ.get("LEGISDB_HISTORY") or Path.home() / ".legisdb_history")
    try:
        path.touch(0o600)
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)


class Shell:
    """Reads statements until the user leaves. An error or Ctrl-C ends only the statement."""

    def __init__(self, session: Session, format_: str | None, encoding: str | None) -> None:
        self._session = session
        self._encoding = encoding
        self._format = format_
        self._once: str | None = None

    def run(self) -> None:
        @Condition
        def unfinished() -> bool:
            text = prompt.default_buffer.text.strip()
            return bool(text) and not (text.startswith(".") or is_complete(text) or text in _EXITS)

        prompt: PromptSession[str] = PromptSession(
            "legisdb> ",
            history=_history(),
            completer=_Names(self._session),
            complete_while_typing=False,
            multiline=unfinished,
            prompt_continuation="     ... ",
        )
        click.echo(
            f"{self._session.path}: end a statement with ; and press Tab to complete. Try .help"
        )
        while True:
            try:
                text = prompt.prompt().strip()
                if text.rstrip(";") in _EXITS:
                    return
                if text.startswith("."):
                    self._command(text)
                else:
                    self._statements(text)
            except EOFError:
                return
            except KeyboardInterrupt:
                click.echo("Interrupted.", err=True)
            except (LegisdbError, duckdb.Error, OSError) as error:
                click.echo(printable_lines(f"Error: {error}"), err=True)

    def _statements(self, text: str) -> None:
        if statements := split(text):
            output, self._once = self._once, None
            if output:
                check_inputs(output, statements)
            self._session.prepare(statements)
            self._session.run(statements, None if output else self._format, output)

    def _command(self, line: str) -> None:
        name, _, argument = line.rstrip(";").partition(" ")
        argument, db = argument.strip().strip("'\""), self._session.db
        if name not in COMMANDS:
            raise InputError(f"There is no command {name}.{suggest(name, COMMANDS)} Try .help")
        if name in (".format", ".once", ".read") and not argument:
            raise InputError(f"Usage: {name} {COMMANDS[name]}")
        match name:
            case ".help" if argument:
                self._describe(argument)
            case ".help":
                click.echo("\n".join(f"{command:11}{use}" for command, use in COMMANDS.items()))
            case ".functions" | ".tables":
                write(db.sql(sql.query(f"shell:{name[1:]}")))
            case ".info":
                print_info(db, check=True)
            case ".format":
                if argument not in FORMATS:
                    raise InputError(f"Usage: {name} {COMMANDS[name]}")
                self._format = choose_format(argument, None)
            case ".once":
                check_output(argument, {"database": self._session.path})
                choose_format(None, argument)
                self._once = argument
            case ".read":
                self._statements(read_script(Path(argument).expanduser(), self._encoding))

    def _describe(self, name: str) -> None:
        db = self._session.db
        function = db.sql(sql.query("shell:function"), [name]).fetchall()
        details = db.sql(sql.query("shell:parameters" if function else "shell:columns"), [name])
        if not function and not len(details):
            raise InputError(f"No function, table or view is named {name}.{suggest(name, VERBS)}")
        for summary, example in function:
            click.echo(f"{summary}\n\n    {example}\n")
        write(details)
