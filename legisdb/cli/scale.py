"""`legisdb scale`."""

from pathlib import Path
from typing import Any

import click
import duckdb
import pyarrow as pa

import legisdb
from legisdb import sql
from legisdb.cli._database import open_to_fit
from legisdb.cli._inputs import encoding_option, read_in_encoding
from legisdb.cli._options import given, options_of
from legisdb.cli._output import output_options, write
from legisdb.errors import InputError
from legisdb.ingest.files import read_documents, read_table
from legisdb.ingest.files.sheets import TABLE_SUFFIXES
from legisdb.models.declaration import CLASSIFIES, SUPERVISED
from legisdb.models.registry import METHODS
from legisdb.models.text_scaling import KIND
from legisdb.models.text_scaling.options import SOURCES
from legisdb.storage.destination import is_database

_DATABASES = {".duckdb", ".ddb", ".db"}
# A table of texts may carry its own references, in the first of these columns that it has.
_OWN_REFERENCES = {"score": ("ref_score", "score"), "class": ("ref_class", "class")}


@click.command("scale")
@click.argument("paths", metavar="[DB] [PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--ref", "pairs", metavar="ID=SCORE", multiple=True, help="A reference; repeat it.")
@click.option("--name", help="Store the model in DB under this name.")
@click.option("--model", help="Score the texts with this stored model instead of fitting one.")
@options_of("fit_scaling", omit=["per"])
@encoding_option
@output_options
def command(
    paths: tuple[Path, ...],
    pairs: tuple[str, ...],
    name: str | None,
    model: str | None,
    encoding: str | None,
    format_: str | None,
    output: str | None,
    **options: Any,
) -> None:
    """Score texts by Wordscores, Naive Bayes or Wordfish.

    PATH is text files, folders of them, or a table of (doc_id, text). With a DB (a .duckdb file)
    and no PATH, the texts are its documents.
    In their place, --counts takes a table of (doc_id, term, count).

    \b
        legisdb scale manifestos/ --ref labour=-1 --ref conservative=1
    """
    if not paths and not (options["counts"] or options["documents"]):
        raise click.UsageError("Give a DB, the texts as PATH, or --counts.")
    has_database = paths and (paths[0].suffix.lower() in _DATABASES or is_database(paths[0]))
    database = paths[0] if has_database else None
    files = paths[1:] if database else paths
    options = given(options)
    if (name or model) and not database:
        raise click.UsageError("--name and --model need a DB (a .duckdb file) before the texts.")
    if model and (name or pairs or options.keys() - {"documents", "counts", "vocab", "rescale"}):
        raise click.UsageError(
            "--model is fitted already, and takes only the texts or counts, and --rescale."
        )
    if files and "documents" in options:
        raise click.UsageError("Give the texts as PATH or with --documents, not both.")
    options = read_in_encoding(options, encoding, "fit_scaling")
    if files:
        options["documents"] = _texts(files, encoding)
    if not model:
        options |= _references(pairs, options)
    if database and name:
        opened = open_to_fit(database, options)
    else:
        opened = legisdb.connect(database or ":memory:", read_only=bool(database))
    with opened as db:
        write(_scores(db, name, model, options), format_, output)


def _scores(
    db: Any, name: str | None, model: str | None, options: dict[str, Any]
) -> duckdb.DuckDBPyRelation:
    method = KIND.method(options).name
    if model:
        texts = {} if "counts" in options else {"documents": "documents"}
        scores = db.score_texts(model, **texts | options)
        ((method,),) = db.execute(sql.query("catalog:method"), [model]).fetchall()
    elif name:
        ((converged, note),) = db.fit_scaling(name, **options).select("converged, note").fetchall()
        if not converged:
            click.echo(note, err=True)
        scores = db.sql(sql.query("scaling/shell:scores"), [name])
    else:
        scores = db.scale_texts(**options)
    abilities = METHODS[method].abilities
    found = (
        "class, log_joint, posterior, predicted"
        if CLASSIFIES in abilities
        else "score, se, ci_low, ci_high"
    )
    reference = ", ref_score" if SUPERVISED in abilities and CLASSIFIES not in abilities else ""
    return scores.select(f"doc_id, {found}, n_scored, n_tokens, note{reference}")


def _texts(files: tuple[Path, ...], encoding: str | None) -> pa.Table:
    if missing := [path for path in files if not path.exists()]:
        raise InputError(f"There is no file or folder {missing[0]}.")
    tables = [path for path in files if path.suffix.lower() in TABLE_SUFFIXES and path.is_file()]
    if not tables:
        return read_documents(files, encoding)
    if len(files) > 1:
        raise InputError(
            f"{tables[0]} is a table, so it must be the only PATH. If it holds the reference "
            "scores, give it as --refs."
        )
    return read_table(tables[0], {"doc_id": "VARCHAR", "text": "VARCHAR"}, encoding)


def _references(pairs: tuple[str, ...], options: dict[str, Any]) -> dict[str, pa.Table]:
    """The option `refs`, from --ref or from a column of the texts, if no other gives references."""
    column = "class" if CLASSIFIES in KIND.method(options).abilities else "score"
    has_others = any(name in options for name in SOURCES)
    texts = options.get("documents")
    columns = {c.lower(): c for c in texts.column_names} if isinstance(texts, pa.Table) else {}
    if pairs:
        if has_others:
            raise click.UsageError("Give the references with --ref or another way, not both.")
        split = [pair.rpartition("=") for pair in pairs]
        if not all(doc_id and value for doc_id, _, value in split):
            raise click.UsageError(f"--ref takes ID={column.upper()}, as in --ref labour=-1.")
        doc_ids, _, values = zip(*split, strict=True)
        if isinstance(texts, pa.Table) and "doc_id" in columns:
            known = set(texts[columns["doc_id"]].to_pylist())
            doc_ids = tuple(_doc_id(doc_id, known) for doc_id in doc_ids)
        return {"refs": pa.table({"doc_id": list(doc_ids), column: list(values)})}
    own = [columns[c] for c in _OWN_REFERENCES[column] if c in columns]
    if has_others or not own or "doc_id" not in columns or not isinstance(texts, pa.Table):
        return {}
    return {"refs": texts.select([columns["doc_id"], own[0]]).rename_columns(["doc_id", column])}


def _doc_id(typed: str, known: set[str]) -> str:
    """A text's id, which the user may have typed as its file's name."""
    return Path(typed).stem if typed not in known and Path(typed).stem in known else typed
