"""Forecasts of how far bills get, against a simulation's known chances."""

import shutil

import numpy as np
import pandas as pd
import pytest
from commands import refusal, run, run_table
from databases import blank
from dockets import legislature
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

import legisdb
from legisdb import FitError, InputError

P = ["p_reported", "p_passed", "p_enacted"]
DAY = "2017-05-01"
CUT = """
    DELETE FROM actions WHERE date > '{0}';
    DELETE FROM bills WHERE introduced > '{0}';
"""
TABLES, TRUTH = legislature()


@pytest.fixture(scope="module")
def fitted_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("bills") / "bills.duckdb"
    with legisdb.connect(path) as db:
        db.import_tables(TABLES)
        db.fit_bill_model("m", session="2015")
    return path


@pytest.fixture
def path(fitted_file, tmp_path):
    return shutil.copy(fitted_file, tmp_path)


@pytest.fixture
def fitted(path):
    with legisdb.connect(path) as db:
        yield db


def forecasts(db, model="m", **options):
    return db.predict_bills(model, **options).df().set_index("bill_id")


def add_bill(db, bill, steps, kind="hb", title="On post office"):
    """A bill of the majority in 2017, with its steps as {stage: date}."""
    place = {"legislature": "xx", "session": "2017", "bill_type": kind, "title": title}
    actions = {"bill_id": bill, "stage": list(steps), "date": list(steps.values())}
    sponsor = {"bill_id": [bill], "legislator_id": "m0", "role": "sponsor"}
    tables = {"bills": {"bill_id": [bill]} | place, "sponsors": sponsor}
    tables |= {"actions": actions | {"chamber": "house"}} if steps else {}
    db.import_tables({name: pd.DataFrame(columns) for name, columns in tables.items()})


def test_it_recovers_the_true_chances_from_one_earlier_session(fitted):
    found = forecasts(fitted, as_of="introduced")
    truth = TRUTH.loc[found.index]
    assert len(found) == 1500
    for column in P:
        assert np.corrcoef(found[column], truth[column])[0, 1] > 0.95
        assert found[column].mean() == pytest.approx(truth[column].mean(), abs=0.03)
        assert (found[column] - truth[column]).abs().mean() < 0.05


@settings(max_examples=8)
@given(st.dates(pd.Timestamp("2017-01-10").date(), pd.Timestamp("2018-03-01").date()))
def test_chances_agree_with_each_other_and_with_the_past(fitted_file, day):
    with legisdb.connect(fitted_file, read_only=True) as db:
        found = forecasts(db, as_of=day).dropna(subset=P)
    assert (np.diff(found[P].assign(floor=0), axis=1) <= 0).all()
    past = TABLES["actions"][TABLES["actions"].date.dt.date <= day]
    for column, stage in zip(P, ["reported", "passed_origin", "enacted"], strict=True):
        reached = found.index.isin(past.bill_id[past.stage == stage])
        assert list(found[column] >= 1) == list(reached)


def test_time_running_out_lowers_the_chance(fitted):
    add_bill(fitted, "idle", {"introduced": "2017-01-20"})
    days = ["2017-01-20", "2017-04-01", "2017-07-01", "2017-10-01", "2018-06-01"]
    found = pd.concat(forecasts(fitted, bills=["idle"], as_of=day) for day in days)
    assert (np.diff(found[P], axis=0) < 0).all()
    assert found[P].iloc[-1].tolist() == [0, 0, 0]
    assert found.note.iloc[-1] == "its session is over"
    sooner = forecasts(fitted, bills=["idle"], as_of=days[1], ends="2017-04-20")
    assert sooner.p_passed.iloc[0] < found.p_passed.iloc[1] / 2


def test_a_pending_bill_is_not_a_failure(fitted):
    fitted.execute(CUT.format(DAY))
    note = fitted.fit_bill_model("both").df().note[0]
    assert "2017 (not over)" in note
    found = forecasts(fitted, "both")
    actions = TABLES["actions"]
    passed = found.index.isin(actions.bill_id[actions.stage == "passed_origin"])
    assert (found.p_passed == 1).mean() < 0.5 * passed.mean()
    assert found.p_passed.mean() == pytest.approx(passed.mean(), abs=0.05)
    assert found.note[found.p_enacted < 1].isna().all()
    later = forecasts(fitted, "both", as_of="2030-01-01")
    assert later.note[later.p_enacted < 1].str.contains(f"the record ends on {DAY}").all()


