"""Forecast the vote on a draft, ask why, and try another sponsor. The legislature is simulated.

python examples/forecast_a_draft.py
"""

import duckdb

import legisdb
from legisdb.simulate import simulate

DRAFT = "A bill to repeal the business income tax and give tax relief for investment"

FLANKS = """
SELECT arg_min(legislator_id, estimate), arg_max(legislator_id, estimate)
FROM ideal_points JOIN service USING (legislator_id)
WHERE model = 'm' AND service.session = '2' AND chamber = 'house'
"""
IN_DOUBT = """
SELECT name, party, p_yea
FROM predict_text('m', $text, chamber := 'house', sponsor := $sponsor)
JOIN legislators USING (legislator_id)
ORDER BY abs(p_yea - 0.5)
LIMIT 5
"""


def show(heading: str, rows: duckdb.DuckDBPyRelation) -> None:
    print(f"\n{heading}\n{rows.df().round(2).to_string(index=False, na_rep='')}")


def main() -> None:
    with legisdb.connect() as db:
        db.import_tables(simulate())
        db.fit_vote_model("m", session="2")
        left, right = db.sql(FLANKS).fetchall()[0]
        tally = db.predict_text_tally("m", DRAFT, sponsor=right, question="On Passage")
        show("The expected tally, with its 90% interval", tally.select("* EXCLUDE (note)"))
        show("Members most in doubt", db.sql(IN_DOUBT, {"text": DRAFT, "sponsor": right}))
        reasons = db.explain_text("m", DRAFT, chamber="house", sponsor=right, top=3)
        show(
            "Yeas that each thing adds", reasons.select("kind, item, effect").filter("effect <> 0")
        )
        bills = db.similar_bills("m", DRAFT, chamber="house", top=3)
        show("Similar bills", bills.select("bill_id, title, yeas, nays, result"))
        both = db.compare_tallies("m", DRAFT, chamber="house", sponsor=right, other_sponsor=left)
        show(f"Sponsored by {right}, and by {left}", both.select("* EXCLUDE (note)"))


if __name__ == "__main__":
    main()
