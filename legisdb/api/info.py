"""`describe_file`: what a file holds, and which of its models and evaluations are stale."""

import pyarrow as pa

from legisdb import sql
from legisdb.ingest.model.tables import PLAIN_TABLES
from legisdb.models import staleness
from legisdb.storage.job import Job


def describe(job: Job, check: bool, names: list[str] | None) -> pa.Table:
    """Staleness is worked out without being stored, so that the file can be open read-only."""
    rows = job.table("info:contents", {"counts": _counts(job)}, names=names)
    listed = [(row["kind"], row["name"]) for row in rows.to_pylist()]
    stale = {(kind, name): flag for kind, name, flag in job.rows("info:recorded")}
    if check:
        checks = {"model": staleness.of_models, "evaluation": staleness.of_evaluations}
        for kind, verdicts in checks.items():
            wanted = {name for listed_as, name in listed if listed_as == kind}
            stale |= {(kind, name): flag for name, flag in verdicts(job, wanted).items()}
    return rows.append_column("stale", pa.array(map(stale.get, listed), pa.bool_()))


def _counts(job: Job) -> str:
    """The SQL that counts the rows of each plain table, and of each table of the user's."""
    own = [name for (name,) in job.rows("info:tables") if name not in sql.tables()]
    return " UNION ALL ".join(
        sql.query(
            "info:count",
            name=sql.literal(name),
            table=sql.identifier(name),
            ours=str(name not in own),
        )
        for name in (*PLAIN_TABLES, *own)
        if name != "chambers"  # every file has it
    )
