"""Join ideal points to a CSV file from elsewhere, on an outside id.

Voteview's file of members has their NOMINATE scores by bioguide id. Here it stands for any table
of yours, such as donations or district results. Data: Lewis and others, voteview.com.
"""

from pathlib import Path

import legisdb

DATA = Path(__file__).resolve().parents[2] / "shared/data/formats/voteview_csv"

with legisdb.connect() as db:
    db.import_files([str(path) for path in sorted(DATA.glob("S118_*.csv"))])
    db.fit_ideal_points("s118")

    joined = db.sql(
        """
        SELECT s.name, s.party, s.estimate, outside.nokken_poole_dim1 AS nominate
        FROM legislator_scores AS s
        JOIN read_csv(?) AS outside USING (bioguide_id)
        WHERE s.model = 's118'
        ORDER BY s.estimate
        """,
        [str(DATA / "S118_members.csv")],
    ).df()

print(joined.round(2).to_string(max_rows=10, index=False))
print(f"Correlation with NOMINATE: {joined.estimate.corr(joined.nominate):.3f}")
