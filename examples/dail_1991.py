"""The Dáil's confidence debate of 1991, scaled from its party leaders' speeches.

Application 1 of Benoit's 2014 lecture on text scaling. Speeches: Laver and Benoit (2002).
"""

from pathlib import Path

import legisdb

DATA = Path(__file__).resolve().parents[2] / "shared/data/text_scaling/dail_1991"

with legisdb.connect() as db:
    db.execute("CREATE TABLE speakers AS FROM read_csv(?)", [str(DATA / "docs.csv")])
    db.execute("CREATE TABLE speeches AS FROM read_parquet(?)", [str(DATA / "texts.parquet")])
    # Haughey, for the government, is +1; Bruton and Spring, for the opposition, are each -1.
    db.execute("CREATE TABLE leaders AS SELECT doc_id, ref_score AS score FROM speakers")

    db.fit_scaling("three", documents="speeches", refs="leaders")
    db.fit_scaling("two", documents="speeches", refs="leaders", pool=True, smooth=1)

    db.execute("""
        CREATE VIEW virgin AS
        PIVOT (SELECT model, doc_id, score FROM scaling_scores WHERE ref_score IS NULL)
        ON model IN ('three', 'two') USING first(score)
    """)
    print("Mean raw score: three reference classes unsmoothed, and two with Laplace smoothing")
    db.sql("""
        SELECT side, party, count(*) AS speeches,
            round(avg(three), 3) AS three_classes, round(avg(two), 3) AS two_classes
        FROM virgin JOIN speakers USING (doc_id)
        GROUP BY ALL ORDER BY three_classes
    """).show()

    print("Agreement, and the share of government-opposition pairs that each puts in order")
    db.sql("""
        WITH sides AS (FROM virgin JOIN speakers USING (doc_id))
        SELECT (SELECT round(corr(three, two), 3) FROM virgin) AS correlation,
            round(avg((g.three > o.three)::INTEGER), 3) AS three_classes,
            round(avg((g.two > o.two)::INTEGER), 3) AS two_classes
        FROM sides g, sides o WHERE g.side = 'Govt' AND o.side = 'Opp'
    """).show()

    print("The words that drive the Finance Minister's score")
    db.sql("FROM explain_scores('two', 'speeches') WHERE doc_id = 'Reynolds_FF_Min'").show()
