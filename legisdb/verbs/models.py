"""Verbs that look after the model catalog."""

from typing import Any

from legisdb.job import Job
from legisdb.verb import verb
from legisdb.verbs.common import Model


@verb(returns="dropped VARCHAR", example="CALL drop_model('s111')", writes=True)
def drop_model(job: Job, name: Model) -> Any:
    """Remove a model from every table."""
    import pyarrow as pa

    from legisdb import catalog

    with job.transaction():
        catalog.describe(job, name)
        catalog.remove(job, name)
    return pa.table({"dropped": [name]})


@verb(
    returns="name VARCHAR, kind VARCHAR, method VARCHAR, stale BOOLEAN",
    example="CALL check_models()",
    writes=True,
)
def check_models(job: Job) -> Any:
    """Read each model's input again and update `models.stale`. An import does this by itself."""
    from legisdb import staleness

    with job.transaction():
        staleness.mark(job)
    return job.table("catalog:status")
