"""Merges claims into every table but `votes`, value by value.

The best-ranked source supplies each value and the others fill its blanks. `provenance` remembers
who supplied what, so the outcome is the same in any order of import.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa

from legisdb import sql
from legisdb.ingest.files.table import HeldText
from legisdb.ingest.load import spells, spilling, touched
from legisdb.ingest.load.writer import UPDATE_ADVICE, Writer, as_arrow
from legisdb.ingest.model.extract import DERIVED, USER, WEAK, Claim, Extract
from legisdb.ingest.model.faults import Fault, elsewhere, shown
from legisdb.ingest.model.tables import TABLES

_TEXTS_AT_ONCE = 512  # so that all the texts are never held twice

Key = tuple[Any, ...]
Row = dict[str, Any]
Credit = tuple[Any, ...]  # (fields, source, rank, as_of), as in `provenance`


def _with_plain_text(values: Row) -> Row:
    text = values.get("text")
    return values | {"text": text.read()} if isinstance(text, HeldText) else values


def stated(table: str, among: str) -> str:
    """What to read for `table` without inferred values. Only the keys in `among` are needed."""
    return f"stated_rollcalls('{among}')" if table == "rollcalls" else table


def key_text(key: Key) -> str:
    return " | ".join(["" if value is None else str(value) for value in key])


class _Merge:
    def __init__(self, writer: Writer, table: str) -> None:
        self.writer = writer
        self.table = table
        self.columns = TABLES[table].key.split()
        self.schema = writer.schema(table)
        self.renames = {
            c: new for c, new in writer.renames.items() if new and c in self.schema.names
        }
        self.claims: dict[Key, list[Claim]] = defaultdict(list)
        self.stored: dict[Key, list[Row]] = defaultdict(list)
        self.credits: dict[str, list[Credit]] = defaultdict(list)
        self.fragments = {
            "table": table,
            "stated": stated(table, among="import_keys"),
            "name": sql.literal(table),
            "same_key": " AND ".join(
                f"t.{c} IS NOT DISTINCT FROM k.{c}" for c in map(sql.identifier, self.columns)
            ),
        }

    def key(self, values: Row) -> Key:
        return tuple(map(values.get, self.columns))

    def _give(self, keys: Iterable[Key]) -> None:
        self.writer.give("keys", as_arrow(keys, pa.schema(map(self.schema.field, self.columns))))

    def resolved(self, values: Row) -> Row:
        for column, new in self.renames.items():
            if values.get(column) in new:
                values = values | {column: new[values[column]]}
        return values

    def gather(self, extracts: Sequence[Extract]) -> None:
        for extract in extracts:
            for claim in extract.claims.get(self.table, ()):
                if (values := self.resolved(claim.values)) is not claim.values:
                    claim = claim._replace(values=values, alias=self.key(claim.values))
                self.claims[self.key(values)].append(claim)
        if self.writer.count("tables:size", table=self.table):
            self._gather_stored()

    def _gather_stored(self) -> None:
        keys = set(self.claims)
        for column in self.renames.keys() & self.columns:
            listed = ", ".join(self.columns)
            for key in self.writer.run("merge:renamed", **self.fragments, key=listed, id=column):
                keys |= {key, self.key(self.resolved(dict(zip(self.columns, key, strict=True))))}
        self._give(keys)
        # Finding the keys first spares a scan of the other columns, which may be gigabytes.
        if self.writer.count("merge:any_stored", **self.fragments):
            for row in self.writer.table("merge:stored", **self.fragments).to_pylist():
                self.stored[self.key(row)].append(row)
        names = {key: self.row_keys(key, rows) for key, rows in self.stored.items()}
        self.writer.give_keys({*map(key_text, keys)}.union(*names.values()))
        for text, fields, *credit in self.writer.run("merge:credits", **self.fragments):
            self.credits[text].append((tuple(fields), *credit))
        for alias, rows in self.stored.items():
            for text, row in zip(names[alias], rows, strict=True):
                own = dict(self.resolved(row))
                claims = self.claims[self.key(own)]
                credits = self.credits.get(text) or self.credits.get(key_text(alias), [])
                for fields, source, rank, as_of in credits:
                    values = {name: own.pop(name) for name in fields if name in own}
                    claims.append(Claim(values, rank, as_of, None, None, source, alias, row))
                if not credits or any(own[name] is not None for name in own.keys() - self.columns):
                    claims.append(Claim(own, USER, alias=alias, stored_row=row))

    def row_keys(self, key: Key, rows: list[Row]) -> list[str]:
        """What `provenance` calls each row. Dates tell apart the spells of one seat."""
        if len(rows) == 1:
            return [key_text(key)]
        return [key_text((*key, row.get("start_date"), row.get("end_date"))) for row in rows]

    def claims_by_row(self, key: Key, claims: list[Claim]) -> list[list[Claim]]:
        if self.table != "service" or len(claims) == 1:
            return [claims]
        recorded_until = self.writer.last_days.get((key[1], key[2]))
        return spells.divide(claims, self.writer.settings.update, recorded_until)

    def settle(self, key: Key, claims: list[Claim]) -> tuple[Row, list[Credit]]:
        """One row from all that is said of it, and who supplied its values."""
        if len(claims) > 1:
            if self.table == "documents":
                claims = [claim._replace(values=_with_plain_text(claim.values)) for claim in claims]
            claims = sorted(claims, key=self._precedence)
        row: Row = dict(zip(self.columns, key, strict=True))
        owners: dict[str, Claim] = {}
        credits = []
        for claim in claims:
            fields = []
            for name, value in claim.values.items():
                if value is None:
                    continue
                if name not in row:
                    row[name], owners[name] = value, claim
                    fields.append(name)
                elif value != row[name] and name in owners and value == value:  # NaN differs
                    self._clash(key, name, owners[name], claim)
            if fields and claim.rank != USER:
                credits.append((tuple(sorted(fields)), claim.source, claim.rank, claim.as_of))
        if TABLES[self.table].retractable:
            credits += _vouching(claims, credits)
        return row, credits

    def _precedence(self, claim: Claim) -> tuple[int, int, bool]:
        newest_wins = self.writer.settings.update or claim.rank >= DERIVED
        day = claim.as_of.toordinal() if claim.as_of else 0
        return claim.rank, -day, (claim.extract is None) == newest_wins

    def _clash(self, key: Key, name: str, kept: Claim, other: Claim) -> None:
        values = (kept.values[name], other.values[name])
        if other.rank >= WEAK or (kept.rank == other.rank and kept.as_of != other.as_of):
            return
        new, old = (other, kept) if other.extract else (kept, other)
        both_users = kept.rank == other.rank == USER and new.extract is not None
        one_file = (
            kept.extract is not None and kept.extract is other.extract and kept.alias == other.alias
        )
        what = f"{key_text(key)} has {name} {shown(new.values[name])}, but"
        before = shown(old.values[name])
        message = None
        if name == "legislature" and new.extract:
            message = (
                f"{what} that id is taken in {before}. Give each legislature its own ids: "
                "--legislature does so for files with no legislature column."
            )
        elif old.extract and (one_file or both_users):
            place = (
                elsewhere(old.extract.origin, old.row, old.extract is new.extract) or "this file"
            )
            message = f"{what} {place} has {before}. Keep one of them."
        elif both_users and not self.writer.settings.update:
            message = f"{what} the database has {before}. {UPDATE_ADVICE}"
        if message and new.extract:
            self.writer.faults.append(Fault(new.extract.origin, message, new.row))
            return
        declined = kept.rank == other.rank and other.extract is not None and kept.extract is None
        self.writer.counts["declined", "discrepancies"] += declined
        kind = "update" if kept.rank == other.rank and kept.extract and not other.extract else None
        sources = (kept.source, other.source)
        self.writer.log(kind or "precedence", self.table, key_text(key), name, values, sources)

    def _is_credited(self, key: Key) -> bool:
        return bool(self.credits) and key_text(key) in self.credits

    def _sole_credit(self, claim: Claim) -> Credit | None:
        """What `settle` would give for a row with this one claim."""
        fields = [n for n, v in claim.values.items() if v is not None and n not in self.columns]
        if fields or (TABLES[self.table].retractable and claim.rank < WEAK):
            return sorted(fields), claim.source, claim.rank, claim.as_of if fields else None
        return None

    def write(self) -> None:
        rows: list[Row] = []
        credits: list[tuple[Any, ...]] = []
        gone = self.stored.keys() - self.claims.keys()
        recredited = {t for k in gone for t in [key_text(k), *self.row_keys(k, self.stored[k])]}
        for key, claims in self.claims.items():
            if len(claims) == 1 and claims[0].extract and not self._is_credited(key):
                rows.append(claims[0].values)  # the usual case: a new row that nobody disputes
                self.writer.counts["added", self.table] += 1
                if claims[0].rank != USER and (credit := self._sole_credit(claims[0])):
                    credits.append((self.table, key_text(key), *credit))
                continue
            settled = [self.settle(key, some) for some in self.claims_by_row(key, claims)]
            new = [row for row, _ in settled]
            old = self.stored.get(key)
            if not old or not _same(old, new):
                rows += new
                if old or all(claim.extract for claim in claims):  # else it only has a new id
                    self.writer.counts["changed" if old else "added", self.table] += len(new)
                if old:
                    gone.add(key)
            after = {t: c for t, (_, c) in zip(self.row_keys(key, new), settled, strict=True) if c}
            names = {key_text(key), *self.row_keys(key, old or [])} if self.credits else ()
            before = {text: self.credits[text] for text in names if text in self.credits}
            if after != before:
                recredited.update(before)
                credits += [(self.table, text, *one) for text in after for one in after[text]]
        self.writer.counts["rekeyed", self.table] += len(self.stored.keys() - self.claims.keys())
        altered = [*rows, *(row for key in gone for row in self.stored[key])]
        touched.note(self.writer, self.table, altered)
        if gone:
            self._give(gone)
            self.writer.run("merge:delete", **self.fragments)
        if self.table == "rollcalls" and altered:
            self.writer.give_keys([row["rollcall_id"] for row in altered])
            self.writer.run("kinds:drop")
        if self.table == "documents":
            _append_texts(self.writer, self.schema, rows)
        elif rows:
            self.writer.append(self.table, pa.Table.from_pylist(rows, self.schema))
        replace_credits(self.writer, self.table, recredited, credits)


def _vouching(claims: list[Claim], credits: list[Credit]) -> list[Credit]:
    """Credits for those who state a row but supply no value, so that it stays while one does."""
    sources: dict[int, int | None] = {}
    for claim in claims:
        if claim.rank < WEAK:
            sources.setdefault(claim.rank, claim.source if claim.rank != USER else None)
    if sources.keys() == {USER} and not credits:
        return []
    credited = {(rank, source) for _, source, rank, _ in credits}
    return [((), s, rank, None) for rank, s in sources.items() if (rank, s) not in credited]


def _append_texts(writer: Writer, schema: pa.Schema, rows: list[Row]) -> None:
    """A session's texts go side by side, so that reading them decompresses no others."""
    writer.give_keys([row.get("bill_id") for row in rows])
    place = dict(writer.run("merge:sessions")) if rows else {}
    rows.sort(key=lambda row: place.get(row.get("bill_id"), 0))
    writer.memory_limit = spilling.limit_for(writer, [len(row.get("text") or "") for row in rows])
    with spilling.within(writer):
        for start in range(0, len(rows), _TEXTS_AT_ONCE):
            some = rows[start : start + _TEXTS_AT_ONCE]
            writer.append("documents", _documents(some, schema))
            for row in () if writer.settings.skip_bad else some:  # that may load them a second time
                if isinstance(text := row.get("text"), HeldText):
                    text.release()
            pa.default_memory_pool().release_unused()


