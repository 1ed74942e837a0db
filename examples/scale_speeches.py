"""Scale the Dáil's 2010 budget speeches with and without references, and draw them.

Writes speeches.png and words.png. Speeches: Lowe and Benoit (2013).
"""

from pathlib import Path

import pandas as pd

import legisdb
from legisdb import plots

DATA = Path(__file__).resolve().parents[2] / "shared/data/text_scaling/irish_budget_2010"

speeches = pd.read_parquet(DATA / "texts.parquet").merge(pd.read_csv(DATA / "docs.csv"))
speeches["legislator_id"] = speeches["doc_id"]

with legisdb.connect() as db:
    db.import_tables(
        {
            "legislators": speeches[["legislator_id", "name", "party"]],
            "documents": speeches[["doc_id", "legislator_id", "text"]],
        }
    )
    # The Taoiseach speaks for the government, and the leader of Fine Gael for the opposition.
    db.execute("""
        CREATE TABLE leaders AS
        SELECT legislator_id AS doc_id, if(name = 'Cowen', 1, -1) AS score
        FROM legislators WHERE name IN ('Cowen', 'Kenny')
    """)
    db.fit_scaling("wordscores", refs="leaders")
    db.fit_scaling("wordfish", method="wordfish", refs="leaders")

    db.sql("""
        PIVOT (SELECT name, party, model, round(score, 2) AS score FROM document_scores)
        ON model USING first(score) ORDER BY wordfish
    """).show()
    plots.text_scores(db, "wordfish").save("speeches.png")
    plots.word_scores(db, "wordfish").save("words.png")