def test_nothing_after_the_day_counts(fitted):
    fitted.fit_bill_model("then", until=DAY)
    whole = {model: forecasts(fitted, model, as_of=DAY).dropna(subset=P) for model in ("m", "then")}
    first_days = forecasts(fitted, as_of="introduced")
    fitted.execute(CUT.format(DAY))
    fitted.fit_bill_model("then", replace=True)
    for model, before in whole.items():
        pd.testing.assert_frame_equal(forecasts(fitted, model)[P], before[P], atol=1e-9)
    after = forecasts(fitted, as_of="introduced")
    pd.testing.assert_frame_equal(after[P], first_days.loc[after.index, P], atol=1e-9)


def test_what_comes_with_success_is_not_read(db):
    tables, truth = legislature(n=400, texts=True)
    db.import_tables(tables)
    db.fit_bill_model("m", session="2015")
    before = forecasts(db, as_of="introduced")
    assert np.corrcoef(before.p_passed, truth.p_passed[before.index])[0, 1] > 0.85
    db.execute("""
        CREATE TEMP TABLE won AS SELECT bill_id, date FROM actions WHERE stage = 'passed_origin';
        INSERT INTO sponsors SELECT bill_id, 'late', 'cosponsor', date, NULL FROM won;
        INSERT INTO sponsors SELECT bill_id, 'undated', 'cosponsor', NULL, NULL FROM won;
        INSERT INTO documents (doc_id, bill_id, text, date)
        SELECT 'a' || bill_id, bill_id, 'won', date FROM won;
        INSERT INTO bill_committees SELECT bill_id, 'Senate Rules' FROM won;
        UPDATE bills SET title = 'An Act ' || title, subject = 'won'
        WHERE bill_id IN (SELECT bill_id FROM won);
        UPDATE bills SET title = 'A bill ' || title WHERE subject IS NULL;
    """)
    db.fit_bill_model("m", session="2015", replace=True)
    pd.testing.assert_frame_equal(forecasts(db, as_of="introduced"), before)


def test_a_committee_counts_only_if_the_bill_went_there_first(fitted):
    add_bill(fitted, "new", {"introduced": "2017-02-01"})
    fitted.execute("""
        INSERT INTO actions VALUES ('new', '2017-02-01', 'house', 'referred', 'Referred to Health');
        INSERT INTO bill_committees VALUES ('new', 'House Health');
        INSERT INTO bill_committees SELECT bill_id, 'Farms' FROM bills WHERE title LIKE '%tax';
    """)
    fitted.refit("m")
    before = forecasts(fitted, bills=["new"], as_of="introduced")
    fitted.execute("INSERT INTO bill_committees VALUES ('new', 'Farms')")
    assert forecasts(fitted, bills=["new"], as_of="introduced").equals(before)
    fitted.execute("UPDATE actions SET description = 'Referred to Farms' WHERE bill_id = 'new'")
    assert not forecasts(fitted, bills=["new"], as_of="introduced").equals(before)


def test_bills_without_wording_teach_nothing_and_are_scored_by_title(db):
    db.import_tables(legislature(n=400, texts=True)[0])
    db.execute("DELETE FROM documents WHERE bill_id LIKE 'b7-%'")
    db.fit_bill_model("m", session="2015")
    assert db.sql("SELECT id, reason FROM dropped").fetchall() == [
        ("b7-2015", "it has no wording as introduced")
    ]
    found = forecasts(db, as_of="introduced").loc["b7-2017"]
    assert 0 < found.p_passed < 1
    assert "scored by its title" in found.note


def test_what_cannot_be_scored_is_null_with_the_reason(fitted):
    add_bill(fitted, "blank", {})
    add_bill(fitted, "odd", {"introduced": "2017-02-01"}, kind="petition")
    add_bill(fitted, "late", {"introduced": "2017-09-01"})
    add_bill(fitted, "slip", {"introduced": "1917-02-01"})
    fitted.execute("INSERT INTO bills (bill_id, legislature) VALUES ('away', 'yy')")
    found = forecasts(fitted, bills=["blank", "odd", "late", "slip", "away", "typo"], as_of=DAY)
    assert found[P].isna().all(axis=None)
    assert found.note.tolist() == [
        "it has no history: import its actions",
        "the model saw no measure of its kind (house petition)",
        "it had not been introduced by that day",
        "it has no date of introduction",
        "it is of another legislature than the model's",
        "there is no such bill in the table bills",
    ]


