"""The British manifestos of 1997, scaled from those of 1992 on two dimensions.

Application 3 of Benoit's 2014 lecture on supervised text scaling. Word counts, reference scores
and published estimates: Laver, Benoit and Garry (2003).
"""

from pathlib import Path

import legisdb

DATA = Path(__file__).resolve().parents[2] / "shared/data/text_scaling/uk_manifestos_lbg"

with legisdb.connect() as db:
    db.execute("CREATE TABLE counts AS FROM read_parquet(?)", [str(DATA / "counts.parquet")])
    db.execute("""
        CREATE TABLE economic AS
        FROM (VALUES ('Lab1992', 5.35), ('LD1992', 8.21), ('Con1992', 17.21)) t (doc_id, score);
        CREATE TABLE second AS
        FROM (VALUES ('Lab1992', 10.21), ('LD1992', 5.26), ('Con1992', 15.61)) t (doc_id, score);
        CREATE TABLE published AS
        FROM (VALUES ('Lab1997', 9.17), ('LD1997', 5.00), ('Con1997', 17.18)) t (doc_id, published)
    """)

    print("LBG-rescaled scores, under each of the lecture's two sets of reference scores")
    db.sql("""
        SELECT doc_id, round(e.score, 2) AS economic, round(e.se, 2) AS se, published,
            round(s.score, 2) AS second, round(s.se, 2) AS second_se
        FROM text_scores('counts', 'economic', rescale := 'lbg') e
        JOIN text_scores('counts', 'second', rescale := 'lbg') s USING (doc_id)
        JOIN published USING (doc_id)
        ORDER BY economic
    """).show()

    print("Martin-Vanberg rescaling, with errors from the formula and from the bootstrap")
    db.sql("""
        SELECT doc_id, round(f.score, 2) AS economic, round(f.se, 2) AS se,
            round(b.se, 2) AS bootstrap_se
        FROM text_scores('counts', 'economic', rescale := 'mv') f
        JOIN text_scores('counts', 'economic', rescale := 'mv', bootstrap := 200) b USING (doc_id)
        WHERE f.ref_score IS NULL
        ORDER BY economic
    """).show()

    print("With three references their spacing matters, so the two sets of word scores differ")
    db.sql("""
        SELECT count(*) AS words, round(corr(e.score, s.score), 3) AS correlation
        FROM word_scores('counts', 'economic') e JOIN word_scores('counts', 'second') s USING (term)
    """).show()
