"""Which side does an amicus brief take? The litigants' four briefs classify the other 98.

Applications 2 and 4 of Benoit's 2014 lecture on supervised text scaling, whose figures are printed
beside ours. Briefs and their classes: Evans, McIntosh, Lin and Cates (2007).
"""

from pathlib import Path

import pandas as pd

import legisdb

DATA = Path(__file__).resolve().parents[2] / "shared/data/text_scaling/amicus"

# Smoothing, stop words, collocations, binary; then the lecture's accuracy and F1 for Wordscores and
# for Naive Bayes, where it gives them. Its "top 200 stop words" are read both ways: as a standard
# list, and as the briefs' commonest words.
LECTURE = [
    (0, "kept", False, False, "0.897 / 0.836", ""),
    (0, "kept", False, True, "0.459 / 0.647", ""),
    (1, "kept", False, False, "0.897 / 0.836", "0.897 / 0.83"),
    (1, "kept", False, True, "", "0.489 / 0.63"),
]
for reading in ("list", "top 200"):
    LECTURE += [
        (1, reading, False, False, "0.897 / 0.843", "0.918 / 0.86"),
        (1, reading, False, True, "", "0.500 / 0.62"),
        (1, reading, True, False, "0.887 / 0.810", "0.897 / 0.83"),
        (1, reading, True, True, "", "0.785 / 0.7"),
    ]
# Smoothing is over the words of all the briefs, as in quanteda.
ARGUMENTS = "'ngram_counts', 'litigants', smooth := $smooth, whole_vocabulary := true"
BY_SIGN = "SELECT doc_id, CASE WHEN score > 0 THEN 'P' ELSE 'R' END AS predicted"


def graded(db: legisdb.Database, predictions: str, **parameters: object) -> str:
    """Accuracy and F1 on the amicus briefs."""
    query = f"""
        WITH predictions AS ({predictions})
        SELECT accuracy, f1 FROM classification_report('predictions', 'amici') WHERE class IS NULL
    """
    ((accuracy, f1),) = db.execute(query, parameters).fetchall()
    return f"{accuracy:.3f} / {f1:.3f}"


with legisdb.connect() as db:
    db.execute("CREATE TABLE briefs AS FROM read_parquet(?)", [str(DATA / "texts.parquet")])
    db.execute("CREATE TABLE sides AS FROM read_csv(?)", [str(DATA / "docs.csv")])
    db.execute("""
        CREATE VIEW litigants AS SELECT doc_id, ref_score AS score, train_class AS class FROM sides;
        CREATE VIEW amici AS SELECT doc_id, test_class AS class FROM sides
    """)

    print("Wordscores against Bayesscore, and how few posteriors lie between 0.01 and 0.99")
    db.sql("CALL build_vocabulary('v', documents := 'briefs', preset := 'all')")
    db.sql("""
        SELECT round(corr(w.score, b.score), 4) AS correlation,
            count_if(sign(w.score) = sign(b.score)) AS same_side,
            count_if(n.posterior BETWEEN 0.01 AND 0.99) AS posterior_in_doubt, count(*) AS briefs
        FROM text_scores('ngram_counts', 'litigants', smooth := 1, pool := true) w
        JOIN text_scores('ngram_counts', 'litigants', smooth := 1, scale := 'logit') b
            USING (doc_id)
        JOIN naive_bayes('ngram_counts', 'litigants') n USING (doc_id)
        WHERE w.ref_score IS NULL AND n.class = 'P'
    """).show()

    listed = list(pd.read_csv(DATA / "stopwords.csv").iloc[:, 0])
    rows = []
    for smooth, stop_words, phrases, binary, their_wordscores, their_bayes in LECTURE:
        db.build_vocabulary(
            "v",
            documents="briefs",
            preset="all",
            stop_words=listed if stop_words == "list" else [],
            top_stop_words=200 if stop_words == "top 200" else 0,
            bigrams=200 if phrases else 0,
            trigrams=50 if phrases else 0,
            collocation="mi",
            binary=binary,
            replace=True,
        )
        row = {
            "smooth": smooth,
            "stop words": stop_words,
            "collocations": phrases,
            "binary": binary,
            "Wordscores": graded(db, f"{BY_SIGN} FROM text_scores({ARGUMENTS})", smooth=smooth),
            "lecture": their_wordscores,
        }
        if smooth:
            logit = f"{BY_SIGN} FROM text_scores({ARGUMENTS}, scale := 'logit')"
            bayes = f"FROM naive_bayes({ARGUMENTS}, distribution := $distribution)"
            distribution = "bernoulli" if binary else "multinomial"
            row["Bayesscore"] = graded(db, logit, smooth=smooth)
            row["Naive Bayes"] = graded(db, bayes, smooth=smooth, distribution=distribution)
            row["lecture's"] = their_bayes
        rows.append(row)
    print("Feature selection: accuracy / F1")
    print(pd.DataFrame(rows).fillna("").to_string(index=False))

    print("Some of the top bigrams by mutual information")
    db.sql("SELECT term, n_tokens FROM vocabulary WHERE n = 2 ORDER BY 2 DESC, 1 LIMIT 10").show()