def _documents(rows: list[Row], schema: pa.Schema) -> pa.Table:
    texts = [row.get("text") for row in rows]
    if not all(isinstance(text, HeldText) for text in texts):
        return pa.Table.from_pylist(list(map(_with_plain_text, rows)), schema)
    others = pa.Table.from_pylist(rows, schema.remove(schema.get_field_index("text")))
    return others.append_column("text", HeldText.joined(texts))


def _same(old: list[Row], new: list[Row]) -> bool:
    def filled(row: Mapping[str, Any]) -> Row:
        return {name: v for name, v in row.items() if v is not None and v == v}

    kept = [filled(row) for row in old]
    return len(old) == len(new) and all(filled(row) in kept for row in new)


def replace_credits(
    writer: Writer, table: str, keys: set[str], credits: Sequence[tuple[Any, ...]]
) -> None:
    """Put `credits`, whole rows of `provenance`, in place of those for `keys`."""
    if keys:
        writer.give_keys(keys)
        writer.run("merge:forget", name=sql.literal(table))
    if credits:
        writer.append("provenance", writer.rows_for("provenance", credits))


def merge(writer: Writer, table: str, extracts: Sequence[Extract]) -> None:
    """Bring `table` up to date with `extracts`, and with the ids in `import_renames`."""
    if any(writer.renames.values()) or any(table in extract.claims for extract in extracts):
        step = _Merge(writer, table)
        step.gather(extracts)
        step.write()
