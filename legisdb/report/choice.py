"""Which sessions, models and evaluations go in the page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from legisdb import sql
from legisdb.api.database import Database
from legisdb.data import scope
from legisdb.errors import InputError, spelled, suggest

Wanted = str | int | Sequence[str | int] | None


@dataclass(frozen=True)
class Choice:
    """For `legislatures` and `sessions`, None stands for all."""

    legislatures: list[str] | None
    sessions: list[str] | None
    models: list[str]
    evaluations: list[str]

    def has(self, legislature: str | None, session: str | None) -> bool:
        return (self.legislatures is None or legislature in self.legislatures) and (
            self.sessions is None or session in self.sessions
        )


def choose(db: Database, legislature: str | None, session: Wanted, models: Wanted) -> Choice:
    """Sessions bring the models fitted to them, and models bring their sessions."""
    db.execute(sql.query("report/scope:covered"))
    known = db.sql(sql.query("report/scope:known")).fetchall()
    legislatures = sessions = None
    if legislature is not None:
        legislatures = [spelled("legislature", legislature, _sorted(pair[0] for pair in known))]
        known = [pair for pair in known if pair[0] in legislatures]
    if session is not None:
        present = _sorted(pair[1] for pair in known)
        sessions = [spelled("session", one, present) for one in scope.sessions(session, present)]
        if not sessions:
            raise InputError("Name at least one session, or leave the option out.")
    fitted, tested = (
        db.sql(sql.query(f"report/scope:{table}")).to_arrow_table().to_pylist()
        for table in ("models", "evaluations")
    )
    named = []
    if models is not None:
        named = _named(models, fitted + tested)
        fitted = [model for model in fitted if model in named]
        tested = [e for e in tested if e in named or e["method"] in {m["method"] for m in fitted}]
        pairs = [pair for one in named for pair in one["sessions"]]
        legislatures = legislatures or _every(pair[0] for pair in pairs)
        sessions = sessions or _every(pair[1] for pair in pairs)
    record = Choice(legislatures, sessions, [], [])

    def belongs(one: dict[str, Any]) -> bool:
        if one["sessions"]:
            return one in named or any(record.has(*pair) for pair in one["sessions"])
        return one in named or not legislatures or one["legislature"] in (None, *legislatures)

    kept = ([one["name"] for one in listed if belongs(one)] for listed in (fitted, tested))
    return Choice(legislatures, sessions, *kept)


def _sorted(values: Iterable[str | None]) -> list[str]:
    return sorted({value for value in values if value})


def _named(wanted: Any, listed: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The models, members of families and evaluations with these names."""
    names = sorted({name for one in listed for name in (one["name"], one["family"]) if name})
    asked = scope.sessions(wanted, names)  # commas part them in the same way
    for name in asked:
        if name not in names:
            raise InputError(
                f"There is no model, family or evaluation named {name!r}.{suggest(name, names)} "
                "legisdb info lists them."
            )
    return [one for one in listed if one["name"] in asked or one["family"] in asked]


def _every(values: Iterable[Any]) -> list[str] | None:
    """A filter for these values. No filter can ask for a NULL, so one among them lifts it."""
    found = set(values)
    return sorted(found) if found and None not in found else None
