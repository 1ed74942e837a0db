"""Read a legisdb file with DuckDB 1.4 or later, and no legisdb.

Run `legisdb demo` first, or name a file: `python plain_duckdb.py FILE`.
"""

import sys

import duckdb

with duckdb.connect(sys.argv[1] if sys.argv[1:] else "demo.duckdb", read_only=True) as db:
    print(f"DuckDB {duckdb.__version__}")
    db.sql("""
        SELECT model, party, count(*) AS members, round(median(estimate), 2) AS median
        FROM legislator_scores WHERE dim = 1 GROUP BY ALL ORDER BY ALL
    """).show()

    print("Stored macros, which need no legisdb either")
    db.sql("SELECT name, example FROM legisdb_functions WHERE kind = 'macro'").show()

    db.execute("""
        CREATE TEMP TABLE counts AS
        SELECT doc_id, unnest(string_split(text, ' ')) AS term, 1 AS count
        FROM (VALUES ('left', 'wage wage wage tax'), ('right', 'tax border border border'),
            ('new', 'wage tax border border')) AS texts (doc_id, text);
        CREATE TEMP TABLE refs AS FROM (VALUES ('left', -1), ('right', 1)) AS t (doc_id, score);
    """)
    db.sql("SELECT doc_id, score, se FROM text_scores('counts', 'refs')").show()
