"""The calls that product.py and growth.py time, and the tables and models that they read."""

from pathlib import Path
from typing import Any, NamedTuple

import legisdb

DRAFT = "A bill to raise the minimum wage, and to give each worker overtime and paid leave."
VIEWS = (
    *("seats", "majorities", "attendance", "rollcall_outcomes", "outcome_disagreements"),
    *("party_unity", "party_breaks", "subject_breaks"),
)
FROM_DRAWS = ("party_medians", "polarisation", "rank_intervals", "pivot_intervals('drawn')")
TABLES = """
CREATE OR REPLACE TABLE few AS FROM rollcalls WHERE session = '{session}' AND is_passage ORDER BY ALL LIMIT 100;
CREATE OR REPLACE TABLE few_votes AS FROM votes SEMI JOIN few USING (rollcall_id);
CREATE OR REPLACE TABLE few_texts AS FROM documents SEMI JOIN few USING (doc_id);
CREATE OR REPLACE TABLE key_votes AS SELECT rollcall_id, 'yea' AS position FROM few ORDER BY ALL LIMIT 20;
CREATE OR REPLACE TABLE leaders AS SELECT doc_id, row_number() OVER () AS score
FROM (FROM few_texts ORDER BY length(text) DESC, doc_id LIMIT 2);
CREATE OR REPLACE VIEW sponsored AS
SELECT doc_id, min(s.legislator_id) AS legislator_id, any_value(left(text, 3000)) AS text
FROM documents JOIN sponsors AS s USING (bill_id) WHERE role = 'sponsor' GROUP BY doc_id;
"""  # noqa: E501


class Case(NamedTuple):
    """A method of the connection and its arguments. `after` is a case whose model it reads."""

    verb: str
    args: list[Any]
    options: dict[str, Any]
    after: str | None = None

    @property
    def makes_file(self) -> bool:
        return self.verb == "import_files" and not self.options

    def as_sql(self) -> str:
        if self.verb == "sql":
            return self.args[0]
        # No value here holds a single quote, so Python's spelling of it is SQL's too.
        named = (f"{name} := {value!r}" for name, value in self.options.items())
        return f"CALL {self.verb}({', '.join([*map(repr, self.args), *named])})"


