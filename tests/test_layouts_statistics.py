"""Files of R and Stata. Those of R were written by data/r/make.R."""

from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from databases import rows

from legisdb import InputError

R = Path(__file__).parent / "data" / "r"
VOTES = "SELECT rollcall_id, legislator_id, position FROM votes ORDER BY ALL"


def test_a_rollcall_of_pscl_brings_its_codes_members_and_dates(db):
    db.import_files(R / "rollcall.rds")
    assert rows(db, VOTES) == [
        ("a", "Bo", "nay"),
        ("a", "Cy", "absent"),
        ("a", "Åsa", "yea"),
        ("b", "Bo", "yea"),
        ("b", "Cy", "nay"),
    ]
    parties = dict(rows(db, "SELECT name, party FROM legislators"))
    assert parties == {"Åsa": "S", "Bo": "NA", "Cy": None}
    assert rows(db, "SELECT max(date) FROM rollcalls") == [(date(2020, 1, 2),)]


def test_a_data_frame_beside_a_function_keeps_its_own_time_zone(db):
    db.import_files(R / "frames.RData")
    assert rows(db, VOTES) == [("1", "a", "yea"), ("1", "b", "nay")]
    assert rows(db, "SELECT date FROM rollcalls") == [(date(2020, 1, 1),)]


def test_a_matrix_of_words(db):
    db.import_files(R / "words.rds")
    assert rows(db, VOTES) == [("v1", "Ann", "yea"), ("v1", "Bo", "nay"), ("v2", "Bo", "yea")]


@pytest.mark.parametrize("name", ["rollcall.rds", "frames.RData"])
def test_a_file_cut_short_is_refused(db, tmp_path, name):
    (tmp_path / name).write_bytes((R / name).read_bytes()[:-40])
    with pytest.raises(InputError, match=f"{name}: cannot be read"):
        db.import_files(tmp_path / name)


def stata_file(path, version):
    """Four votes: 1 labelled Yea, 6 with an unknown label, .a labelled Abstain, and a bare .b."""
    frame = pd.DataFrame(
        {
            "rollcall_id": np.float32(1.1),
            "legislator_id": np.int32([1, 2, 3, 4]),
            "position": np.int32([1, 6, 1_234_567, 1_234_568]),
            "party": np.int16([100, 200, 200, 100]),
            "date": pd.Timestamp("2020-03-04"),
        }
    )
    labels = {
        "position": {1: "Yea", 6: "Thumbs down", 1_234_567: "Abstain"},
        "party": {100: "Dem", 200: "Rep"},
    }
    options = {"convert_dates": {"date": "td"}, "value_labels": labels, "byteorder": "<"}
    frame.to_stata(path, write_index=False, version=version, **options)
    data = path.read_bytes()  # pandas cannot write .a and .b, which are these numbers
    for stand_in, missing in [(1_234_567, 2_147_483_622), (1_234_568, 2_147_483_623)]:
        data = data.replace(stand_in.to_bytes(4, "little"), missing.to_bytes(4, "little"))
    path.write_bytes(data)
    return path


@pytest.mark.parametrize(("version", "nay"), [(114, "6"), (118, "Thumbs down")])
def test_stata_labels_missing_values_and_dates(db, tmp_path, version, nay):
    db.import_files(stata_file(tmp_path / "a.dta", version), coding={"nay": nay, "absent": ".b"})
    assert [vote[2] for vote in rows(db, VOTES)] == ["yea", "nay", "present", "absent"]
    assert rows(db, "SELECT rollcall_id, date FROM rollcalls") == [("1.1", date(2020, 3, 4))]
    assert rows(db, "SELECT party FROM legislators WHERE legislator_id = '2'") == [("Rep",)]
