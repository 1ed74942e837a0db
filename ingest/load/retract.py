"""Takes out what a publisher has withdrawn, when `--update` brings its whole set again.

No file says that a set is whole, so that is judged from how much of the stored set it restates.
"""

from collections.abc import Sequence

from legisdb import sql
from legisdb.ingest.load import touched
from legisdb.ingest.load.merge import stated
from legisdb.ingest.load.writer import Writer
from legisdb.ingest.model.extract import Extract
from legisdb.ingest.model.tables import PARENTS, TABLES

# A row goes before those that it refers to, and a roll call takes its links to amendments along.
_RETRACTABLE = [name for name in reversed(TABLES) if TABLES[name].retractable]
_RETRACTABLE.sort(key=lambda name: name != "rollcalls")
# Whatever else names a roll call says nothing without it.
_WITH_A_ROLLCALL = (
    "votes",
    "other_positions",
    "stated_totals",
    "rollcall_ids",
    "rollcall_amendments",
    "party_sightings",
    "inferred_kinds",
)


def note_held(writer: Writer, extracts: Sequence[Extract]) -> bool:
    """Before the merge, note what the sets' publishers supplied. Returns whether there is any."""
    formats = {extract.format for extract in extracts if extract.in_set}
    if not (writer.settings.update and formats):
        return False
    writer.give_rows("sets", ["format"], [[name] for name in formats])
    writer.give_rows("files", ["source_id"], [[str(extract.source_id)] for extract in extracts])
    legislatures = {
        claim.values.get("legislature")
        for extract in extracts
        for table in ("rollcalls", "bills")
        for claim in extract.claims.get(table, ())
    } - {None}
    writer.give_rows("legislatures", ["legislature"], [[name] for name in legislatures])
    return bool(writer.count("retract:note_held"))


def retract(writer: Writer) -> None:
    """After the merge, delete the rows that a whole set no longer has and nobody else states."""
    writer.counts["unretracted", "discrepancies"] += writer.count("retract:judge")
    for table in _RETRACTABLE:
        if keys := _withdrawn(writer, table):
            _delete(writer, table, keys)


def _row_key(table: str) -> str:
    columns = map(sql.identifier, TABLES[table].key.split())
    return " || ' | ' || ".join(f"coalesce({column}::VARCHAR, '')" for column in columns)


def _withdrawn(writer: Writer, table: str) -> list[str]:
    columns = TABLES[table].key.split()
    source = stated(table, among=table)
    place = {"table": source, "name": sql.literal(table), "row_key": _row_key(table)}
    rows = writer.table("retract:candidates", **place).to_pylist()
    writer.give_keys([row["legisdb_key"] for row in rows])
    in_use = _in_use(writer, table) if rows else set()
    keys, gone = [], []
    for row in rows:
        source, supplied = row.pop("legisdb_source"), row.pop("legisdb_fields")
        text = row.pop("legisdb_key")
        is_users = any(v is not None and name not in supplied + columns for name, v in row.items())
        if not is_users and text not in in_use:
            keys.append(text)
            gone.append(row)
            about = row.get("question") or row.get("title") or row.get("role")
            writer.log("retracted", table, text, None, (None, about), (None, source))
    touched.note(writer, table, gone)
    return keys


def _in_use(writer: Writer, table: str) -> set[str]:
    """The ids in `import_row_keys` to which a row that stays refers."""
    if table == "rollcalls":
        return {name for (name,) in writer.run("retract:rollcalls_in_use")}
    column = TABLES[table].key
    children = [t for t in TABLES if column in PARENTS and t != table and column in sql.tables()[t]]
    return {name for t in children for (name,) in writer.run("retract:in_use", table=t, id=column)}


def _delete(writer: Writer, table: str, keys: list[str]) -> None:
    writer.give_keys(keys)
    writer.run("retract:delete", table=table, name=sql.literal(table), row_key=_row_key(table))
    writer.counts["retracted", table] += len(keys)
    for child in _WITH_A_ROLLCALL if table == "rollcalls" else ():
        gone = writer.count("retract:delete_with_rollcall", table=child, name=sql.literal(child))
        writer.counts["retracted", child] += gone