def cases(session: str, chamber: str, folder: Path) -> dict[str, Case]:
    """Those marked * work on the whole file, and those marked + on every bill introduced."""
    one, seat = {"session": session}, {"chamber": chamber}

    def fit(verb: str, name: str, **options: Any) -> Case:
        return Case(verb, [name], options | {"replace": True})

    def points(name: str, **options: Any) -> Case:
        return fit("fit_ideal_points", name, **options)

    def votes(name: str, method: str, **options: Any) -> Case:
        return fit("fit_vote_model", name, method=method, **options)

    def draft(verb: str, **options: Any) -> Case:
        return Case(verb, ["m", DRAFT], seat | options, "forecast")

    def rows(source: str, after: str | None = None) -> Case:
        return Case("sql", [f"SELECT max(hash(v)) FROM {source} v"], {}, after)

    amending = f"predict_text('m', '{DRAFT}', amends := (SELECT min(bill_id) FROM few))"
    methods = ("ridge", "lasso", "party_logit", "iptm", "forecast")
    small = str(folder / "small.duckdb")
    return {
        "import *": Case("import_files", [str(folder / "tables")], {}),
        "import again, as an update *": Case(
            "import_files", [str(folder / "tables")], {"update": True}
        ),
        "describe_file *": Case("describe_file", [], {}),
        **{f"view {name} *": rows(name) for name in VIEWS},
        **{
            name: rows(f"{name}(NULL, '{session}', '{chamber}')")
            for name in ("seats_in", "attendance_in", "outcomes_in")
        },
        "scorecard": Case("scorecard", ["key_votes"], {}),
        "scorecard_votes": Case("scorecard_votes", ["key_votes"], {}),
        "vocabulary *": fit("build_vocabulary", "v"),
        "search_texts *+": Case("search_texts", ['"minimum wage" tax*'], {}),
        "shared_passages *+": Case("shared_passages", [], {"top": 100}),
        "ideal points": points("points", **one, **seat),
        "ideal points, 1,000 draws": points("drawn", draws=1000, **one, **seat),
        **{f"{name} from draws": rows(name, "ideal points, 1,000 draws") for name in FROM_DRAWS},
        "ideal points, bootstrap": points("other", bootstrap=100, **one, **seat),
        "ideal points, by party": points("other", by_party=True, **one, **seat),
        "ideal points, ordered": points("other", abstain="middle", **one, **seat),
        "ideal points, unfolding": points("other", shape="unfolding", **one, **seat),
        "ideal points, issues": points("shifted", issues="subject", **one, **seat),
        "view issue_departures": rows("issue_departures", "ideal points, issues"),
        "ideal points, topics as issues": points("other", issues="i", **one, **seat)._replace(
            after="iptm"
        ),
        "ideal points, pooled *": points("pooled", **seat),
        "ideal points, dynamic *": points("pooled", dynamic=True, **seat),
        "ideal points, dynamic and ordered *": points(
            "pooled", dynamic=True, abstain="middle", **seat
        ),
        "ideal points, pooled by party *": points("pooled", by_party=True, **seat),
        "ideal points, pooled with draws *": points("pooled", draws=100, **seat),
        "ideal points, pooled unfolding *": points("pooled", shape="unfolding", **seat),
        "ideal points, pooled issues *": points("pooled", issues="subject", **seat),
        "ideal points, per session and chamber *": points("each", per=["session", "chamber"]),
        "refit": Case("refit", ["points"], {}, "ideal points"),
        "choose_dims": Case("choose_dims", [], one | seat),
        "place_members": Case("place_members", ["points", "few_votes"], {}, "ideal points"),
        "text ideal points *": fit("fit_text_ideal_points", "said", documents="sponsored"),
        "place_authors *": Case("place_authors", ["said", "sponsored"], {}, "text ideal points *"),
        **{
            method: votes(method[0] if method != "forecast" else "m", method, **one)
            for method in methods
        },
        **{f"{method}, pooled *": votes("all", method) for method in methods},
        "ridge, per session *": votes("ridges", "ridge", per="session"),
        "evaluate": fit("evaluate", "e", **one),
        "evaluate forward": fit("evaluate", "e", split="forward", **one),
        "evaluate ridge, two folds *": fit("evaluate", "e", method="ridge", n_folds=2),
        "predict_votes": Case("predict_votes", ["m", "few"], {}, "forecast"),
        "predict_tally": Case("predict_tally", ["m", "few"], {}, "forecast"),
        "predict_text": draft("predict_text"),
        "predict_text, scheduled": draft("predict_text", scheduled=True),
        "predict_text, amending": rows(amending, "forecast"),
        "predict_text_tally": draft("predict_text_tally"),
        "whip_list": draft("whip_list"),
        "explain_text": draft("explain_text"),
        "similar_bills": draft("similar_bills"),
        "compare_texts": draft("compare_texts", other_text="A tax cut"),
        "compare_tallies": draft("compare_tallies", other_requires="2/3"),
        "infer_topics": Case("infer_topics", ["i", "few_texts"], {}, "iptm"),
        "view bill_status *+": rows("bill_status"),
        "bill model *+": fit("fit_bill_model", "fates"),
        "predict_bills +": Case(
            "predict_bills", ["fates"], {"as_of": "introduced"}, "bill model *+"
        ),
        "evaluate the bill model +": fit("evaluate", "e", method="bills"),
        "wordscores *": fit("fit_scaling", "w", refs="leaders"),
        "wordfish *": fit("fit_scaling", "fish", method="wordfish"),
        "scale_texts": Case("scale_texts", [], {"documents": "few_texts", "refs": "leaders"}),
        "score_texts": Case("score_texts", ["w", "few_texts"], {}, "wordscores *"),
        "explain_scores": Case("explain_scores", ["w", "few_texts"], {}, "wordscores *"),
        "export_models": Case(
            "export_models", [small], {"models": "m", "replace": True}, "forecast"
        ),
        "check_models": Case("check_models", [], {}, "forecast"),
    }


def prepare(path: Path, session: str, models: list[Case]) -> None:
    """Add the tables that the cases read, and fit `models`."""
    with legisdb.connect(path) as db:
        db.execute(TABLES.format(session=session))
        for case in models:
            getattr(db, case.verb)(*case.args, **case.options)
