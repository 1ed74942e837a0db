"""Options of the ideal point topic model."""

from typing import Annotated, TypedDict

from legisdb.options import Option


class TopicOptions(TypedDict, total=False):
    topics: Annotated[int, Option("iptm: the number of topics.", 64, 1, 2000)]
