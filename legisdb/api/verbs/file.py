"""Verbs about the file as a whole."""

from typing import Annotated, Any, TypedDict, Unpack

from legisdb.api.verb import verb
from legisdb.models.options import Option
from legisdb.storage.job import Job


class ExportOptions(TypedDict, total=False):
    models: Annotated[
        list[str] | None, Option("The models, or families of them, to keep; by default, all.")
    ]
    evaluations: Annotated[
        list[str] | None, Option("Evaluations to keep, with the held-out votes that they hold.")
    ]
    with_texts: Annotated[bool, Option("Keep the texts.", False)]
    with_votes: Annotated[bool, Option("Keep the votes.", False)]
    replace: Annotated[bool, Option("Replace the file if it exists.", False)]


@verb(
    returns="kind VARCHAR, name VARCHAR, contents VARCHAR, stale BOOLEAN",
    example="FROM describe_file()",
)
def describe_file(
    job: Job,
    *,
    check: Annotated[
        bool, Option("Read each model's input again to see if it is stale.", True)
    ] = True,
    names: Annotated[
        list[str] | None, Option("Describe only the models and evaluations of these names.")
    ] = None,
) -> Any:
    """What the file holds: its record, tables, models, evaluations and vocabularies."""
    from legisdb.api.info import describe

    return describe(job, check, names)


@verb(
    returns="path VARCHAR, models VARCHAR[], megabytes DOUBLE, note VARCHAR",
    example="CALL export_models('small.duckdb', models := ['house', 'bills'])",
)
def export_models(
    job: Job, path: Annotated[str, Option("The file to make.")], **options: Unpack[ExportOptions]
) -> Any:
    """Write a small file with chosen models, and no votes or texts unless asked."""
    from legisdb.api.export import export

    return export(job, path, options)
