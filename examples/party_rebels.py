"""Who broke with their party in the 111th Senate, and on what. Data: the Senate's roll calls."""

from pathlib import Path

import legisdb

DATA = Path(__file__).resolve().parents[2] / "shared/data/congress_106_111/tables"

with legisdb.connect() as db:
    db.import_files(
        [
            str(DATA / f"{name}.parquet")
            for name in ("legislators", "service", "bills", "documents", "rollcalls", "votes")
        ]
    )

    print("Least often with their party, on votes that set the parties against each other")
    db.sql("""
        SELECT name, u.party, n_votes, round(unity, 2) AS unity
        FROM party_unity AS u JOIN legislators USING (legislator_id)
        WHERE session = '111' AND chamber = 'senate' AND n_votes >= 100
        ORDER BY u.unity LIMIT 6
    """).show()

    # A moderate's breaks are expected. Here are those that position does not explain.
    db.fit_ideal_points("s111", session="111", chamber="senate")
    print("The most surprising votes on passage")
    db.sql("""
        SELECT v.name, v.party, v.position::VARCHAR AS vote, v.bill_id, left(v.title, 45) AS title
        FROM surprising_votes AS s JOIN bill_votes AS v USING (rollcall_id, legislator_id)
        WHERE s.model = 's111' AND v.is_passage
        ORDER BY s.p_actual LIMIT 6
    """).show()
