"""Verbs that fit, use and evaluate models of votes on new bills."""

import datetime
from typing import Annotated, Any, Literal, TypedDict, Unpack

from legisdb.job import Job
from legisdb.options import Option, Relation
from legisdb.verb import verb
from legisdb.verbs.common import FITTED, Frame, Model, Name, Per, Replace, Scheduler, Seed, Votes
from legisdb.verbs.text import VocabularyOptions
from legisdb.verbs.topics import TopicOptions


class MethodOptions(Votes, Frame, Seed, VocabularyOptions, TopicOptions, total=False):
    method: Annotated[
        Literal["forecast", "iptm", "ridge", "lasso", "party_logit", "yea"],
        Option("How to predict votes.", "ridge"),
    ]
    passage_only: Annotated[bool, Option("Learn and evaluate on passage votes only.", True)]
    weighting: Annotated[
        Literal["tfidf", "counts"],
        Option("A term's value in a regression: sublinear tf-idf, or its raw count.", "tfidf"),
    ]
    penalty: Annotated[
        float | None, Option("Fix the penalty, rather than choose it in training.", minimum=1e-9)
    ]
    calibrate: Annotated[
        bool, Option("Rescale a regression to fit votes on bills held out in training.", True)
    ]
    rollcall_sd: Annotated[
        float | None, Option("The prior sd of the roll calls' parameters.", None, 0.01, 100)
    ]


class FitOptions(MethodOptions, Per, total=False):
    pass


class EvaluateOptions(MethodOptions, Scheduler, Replace, total=False):
    split: Annotated[
        Literal["bills", "forward"],
        Option("Hold out folds of bills, or predict each quarter from the earlier ones.", "bills"),
    ]
    folds: Annotated[
        Relation | None,
        Option("Each bill's fold.", columns={"bill_id": "VARCHAR", "fold": "VARCHAR"}),
    ]
    n_folds: Annotated[int, Option("The number of folds, if folds is not given.", 6, 2, 1000)]


class Draft(TypedDict, total=False):
    chamber: Annotated[str | None, Option("The chamber that votes; by default, each of them.")]
    title: Annotated[str | None, Option("The draft's title.")]
    sponsor: Annotated[str | None, Option("The sponsor's id or name.")]
    cosponsors: Annotated[list[str] | None, Option("The cosponsors' ids or names.")]
    question: Annotated[str | None, Option("The question put, such as On Passage.")]
    requires: Annotated[str | None, Option("The majority needed, such as 2/3.")]
    date: Annotated[
        datetime.date | None, Option("The day of the vote; by default, after the latest one.")
    ]


Rollcalls = Annotated[
    Relation, Option("The roll calls; they need no votes.", columns={"rollcall_id": "VARCHAR"})
]
Text = Annotated[str | None, Option("The draft's wording.")]


@verb(returns=FITTED, example="CALL fit_vote_model('m', method := 'ridge')", writes=True)
def fit_vote_model(job: Job, name: Name, **options: Unpack[FitOptions]) -> Any:
    """Learn to predict votes on a new bill."""
    from legisdb import fitting
    from legisdb.voting.fit import plan

    return fitting.fit(job, name, "vote_model", options, plan)


@verb(
    returns="rollcall_id VARCHAR, legislator_id VARCHAR, p_yea DOUBLE, note VARCHAR",
    example="FROM predict_votes('m', 'rollcalls')",
)
def predict_votes(job: Job, model: Model, rollcalls: Rollcalls) -> Any:
    """The chance of a yea, given a yea or nay, for everyone serving on each roll call's day."""
    from legisdb.voting import predict

    return predict.predict_votes(job, model)


@verb(
    returns="legislator_id VARCHAR, p_yea DOUBLE, chamber VARCHAR, note VARCHAR",
    example="FROM predict_text('m', 'A bill to raise the minimum wage', chamber := 'house')",
)
def predict_text(job: Job, model: Model, text: Text = None, **draft: Unpack[Draft]) -> Any:
    """Each member's chance of a yea on a draft that is not in the file."""
    from legisdb.voting import predict

    return predict.predict_text(job, model, text, draft)


@verb(
    returns="evaluation VARCHAR, method VARCHAR, n_votes BIGINT, accuracy DOUBLE, log_loss DOUBLE, "
    "mean_probability DOUBLE, nay_recall DOUBLE, note VARCHAR",
    example="CALL evaluate('e', method := 'ridge')",
    writes=True,
)
def evaluate(job: Job, name: Name, **options: Unpack[EvaluateOptions]) -> Any:
    """Score a method on held-out votes, session by session, beside the always-yea baseline."""
    from legisdb.voting.evaluate import evaluate

    return evaluate(job, name, options)


@verb(returns="dropped VARCHAR", example="CALL drop_evaluation('e')", writes=True)
def drop_evaluation(job: Job, name: Annotated[str, Option("The evaluation's name.")]) -> Any:
    """Remove an evaluation and its predictions."""
    from legisdb import catalog

    return catalog.drop(job, "evaluation", name)
