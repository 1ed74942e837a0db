"""From votes to words: score a bill's text on the scale that the roll calls define.

In each House, the references are bills, scored by their roll calls' discrimination or by their
sponsors' ideal points. Each fold of bills is held out in turn, from the ideal points too. Its texts
are scored, and compared with the discriminations that a fit to all the votes gives them.
The data are a reconstruction of Gerrish and Blei's collection, not the authors' own.

    python examples/bills_from_votes.py [CONGRESS...]
"""

import sys
from pathlib import Path

import legisdb

DATA = Path(__file__).resolve().parents[2] / "shared/data/congress_106_111"

SPLIT = """
CREATE OR REPLACE TEMP TABLE held_out AS
SELECT doc_id, text FROM documents JOIN folds USING (bill_id) JOIN bills USING (bill_id)
WHERE fold = $fold AND session = $session
"""
TRAINING_VOTES = """
CREATE OR REPLACE TEMP TABLE training_votes AS
SELECT votes.* FROM votes JOIN rollcalls USING (rollcall_id) LEFT JOIN folds USING (bill_id)
WHERE session = $session AND chamber = 'house' AND fold IS DISTINCT FROM $fold
"""
TRAINING_TEXTS = """
CREATE OR REPLACE TEMP TABLE training_texts AS
SELECT doc_id, text FROM documents JOIN folds USING (bill_id) JOIN bills USING (bill_id)
WHERE fold <> $fold AND session = $session
"""
RECORD = """
INSERT INTO results
SELECT $session, $source, s.score, truth.score
FROM score_texts('words', 'held_out') s JOIN discrimination_refs('all_votes') truth USING (doc_id)
WHERE s.score IS NOT NULL
"""
REPORT = """
WITH ranked AS (
    SELECT *, rank() OVER (PARTITION BY source, session ORDER BY score) AS score_rank,
        rank() OVER (PARTITION BY source, session ORDER BY discrimination) AS true_rank
    FROM results
)
SELECT source, session, count(*) AS texts, round(corr(score, discrimination), 2) AS pearson,
    round(corr(score_rank, true_rank), 2) AS spearman
FROM ranked GROUP BY ALL ORDER BY ALL
"""

with legisdb.connect() as db:
    db.import_files([DATA / "tables"])
    db.execute("CREATE TABLE folds AS FROM read_csv(?)", [str(DATA / "protocol/folds.csv")])
    db.execute(
        "CREATE TABLE results (session TEXT, source TEXT, score DOUBLE, discrimination DOUBLE)"
    )
    for session in sys.argv[1:] or ["111"]:
        db.fit_ideal_points("all_votes", session=session, chamber="house", se=False, replace=True)
        for (fold,) in db.sql("SELECT DISTINCT fold FROM folds ORDER BY 1").fetchall():
            for statement in (SPLIT, TRAINING_VOTES, TRAINING_TEXTS):
                db.execute(statement, {"session": session, "fold": fold})
            db.fit_ideal_points("members", votes="training_votes", se=False, replace=True)
            for source in ("discrimination", "ideal_points"):
                db.sql(f"""
                    CALL fit_scaling(
                        'words', documents := 'training_texts', from_{source} := 'members',
                        replace := true
                    )
                """)
                db.execute(RECORD, {"session": session, "source": source}).fetchall()
    print("Held-out texts' scores against their discrimination, by source of references")
    db.sql(REPORT).show()
