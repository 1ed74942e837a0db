"""Checks the legislature, session and chamber that a call names, and splits them in groups."""

from collections.abc import Iterable, Mapping
from typing import Any

from legisdb.errors import InputError, spelled
from legisdb.storage.job import Job

LEVELS = ("legislature", "session", "chamber")


def resolve(job: Job, options: Mapping[str, Any]) -> dict[str, Any]:
    """The three filters as the file spells them. None is no filter; several sessions are a list."""
    if all(options.get(level) is None for level in LEVELS):
        return dict.fromkeys(LEVELS)
    return among(job.once("scopes", lambda: job.table("scope:known").to_pylist()), options)


def among(known: list[dict[str, Any]], options: Mapping[str, Any]) -> dict[str, Any]:
    """As `resolve`, given each legislature, session and chamber that the file has."""
    within: dict[str, Any] = dict.fromkeys(LEVELS)
    for level in LEVELS:
        if (wanted := options.get(level)) is None:
            continue
        present = sorted({row[level] for row in known} - {None})
        values = sessions(wanted, present) if level == "session" else [wanted]
        values = sorted({spelled(level, value, present, where=phrase(within)) for value in values})
        within[level] = values[0] if len(values) == 1 else values
        known = [row for row in known if row[level] in values]
        sharing = sorted({row["legislature"] or "(unnamed)" for row in known})
        if level == "session" and len(sharing) > 1:
            raise InputError(
                f"Session {wanted!r} is in more than one legislature ({', '.join(sharing)}). "
                "Name one with legislature := (--legislature in the shell)."
            )
    return within


def sessions(wanted: Any, present: Iterable[str]) -> list[str]:
    """The sessions given as one or a list. Commas part them, unless a session is so named."""
    names = {name.lower() for name in present}
    given = [str(one).strip() for one in (wanted if isinstance(wanted, list | tuple) else [wanted])]
    parted = ([one] if one.lower() in names else one.split(",") for one in given)
    return [part.strip() for parts in parted for part in parts]


def groups(
    job: Job, options: Mapping[str, Any], per: list[str], of: str = "votes"
) -> list[dict[str, Any]]:
    """The scope of each group `of` votes or documents. Legislatures are always kept apart."""
    within = resolve(job, options)
    levels = [level for level in LEVELS if level == "legislature" or level in per]
    fragments = {"levels": ", ".join(levels), "votes": job.source("votes")}
    fragments["authors"] = job.source("authors" if "authors" in job.given else "documents")
    venue = {"venue": options.get("venue") or "floor"} if of == "votes" else {}
    found = job.table(f"scope:{of}_groups", fragments, **within, **venue).to_pylist()
    if not found:
        raise InputError(f"There are no {of} to group{phrase(within)}. Import them first.")
    for level in levels:
        # A NULL filter means no filter, so such a group would swallow the others.
        if len({group[level] is None for group in found}) > 1:
            raise InputError(
                f"Some roll calls name no {level} and others do, so they cannot be split by it. "
                f"Name one with {level} :=, or import them again with the {level} filled in."
            )
    if len(found) > 2 and not isinstance(within["session"], str):
        job.wider_scope = job.wider_scope or within
    return [within | group for group in found]


def labels(within: Mapping[str, Any]) -> list[str]:
    """The filters as parts of a name, such as ["us", "107+108"]."""
    values = [within[level] for level in LEVELS if within[level]]
    return [value if isinstance(value, str) else "+".join(value) for value in values]


def shared_by(rows: Any) -> dict[str, Any]:
    """The legislature, session and chamber of an Arrow table's rows; None where they differ."""
    values = {level: rows[level].unique().to_pylist() for level in LEVELS}
    return {level: found[0] if len(found) == 1 else None for level, found in values.items()}


def phrase(within: Mapping[str, Any]) -> str:
    """Such as " in session '111', chamber 'senate'"; empty if there is no filter."""
    named = [f"{level} {within[level]!r}" for level in LEVELS if within.get(level) is not None]
    return f" in {', '.join(named)}" if named else ""
