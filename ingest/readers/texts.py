"""A user's text, PDF and Word files, each one document named after its file."""

from legisdb.ingest.documents import doc_id_of, is_document, text_of
from legisdb.ingest.files import Source
from legisdb.ingest.part import USER, Format, Part


def read(source: Source, part: Part) -> None:
    part.add("documents", doc_id=doc_id_of(source), text=text_of(source))


FORMAT = Format("document", USER, is_document, read)
