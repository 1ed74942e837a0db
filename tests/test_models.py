"""What every kind of model shares: declarations, versions, families, staleness and refit."""

import dataclasses
import json
import subprocess
import sys

import pandas as pd
import pytest
from commands import refusal, run

import legisdb
from legisdb import InputError, plots
from legisdb.api.verb import VERBS
from legisdb.models import ideal_points, registry
from legisdb.models.options import parameters_of
from legisdb.simulate import simulate_speeches

LOSE_VOTES = "DELETE FROM votes WHERE rollcall_id = 'senate5-2'"
ANCHORS = """
CREATE TABLE anchors AS
SELECT legislator_id, if(party = 'D', -1.0, 1.0) AS estimate
FROM (SELECT party, min(legislator_id) AS legislator_id FROM service
      WHERE chamber = 'senate' AND session = '2' GROUP BY party)
"""
SENATE = {"session": "2", "chamber": "senate"}


def field(result, name):
    return [value for (value,) in result.select(name).fetchall()]


def verdicts(db):
    return dict(db.check_models().select("name, stale").fetchall())


def names(db):
    return field(db.sql("FROM models ORDER BY name"), "name")


def points(db, model):
    query = "SELECT legislator_id, estimate FROM ideal_points WHERE model = ? ORDER BY ALL"
    return db.execute(query, [model]).fetchall()


