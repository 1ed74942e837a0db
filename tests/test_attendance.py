"""`attendance` against its definition, counted one vote at a time."""

from collections import Counter
from datetime import date

from hypothesis import given
from hypothesis import strategies as st

DAYS = st.none() | st.dates(date(2020, 1, 1), date(2020, 1, 8))
MEMBERS = st.sampled_from("abcd")
SPELLS = st.tuples(MEMBERS, st.sampled_from("DR"), st.sampled_from(["NY", "DC"]), DAYS, DAYS)
ROLLS = st.tuples(DAYS, st.dictionaries(MEMBERS, st.sampled_from(["yea", "present", "absent"])))
SEATS = "SELECT legislator_id, start_date, end_date FROM seats WHERE NOT is_delegate"
PLACE = "'us', '1', 'house'"


@given(spells=st.lists(SPELLS, max_size=6), rolls=st.lists(ROLLS, min_size=1, max_size=6))
def test_a_member_sat_for_each_roll_in_their_spells_or_that_lists_them(reused, spells, rolls):
    reused.execute("DELETE FROM votes; DELETE FROM rollcalls; DELETE FROM service")
    for spell in spells:
        columns = "legislature, session, chamber, legislator_id, party, state, start_date, end_date"
        reused.execute(f"INSERT INTO service ({columns}) VALUES ({PLACE}, ?, ?, ?, ?, ?)", spell)
    for number, (day, roll) in enumerate(rolls):
        columns = "legislature, session, chamber, rollcall_id, date"
        reused.execute(f"INSERT INTO rollcalls ({columns}) VALUES ({PLACE}, ?, ?)", [number, day])
        for vote in roll.items():
            reused.execute("INSERT INTO votes VALUES (?, ?, ?)", [number, *vote])
    seats = reused.sql(SEATS).fetchall()
    seated, voted = Counter(), Counter()
    for day, roll in rolls:
        if cast := [member for member, position in roll.items() if position != "absent"]:
            voted.update(cast)
            in_office = {
                member
                for member, since, until in seats
                if day is None or (since or day) <= day <= (until or day)
            }
            seated.update(in_office | roll.keys())
    found = reused.sql("SELECT legislator_id, n_seated, n_voted FROM attendance").fetchall()
    assert sorted(found) == sorted((member, n, voted[member]) for member, n in seated.items())
