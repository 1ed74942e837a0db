"""Cohesion, unity and agreement, on records small enough to count by eye."""

from databases import column, rows
from records import chamber


def test_cohesion_unity_and_agreement(db):
    records = {"Ann": "yyyny", "Bob": "yynny", "Cy": "ynnya", "Di": "nnnyy", "Ed": "nnyyy"}
    db.import_tables(chamber(records, "DDDRR"))
    rice = "SELECT round(rice, 2) FROM rice_cohesion WHERE party = 'D' ORDER BY rollcall_id"
    assert column(db, rice) == [1, 0.33, 0.33, 0.33, 1]
    # The parties' majorities are opposed on r1, r2 and r4.
    unity = "SELECT n_votes, round(unity, 2) FROM party_unity ORDER BY legislator_id"
    assert rows(db, unity) == [(3, 1), (3, 1), (3, 0.33), (3, 1), (3, 1)]
    pairs = "SELECT other_id, n_votes, agreement FROM pairwise_agreement"
    found = rows(db, f"{pairs} WHERE legislator_id = 'Ann' ORDER BY ALL")
    assert found == [("Bob", 5, 0.8), ("Cy", 4, 0.25), ("Di", 5, 0.2), ("Ed", 5, 0.4)]


def test_party_measures_take_the_floor_unless_asked(db):
    tables = chamber(
        {"a": "yyy", "b": "yyn", "c": "yyy", "d": "nnn"},
        "DDDR",
        venue=["floor", "floor", "committee"],
    )
    db.import_tables(tables)
    of_b = "SELECT n_votes, round(unity, 2), n_left_out FROM {} WHERE legislator_id = 'b'"
    assert rows(db, of_b.format("party_unity")) == [(2, 1, 1)]
    assert rows(db, of_b.format("party_unity('all')")) == [(3, 0.67, 0)]
    assert rows(db, "SELECT DISTINCT rollcall_id FROM rice_cohesion(venue := 'committee')") == [
        ("r3",)
    ]
    assert rows(db, "SELECT DISTINCT n_votes, n_left_out FROM pairwise_agreement") == [(2, 1)]
