"""Options that several verbs share."""

from typing import Annotated, TypedDict

from legisdb.options import Option

Name = Annotated[str, Option("The name under which the result is stored.")]
Model = Annotated[str, Option("The name of a fitted model.")]

# What every fit returns: these columns of its row in `models`.
FITTED = (
    "name VARCHAR, method VARCHAR, n_legislators BIGINT, n_rollcalls BIGINT, n_votes BIGINT, "
    "n_documents BIGINT, n_terms BIGINT, n_dropped BIGINT, converged BOOLEAN, seconds DOUBLE, "
    "note VARCHAR"
)


class Scope(TypedDict, total=False):
    legislature: Annotated[str | None, Option("Use only this legislature.")]
    session: Annotated[str | None, Option("Use only this session.")]
    chamber: Annotated[str | None, Option("Use only this chamber.")]


class Replace(TypedDict, total=False):
    replace: Annotated[bool, Option("Replace what is stored under this name.", False)]


class Seed(TypedDict, total=False):
    seed: Annotated[int, Option("The seed of anything random.", 0, 0, 2**31 - 1)]
