"""Options that every scaling method takes, or more than one."""

from typing import Annotated, TypedDict

from legisdb.models.options import Option, Relation
from legisdb.models.shared_options import Documents, Scope, Seed, VocabularyOptions

# The options that can give a model its references.
SOURCES = ("refs", "labels", "from_ideal_points", "from_discrimination")

CountsTable = Annotated[
    Relation | None,
    Option(
        "Use these counts, as (doc_id, term, count), in place of texts.",
        columns={"doc_id": "VARCHAR", "term": "VARCHAR", "count": "DOUBLE"},
    ),
]
Vocab = Annotated[str | None, Option("The vocabulary to take, if counts holds several.")]


class ScalingInput(Scope, VocabularyOptions, Seed, total=False):
    method: Annotated[str, Option("The model.")]
    documents: Documents
    counts: CountsTable
    vocab: Vocab
    refs: Annotated[
        Relation | None,
        Option(
            "The references, as (doc_id, score). They only orient Wordfish.",
            columns={"doc_id": "VARCHAR"},
        ),
    ]


class FromModel(TypedDict, total=False):
    from_ideal_points: Annotated[
        str | None,
        Option(
            "Give each text the ideal point that this model has for its speaker or sponsor.",
            names_model=True,
        ),
    ]
    from_discrimination: Annotated[
        str | None,
        Option(
            "Give each text the discrimination that this model has for its votes.", names_model=True
        ),
    ]
    dim: Annotated[int, Option("The dimension of that model.", 1, 1)]


WholeVocabulary = Annotated[
    bool, Option("Smooth over the words of all the texts, not only the references'.", False)
]