def test_a_step_that_the_source_omits_is_null(fitted):
    fitted.execute("DELETE FROM actions WHERE stage = 'enacted'")
    assert "Under 10 reached enacted" in fitted.refit("m").df().note[0]
    found = forecasts(fitted, as_of="introduced")
    assert found.p_passed.notna().all()
    assert found.p_enacted.isna().all()
    assert found.note.str.contains("too few bills reached enacted").all()


def test_defeats_vetoes_and_resolutions(fitted):
    fitted.execute("UPDATE bills SET bill_type = 'hr' WHERE title = 'On road repair'")
    fitted.refit("m")
    first = {"introduced": "2017-02-01"}
    add_bill(fitted, "lost", first | {"failed": "2017-03-01"})
    add_bill(fitted, "retried", first | {"failed": "2017-03-01", "passed_origin": "2017-03-01"})
    add_bill(fitted, "vetoed", first | {"vetoed": "2017-03-01"})
    add_bill(fitted, "resolved", first, kind="hr")
    found = forecasts(fitted, bills=["lost", "vetoed", "retried", "resolved"], as_of=DAY)
    assert found[P][:2].to_numpy().tolist() == [[1, 0, 0], [1, 1, 0]]
    assert found.note[:2].tolist() == ["defeated on the floor", "vetoed"]
    assert found.p_passed["retried"] == 1 > found.p_enacted["retried"] > 0.1
    assert found.p_passed["resolved"] > found.p_enacted["resolved"] == 0
    # Where vetoes have been overridden, a new one may be.
    fitted.execute("""
        INSERT INTO actions (bill_id, date, stage)
        SELECT bill_id, date, 'vetoed' FROM actions
        WHERE stage = 'passed_second' AND bill_id LIKE '%0-2015'
    """)
    fitted.refit("m")
    assert forecasts(fitted, bills=["vetoed"], as_of="2017-03-01").p_enacted.iloc[0] > 0.5


def test_the_reasons_are_the_true_ones(fitted):
    found = forecasts(fitted, as_of="introduced").join(TABLES["bills"].set_index("bill_id"))
    found = found.join(TABLES["sponsors"].set_index("bill_id"))[:500]
    factor = r" \([^)]*{}[^)]*\) x([\d.]+)"

    def factors(rows, group, detail):
        return rows.reasons.str.extract(group + factor.format(detail))[0].astype(float)

    assert (factors(found[found.title == "On post office"], "wording", "(?:post|office)") > 1).all()
    assert (factors(found[found.title == "On income tax"], "wording", "(?:income|tax)") < 1).all()
    assert (factors(found[found.legislator_id == "m19"], "sponsor", "minority") < 1).all()


def test_hindsight_is_marked(fitted):
    found = forecasts(fitted, session="2015", as_of="introduced")
    assert found.note.str.startswith("hindsight").tolist() == [True] * 1500


def test_the_answer_depends_on_neither_order_threads_nor_company(fitted):
    expected = forecasts(fitted, as_of=DAY)
    with blank(threads=1) as db:
        db.import_tables(
            {name: rows.sample(frac=1, random_state=1) for name, rows in TABLES.items()}
        )
        db.fit_bill_model("m", session="2015")
        pd.testing.assert_frame_equal(forecasts(db, as_of=DAY), expected, check_exact=True)
    fitted.execute("CREATE TEMP TABLE mine AS SELECT 'b300-2017' AS bill_id")
    for bills in ("'mine'", "['b300-2017']"):
        alone = fitted.sql(f"FROM predict_bills('m', bills := {bills}, as_of := DATE '{DAY}')")
        assert alone.fetchall()[0][1:4] == pytest.approx(tuple(expected.loc["b300-2017", P]))


