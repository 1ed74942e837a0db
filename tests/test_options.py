"""A verb's options are checked before it runs, in SQL and in Python."""

import pytest

from legisdb import InputError


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (
            "CALL fit_vote_model('m', method := 'yea', topics := 5, leave_out := ['nonsense'])",
            ["yea does not take topics, which is for iptm", "not take leave_out", "'nonsense'"],
        ),
        ("CALL fit_vote_model('m', leave_out := ['nonsense'])", ["leave_out must be one of text"]),
        ("CALL evaluate('e', method := 'ridge', topics := 64)", ["ridge does not take topics"]),
        ("CALL evaluate('e', penalty := 1)", ["forecast does not take penalty"]),
        ("FROM scale_texts(method := 'wordfish', pool := true)", ["wordfish does not take pool"]),
        ("CALL fit_ideal_points('m', session := []::VARCHAR[])", ["session must be"]),
    ],
)
def test_a_wrong_option_is_refused_by_name(db, call, words):
    with pytest.raises(InputError) as raised:
        db.sql(call)
    assert [word for word in words if word not in str(raised.value)] == []


def test_an_option_of_one_value_refuses_a_list_of_several(simulated):
    with pytest.raises(InputError, match="chamber must be one value"):
        simulated.fit_vote_model("m", method="yea", chamber=["house", "senate"])
    with pytest.raises(InputError, match="from 0 up to 2147483647, not '-1'"):
        simulated.fit_vote_model("m", method="yea", seed=-1)


def test_an_argument_given_twice_is_refused(db):
    with pytest.raises(InputError, match="query twice"):
        db.search_texts("tax", query="wage")


def test_all_bad_options_are_reported_together(simulated):
    with pytest.raises(InputError) as raised:
        simulated.fit_ideal_points("m", dims=1.5, min_minority=2, sesion="1")
    assert str(raised.value).splitlines() == [
        "fit_ideal_points has no option 'sesion'. Did you mean 'session'?",
        "min_minority must be a number from 0 up to 0.5, not '2'.",
        "dims must be a whole number from 1 up to 20, not '1.5'.",
    ]
    with pytest.raises(InputError, match="no option 'sesion'"):
        simulated.sql("CALL fit_ideal_points('m', sesion := '1')")
