"""Gerrish and Blei's study (ICML 2011): predicting the votes of six Congresses from bills' texts.

The data are a reconstruction of their collection, not the authors' own. Each row of the comparison
is 36 fits or more, so the whole takes about twenty minutes. With `--database`, finished rows
are kept and a later run resumes.

    python examples/gerrish_blei_study.py [--only PATTERN] [--session 111] [--database FILE]
"""

import argparse
import re
import time
from pathlib import Path
from typing import Any

import legisdb

DATA = Path(__file__).resolve().parents[2] / "shared/data/congress_106_111"

# legisdb's defaults depart from the paper; these options undo the departures.
AS_PUBLISHED = {"preset": "paper", "weighting": "counts", "calibrate": False}
IPTM_AS_PUBLISHED = AS_PUBLISHED | {
    "topic_start": "random",
    "refit": "unregularised",
    "rollcall_sd": 1,
}
# Each row's method, split and options.
ROWS: dict[str, dict[str, Any]] = {
    "yea": {"method": "yea"},
    "party_logit": {"method": "party_logit"},
    "ridge": {"method": "ridge"},
    **{f"ridge, penalty {p}": {"method": "ridge", "penalty": p} for p in (0.05, 0.5, 5)},
    **{
        f"ridge as published, penalty {p}": {"method": "ridge", "penalty": p, **AS_PUBLISHED}
        for p in (1000, 10000)
    },
    "lasso": {"method": "lasso"},
    **{f"lasso, penalty {p}": {"method": "lasso", "penalty": p} for p in (0.2, 1, 5)},
    "lasso as published": {"method": "lasso", **AS_PUBLISHED},
    **{f"iptm, {2**k} topics": {"method": "iptm", "topics": 2**k} for k in range(2, 9)},
    "iptm as published": {"method": "iptm", **IPTM_AS_PUBLISHED},
    "LDA and a regression": {"method": "iptm", "supervised": False},
    **{
        f"undo: {name} {value}": {"method": "iptm", name: value}
        for name, value in [*IPTM_AS_PUBLISHED.items(), ("refit", "none")]
    },
    **{
        f"forward: {method}": {"method": method, "split": "forward"}
        for method in ("yea", "ridge", "lasso", "iptm")
    },
}
# The paper's accuracy and log loss, on its own data. Its lasso figure is for its best penalty.
PAPER = {
    "yea": "85%",
    "party_logit": "below yea",
    "ridge as published, penalty 1000": "89.7% / 0.302",
    "ridge as published, penalty 10000": "87.3% / 0.324",
    "lasso as published": "82.2% / 0.984",
    "iptm, 16 topics": "88.3% / 0.321",
    "iptm, 32 topics": "88.3% / 0.314",
    "iptm, 64 topics": "88.7% / 0.306",
    "iptm, 128 topics": "87.3% / 0.456",
    "iptm as published": "88.7% / 0.306",
    "forward: ridge": "88.1%",
    "forward: iptm": "about 87%",
}