def test_evaluate_agrees_with_scikit_learn_and_beats_the_base_rate(fitted):
    scores = fitted.evaluate("e", method="bills").df().set_index(["outcome", "method"])
    found, actions = forecasts(fitted, as_of="introduced"), TABLES["actions"]
    passed = found.index.isin(actions.bill_id[actions.stage == "passed_origin"])
    own, base = scores.loc["passed", "bills"], scores.loc["passed", "base rate"]
    assert own.auc == pytest.approx(metrics.roc_auc_score(passed, found.p_passed))
    assert own.log_loss == pytest.approx(metrics.log_loss(passed, found.p_passed))
    assert (own.n_bills, base.auc) == (1500, 0.5)
    assert own.log_loss < 0.85 * base.log_loss
    assert own.calibration_error < 0.04
    later = fitted.evaluate("later", method="bills", as_of=DAY).df()
    assert later.n_bills.max() < 700
    assert (later.log_loss[::2].to_numpy() < later.log_loss[1::2].to_numpy()).all()


def test_it_goes_stale_only_when_its_own_input_changes(fitted):
    fitted.evaluate("e", method="bills")
    add_bill(fitted, "new", {"introduced": "2017-02-01"})
    stale = "SELECT (SELECT stale FROM models), bool_and(stale) FROM evaluations"
    assert fitted.sql(stale).fetchall() == [(False, True)]
    fitted.execute("DELETE FROM actions WHERE stage = 'enacted' AND bill_id LIKE '%0-2015'")
    fitted.check_models()
    assert forecasts(fitted).note.str.startswith("stale model").all()
    fitted.refit()
    assert not forecasts(fitted).note.str.startswith("stale model").any()
    fitted.drop_model("m")
    assert fitted.sql("FROM bill_model_terms").fetchall() == []


def test_an_export_gives_the_same_forecasts(fitted, tmp_path):
    fitted.export_models(str(tmp_path / "small.duckdb"))
    with legisdb.connect(tmp_path / "small.duckdb", read_only=True) as small:
        assert forecasts(small, as_of=DAY).equals(forecasts(fitted, as_of=DAY))


def test_the_shell_fits_predicts_and_evaluates(path):
    fit = run_table("fit", path, "bills", "--name", "b", "--session", "2015")
    assert fit[["name", "method"]].to_numpy().tolist() == [["b", "bills"]]
    chosen = run_table("predict", path, "b", "b1-2017", "b2-2017", "--as-of", "introduced")
    assert list(chosen.bill_id) == ["b1-2017", "b2-2017"]
    assert len(run_table("predict", path, "b")) == 1500
    assert "--sponsor" in refusal("predict", path, "b", "b1-2017", "--sponsor", "m1")
    assert "base rate" in run("evaluate", path, "bills", "--format", "csv")
    info = run("info", path)
    assert "bill_model (bills), xx 2015" in info
    assert "bills by session: AUC 0." in info


def test_refusals_say_what_to_do(fitted, simulated):
    with pytest.raises(InputError, match="Import the table actions"):
        simulated.fit_bill_model("b")
    with pytest.raises(InputError, match="as_of must be a date"):
        fitted.predict_bills("m", as_of="soon")
    for ends in ("2016-01-01", "9999-01-01"):
        with pytest.raises(InputError, match="session 2017 opened on 2017-01-10"):
            fitted.predict_bills("m", ends=ends)
    with pytest.raises(InputError, match="does not predict votes"):
        fitted.predict_text("m", "a tax")
    with pytest.raises(InputError, match="does not take n_folds"):
        fitted.evaluate("e", method="bills", n_folds=3)
    with pytest.raises(InputError, match="can be scored: 2017"):
        fitted.evaluate("e", method="bills", session="2015")
    with pytest.raises(FitError, match="needs a session that is over"):
        fitted.fit_bill_model("b", until="2015-06-01")
    fitted.execute("DELETE FROM actions WHERE stage <> 'introduced'")
    with pytest.raises(FitError, match="0 passed their first chamber"):
        fitted.fit_bill_model("b")


def test_histories_alone_are_enough(fitted):
    fitted.execute("DELETE FROM sponsors; UPDATE bills SET title = NULL")
    fitted.refit("m")
    found = forecasts(fitted, as_of="introduced")
    assert found.p_passed.mean() == pytest.approx(TRUTH.p_passed[found.index].mean(), abs=0.05)
    assert (found.note == "no sponsor is known").all()
