"""What a vocabulary makes of a few texts."""

import pandas as pd


def counts(db, texts, **options):
    """Each text's terms and counts."""
    documents = pd.DataFrame({"doc_id": range(len(texts)), "text": pd.array(texts, "string")})
    db.build_vocabulary("v", documents=documents, replace=True, **{"preset": "all"} | options)
    found = [{} for _ in texts]
    for doc_id, term, count in db.sql("SELECT doc_id, term, count FROM ngram_counts").fetchall():
        found[int(doc_id)][term] = count
    return found