def test_declarations_load_without_numpy():
    code = (
        "import sys; from legisdb.models.registry import KINDS; "
        "[kind.parameters for kind in KINDS.values()]; print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_every_declared_option_is_typed_and_every_declared_table_exists(db):
    tables = set(field(db.sql("FROM duckdb_tables()"), "table_name"))
    for kind in registry.KINDS.values():
        assert kind.parameters.keys() <= parameters_of(VERBS[kind.verb].function).keys()
        assert {t for method in kind.methods for t in (*kind.tables, *method.tables)} <= tables
    assert len(registry.METHODS) == sum(len(kind.methods) for kind in registry.KINDS.values())


def test_an_option_added_since_the_fit_has_its_default(simulated):
    fit = "CALL fit_vote_model('m', method := 'ridge', session := '2', per := 'chamber')"
    name = field(simulated.sql(fit), "name")[0]
    before = simulated.predict_text(name, "wage").fetchall()
    simulated.execute("""
        UPDATE models SET method_version = NULL,
            options = json_merge_patch(options, '{"weighting": null, "dims": null, "topics": 64}')
    """)
    simulated.execute("UPDATE models SET created_at = '2020-01-01'")
    assert simulated.predict_text(name, "wage").fetchall() == before
    assert set(field(simulated.sql(fit), "note")) == {"Up to date, so not fitted again."}
    simulated.refit("m")
    assert simulated.predict_text(name, "wage").fetchall() == before


def test_a_model_too_old_to_load_keeps_its_rows_until_it_is_refitted(simulated, monkeypatch):
    simulated.fit_ideal_points("m", **SENATE)
    before, kind = points(simulated, "m"), ideal_points.KIND
    later = dataclasses.replace(kind.methods[0], version=90, oldest_version=90)
    with monkeypatch.context() as release:
        release.setitem(registry.KINDS, kind.name, dataclasses.replace(kind, methods=(later,)))
        with pytest.raises(InputError, match=r"CALL refit\('m'\)"):
            simulated.place_members("m", "votes")
        assert points(simulated, "m") == before
        assert field(simulated.refit(), "name") == ["m"]
        assert len(simulated.place_members("m", "votes"))
    with pytest.raises(InputError, match="later release"):
        simulated.place_members("m", "votes")
    assert field(simulated.drop_model("m"), "dropped") == ["m"]


def test_refit_mends_the_stale_models_and_those_built_from_them(simulated):
    simulated.fit_ideal_points("z", per="chamber", session="2")
    house, senate = names(simulated)
    simulated.fit_scaling("a", from_discrimination=senate, session="2")
    simulated.execute(LOSE_VOTES)
    assert field(simulated.sql("CALL refit()"), "name") == ["a", senate]
    assert verdicts(simulated) == {"a": False, house: False, senate: False}
    simulated.fit_ideal_points("fresh", **SENATE)
    assert points(simulated, senate) == points(simulated, "fresh")
    assert field(simulated.refit("z"), "name") == [house, senate]
    assert simulated.refit().fetchall() == []
    simulated.drop_model("z")
    assert simulated.sql("SELECT name FROM models WHERE stale").fetchall() == [("a",)]


def test_a_refit_that_fails_leaves_the_model(simulated_path):
    with legisdb.connect(simulated_path) as db:
        db.fit_ideal_points("m", per="chamber", session="2")
        senate = names(db)[1]
        before = points(db, senate)
        db.execute("UPDATE votes SET position = 'yea' WHERE rollcall_id LIKE 'senate%'")
        assert [(n or "")[:7] for n in field(db.refit("m"), "note")] == ["", "Failed:"]
        assert points(db, senate) == before
    assert "failed" in refusal("refit", simulated_path)


def test_refit_says_which_input_is_out_of_reach(simulated):
    simulated.execute("CREATE TEMP TABLE few AS FROM votes WHERE rollcall_id LIKE 'senate%-2'")
    simulated.fit_ideal_points("frame", votes=simulated.sql("FROM few").df())
    simulated.fit_ideal_points("temp", votes="few")
    with pytest.raises(InputError, match=r"votes from few, .* Call fit_ideal_points"):
        simulated.refit("temp")
    notes = field(simulated.refit(), "note")
    assert notes[0].startswith("Not checked") and "votes from a data frame" in notes[0]


def test_a_scaling_model_is_refitted_from_the_references_that_it_kept(simulated):
    refs = simulated.sql(
        "SELECT doc_id, hash(doc_id) % 7 AS score FROM documents ORDER BY 1 LIMIT 4"
    ).df()
    simulated.fit_scaling("ws", refs=refs)
    scores = "SELECT doc_id, score FROM scaling_scores ORDER BY 1"
    before = simulated.sql(scores).fetchall()
    assert "own copy" in field(simulated.refit("ws"), "note")[0]
    assert simulated.sql(scores).fetchall() == before


def test_a_changed_table_makes_a_model_or_an_evaluation_stale(simulated):
    simulated.execute(ANCHORS)
    simulated.execute("CREATE TABLE folds AS SELECT bill_id, hash(bill_id) % 2 AS fold FROM bills")
    fit = "CALL fit_ideal_points('m', anchors := 'anchors', session := '2', chamber := 'senate', "
    (name,) = field(simulated.sql(fit + "per := 'chamber')"), "name")
    simulated.evaluate("e", method="yea", folds="folds")
    simulated.execute("CREATE OR REPLACE TABLE folds AS FROM folds ORDER BY bill_id DESC")
    assert verdicts(simulated) == {name: False, "e": False}
    simulated.execute(
        "UPDATE anchors SET estimate = 2 * estimate; UPDATE folds SET fold = 1 - fold"
    )
    assert verdicts(simulated) == {name: True, "e": True}
    before = [2 * estimate for _, estimate in points(simulated, name)]
    simulated.sql(fit + "per := 'chamber')")
    assert [estimate for _, estimate in points(simulated, name)] == pytest.approx(before)
    simulated.execute("DROP TABLE anchors")
    assert verdicts(simulated)[name] is None
    simulated.execute(LOSE_VOTES)
    assert verdicts(simulated)[name] is True


def test_an_import_marks_an_evaluation(simulated):
    simulated.evaluate("e", method="yea")
    vote = simulated.sql("FROM votes WHERE position = 'yea' LIMIT 1").df().assign(position="nay")
    simulated.import_tables({"votes": vote}, update=True)
    assert field(simulated.sql("FROM evaluations"), "stale") == [True, True]


def test_every_result_of_a_stale_model_says_so(simulated):
    db = simulated
    db.fit_vote_model("m", lookback=0, **SENATE)
    db.fit_vote_model("t", method="iptm", topics=3, **SENATE)
    db.fit_scaling("s", from_discrimination="m", session="2")
    db.evaluate("e", method="yea", **SENATE)
    speeches = simulate_speeches({f"a{n}": n / 6 - 1 for n in range(12)}, 10)
    db.import_tables({"documents": speeches})
    db.fit_text_ideal_points("x", topics=2)
    texts = pd.DataFrame({"doc_id": ["new"], "text": ["minimum wage"]})
    rollcalls = pd.DataFrame({"rollcall_id": ["senate5-2"]})
    calls = {
        "place_members": ("m", "votes"),
        "place_authors": ("x", speeches),
        "infer_topics": ("t", texts),
        **dict.fromkeys(["score_texts", "explain_scores"], ("s", texts)),
        **dict.fromkeys(["predict_votes", "predict_tally"], ("m", rollcalls)),
    }

    def warned():
        found = set()
        for name, verb in VERBS.items():
            if "model" in verb.parameters and name != "predict_bills":  # see test_bills.py
                other = {"other_text": "tax"} if "other_text" in verb.parameters else {}
                rows = getattr(db, name)(*calls.get(name, ("m", "minimum wage")), **other)
                found |= {(note or "").startswith("stale model") for note in field(rows, "note")}
        figures = [
            *(plots.ideal_points(db, "m"), plots.tally(db, "m", "tax"), plots.topics(db, "t")),
            *(plots.text_scores(db, "s"), plots.word_scores(db, "s"), plots.calibration(db, "e")),
        ]
        found |= {"Stale" in figure.get_suptitle() for figure in figures}
        for query in ("calibration('e')", "compare_evaluations('e', 'e')", "evaluations"):
            found |= set(field(db.sql(f"FROM {query}"), "stale"))
        return found | set(field(db.describe_file().filter("name IN ('m', 'e')"), "stale"))

    assert warned() == {False}
    db.execute(LOSE_VOTES)
    db.execute("UPDATE documents SET text = text || ' wage'")
    db.check_models()
    assert warned() == {True}


def test_a_family_is_replaced_and_dropped_whole(simulated):
    first = field(simulated.fit_ideal_points("f", per="chamber"), "name")
    for other in ({"per": ["session", "chamber"]}, {}):
        with pytest.raises(InputError, match="replace := true"):
            simulated.fit_ideal_points("f", **other)
    with pytest.raises(InputError, match="is a family"):
        simulated.place_members("f", "votes")
    assert names(simulated) == first
    second = simulated.fit_ideal_points("f", per=["session", "chamber"], replace=True)
    assert names(simulated) == field(second, "name") and len(second) == 4
    simulated.fit_ideal_points("f", replace=True, **SENATE)
    assert names(simulated) == ["f"]
    simulated.fit_ideal_points("f", per="chamber", replace=True)
    assert field(simulated.drop_model("f"), "dropped") == first
    assert simulated.sql("FROM ideal_points").fetchall() == names(simulated) == []


def test_groups_can_join_a_family(simulated):
    for session in "12":
        simulated.fit_ideal_points("f", per="chamber", session=session)
    assert len(names(simulated)) == 4


@pytest.fixture
def three_sessions(simulated_path):
    """Session 3 is the second half of what was session 2."""
    with legisdb.connect(simulated_path) as db:
        db.execute("""
            UPDATE rollcalls SET session = '3'
            WHERE date > (SELECT median(date) FROM rollcalls WHERE session = '2');
            INSERT INTO service SELECT * REPLACE ('3' AS session) FROM service WHERE session = '2'
        """)
    return simulated_path


def test_session_takes_a_list(three_sessions):
    with legisdb.connect(three_sessions) as db:
        rollcalls = "SELECT rollcall_id FROM rollcalls WHERE session < '3' AND chamber = 'senate'"
        db.execute(f"CREATE TABLE two AS FROM votes WHERE rollcall_id IN ({rollcalls})")
        db.sql("CALL fit_ideal_points('listed', session := [2, 1], chamber := 'senate')")
        db.fit_ideal_points("given", votes="two")
        assert points(db, "listed") == points(db, "given")
        per = db.fit_ideal_points("f", session=["1", "3"], chamber="senate", per="session")
        assert field(per, "name") == ["f/simulated/1/senate", "f/simulated/3/senate"]
        db.evaluate("e", method="yea", session=["1", "3"])
        held = db.sql(
            "SELECT DISTINCT session FROM heldout_rollcalls JOIN rollcalls USING (rollcall_id)"
        )
        assert sorted(field(held, "session")) == ["1", "3"]
        (note,) = field(db.fit_vote_model("m", session=["2", "3"], chamber="senate"), "note")
        assert "earlier session 1" in note
        db.fit_vote_model("early", method="yea", session=["1", "2"])
        db.execute("""
            DELETE FROM service WHERE session = '3';
            DELETE FROM votes
            WHERE rollcall_id IN (SELECT rollcall_id FROM rollcalls WHERE session = '3')
        """)
        assert db.predict_text("early", "tax").df().p_yea.notna().all()
        assert field(db.build_vocabulary("v", session=["1", "2"], preset="all"), "n_documents") == [
            180
        ]
        seats = db.sql("SELECT DISTINCT session FROM seats_in(NULL, ['1', '3'], NULL)")
        assert field(seats, "session") == ["1"]
        assert [name for name, stale in verdicts(db).items() if stale] == [
            "f/simulated/3/senate",
            "m",
            "e",
        ]
        with pytest.raises(InputError, match="no session '9'"):
            db.fit_ideal_points("wrong", session=["1", "9"])


def test_the_shell_and_plots_take_a_list_of_sessions(three_sessions, tmp_path):
    flags = "--chamber", "senate", "--dynamic", "--dims", "2", "--session", "1,2", "--session", "3"
    run("fit", three_sessions, "ideal_points", "--name", "m", *flags)
    run("plot", three_sessions, "map", "--session", "1,3", "-o", tmp_path / "map.svg")
    with legisdb.connect(three_sessions) as db:
        (options,) = field(db.sql("FROM models"), "options")
        assert json.loads(options)["session"] == ["1,2", "3"]
        figures = [plots.ideal_points(db, session=s) for s in ("1", "3", ["1", "3"])]
        drawn = [sum(len(axes.get_yticks()) for axes in figure.axes) for figure in figures]
        assert drawn == [20, 20, 40]