SETUP = """
CREATE TABLE anchors AS
FROM (VALUES ('K000105', 4), ('W000215', 4), ('E000285', -4), ('Y000033', -4))
    AS kennedy_waxman_enzi_young (legislator_id, estimate);
CREATE TABLE study (label TEXT, congress TEXT, all_votes TEXT, clean_text TEXT, seconds DOUBLE);
CREATE MACRO cell(metrics) AS format('{:.1f}% / {:.3f}', 100 * metrics.accuracy, metrics.log_loss)
"""
RECORD = """
INSERT INTO study
SELECT
    $label, $congress, cell(vote_metrics(yea, p_yea)),
    cell(vote_metrics(yea, if(text_kind = 'full' AND text_match <> 'later', p_yea, NULL))), $seconds
FROM heldout_predictions LEFT JOIN text_origin USING (rollcall_id)
WHERE evaluation = 'latest'
"""
FINDINGS = {
    "In-sample accuracy by legislator (paper: mean 96%, and a tenth of them under 90%)": """
        SELECT
            round(avg(percent_correct), 1) AS mean,
            round(100 * avg((percent_correct < 90)::INTEGER), 1) AS percent_under_90
        FROM member_fit WHERE model = $model
    """,
    "The worst fitted, of those with over 100 votes (paper: Don Young 83%, Ron Paul 84%)": """
        SELECT name, party, n_votes, round(percent_correct, 1) AS percent_correct
        FROM member_fit WHERE model = $model AND n_votes > 100 ORDER BY 4, name LIMIT 5
    """,
    "The four topics with most support, and the four that divide most": """
        SELECT round(difficulty, 1) AS difficulty, round(discrimination, 1) AS discrimination,
            top_terms
        FROM topics WHERE model = $model AND share > 0.005
        QUALIFY rank() OVER (ORDER BY difficulty - abs(discrimination) DESC) <= 4
            OR rank() OVER (ORDER BY abs(discrimination) DESC) <= 4
        ORDER BY 1 DESC
    """,
    "The Affordable Care Act's topics": """
        SELECT round(avg(d.share), 2) AS share, round(discrimination, 1) AS slope, top_terms
        FROM document_topics AS d JOIN topics USING (model, topic)
        WHERE model = $model AND bill_id = 'hr3590-111' GROUP BY ALL ORDER BY 1 DESC LIMIT 3
    """,
    "In-sample accuracy by bill (paper: the Act 93.8%, the NASA authorisation 72%)": """
        SELECT bill_id, n_votes, round(percent_correct, 1) AS percent_correct
        FROM bill_fit WHERE model = $model AND bill_id IN ('hr3590-111', 's3729-111') ORDER BY 1
    """,
}


def compare(db: legisdb.Database, label: str, session: str | None) -> None:
    """Print one row of the comparison, evaluating it unless the file already has it."""
    key = {"label": label, "congress": session or "all"}
    stored = "FROM study WHERE label = $label AND congress = $congress"
    if not db.execute(stored, key).fetchall():
        options = ROWS[label] if "split" in ROWS[label] else ROWS[label] | {"folds": "folds"}
        started = time.perf_counter()
        db.evaluate("latest", session=session, replace=True, **options)
        db.execute(RECORD, key | {"seconds": time.perf_counter() - started})
    _, _, every, clean, seconds = db.execute(stored, key).fetchall()[0]
    print(f"{label:34} {every:15} {clean:15} {PAPER.get(label, ''):15} {seconds:4.0f}", flush=True)


def explore(db: legisdb.Database) -> None:
    """The paper's findings in the 111th Congress, under the defaults and as published."""
    common: dict[str, Any] = {"method": "iptm", "session": "111", "replace": True}
    db.fit_vote_model("defaults", positive=["D"], **common)
    db.fit_vote_model("as published", anchors="anchors", **common | IPTM_AS_PUBLISHED)
    for heading, query in FINDINGS.items():
        for model in ("defaults", "as published"):
            print(f"\n{heading}: {model}")
            print(db.sql(query, {"model": model}).df().to_string(index=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for rows' labels, or for 'findings'")
    parser.add_argument("--session", help="compare on one Congress, from 106 to 111")
    parser.add_argument("--database", default=":memory:")
    arguments = parser.parse_args()
    with legisdb.connect(arguments.database) as db:
        if not db.sql("FROM duckdb_tables() WHERE table_name = 'study'").fetchall():
            db.import_files([DATA / "tables"])
            for name in ("folds", "text_origin"):
                path = str(DATA / "protocol" / f"{name}.csv")
                db.execute(f"CREATE TABLE {name} AS FROM read_csv(?)", [path])
            db.execute(SETUP)
        print(f"{'Accuracy / log loss':34} {'All votes':15} {'Clean text':15} {'Paper':15} secs")
        for label in ROWS:
            if re.search(arguments.only, label):
                compare(db, label, arguments.session)
        if re.search(arguments.only, "findings"):
            explore(db)


if __name__ == "__main__":
    main()
