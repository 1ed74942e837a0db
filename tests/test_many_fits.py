"""`per :=`, and the executor that runs independent fits."""

import os
import signal
import threading
import time

import pytest

from legisdb import InputError

FIT = "CALL fit_ideal_points('ip', per := ['session', 'chamber'])"
NAMES = [f"ip/simulated/{s}/{c}" for s in "12" for c in ("house", "senate")]


def notes(result):
    return dict(result.select("name, note").fetchall())


def points(db, model):
    query = "SELECT legislator_id, estimate, se FROM ideal_points WHERE model = ? ORDER BY ALL"
    return db.execute(query, [model]).fetchall()


def test_each_group_gets_the_model_that_it_would_alone(simulated):
    assert notes(simulated.sql(FIT)) == dict.fromkeys(NAMES)
    simulated.fit_ideal_points("alone", session="2", chamber="senate")
    assert points(simulated, NAMES[3]) == points(simulated, "alone")


def test_a_failure_spoils_no_other_group(simulated):
    simulated.execute("UPDATE votes SET position = 'yea' WHERE rollcall_id LIKE 'senate%-1'")
    assert notes(simulated.sql(FIT))[NAMES[1]].startswith("Failed: No divided roll call")
    stored = simulated.sql("SELECT name FROM models WHERE family = 'ip' ORDER BY ALL").fetchall()
    assert stored == [(NAMES[0],), (NAMES[2],), (NAMES[3],)]


def test_a_rerun_fits_only_what_is_missing_or_stale(simulated):
    simulated.sql(FIT)
    before = dict(simulated.sql("SELECT name, created_at FROM models").fetchall())
    simulated.drop_model(NAMES[0])
    simulated.execute("DELETE FROM votes WHERE rollcall_id = 'senate5-2'")
    simulated.sql(FIT)
    after = dict(simulated.sql("SELECT name, created_at FROM models").fetchall())
    assert [after[name] == before[name] for name in NAMES] == [False, True, True, False]


def test_other_options_replace_nothing_unasked(simulated):
    simulated.sql(FIT)
    again = simulated.fit_ideal_points("ip", per=["session", "chamber"], dims=2)
    assert all("replace := true" in note for note in notes(again).values())
    assert simulated.sql("SELECT max(dim) FROM ideal_points").fetchall() == [(1,)]


def test_vote_models_by_session(simulated):
    result = simulated.sql("CALL fit_vote_model('m', method := 'ridge', per := 'session')")
    assert list(notes(result)) == ["m/simulated/1", "m/simulated/2"]


def test_an_unknown_level_is_refused(simulated):
    with pytest.raises(InputError, match="not 'party'"):
        simulated.fit_ideal_points("ip", per="party")


@pytest.fixture(scope="module")
def cluster():
    from distributed import Client, LocalCluster

    settings = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**settings) as local, Client(local, set_as_default=False) as client:
        yield client


def test_dask_gives_the_same_groups_and_folds(simulated, cluster):
    for name, scheduler in (("here", None), ("there", cluster.scheduler.address)):
        simulated.fit_ideal_points(name, per="chamber", scheduler=scheduler)
        simulated.evaluate(name, session="1", n_folds=2, scheduler=scheduler)
    assert (
        points(simulated, "there/simulated/house")
        == points(simulated, "here/simulated/house")
        != []
    )
    copies = (
        "SELECT DISTINCT count(*) FROM heldout_predictions "
        "GROUP BY rollcall_id, legislator_id, p_yea"
    )
    assert simulated.sql(copies).fetchall() == [(2,)]


@pytest.mark.skipif(os.name != "posix", reason="kills a worker with a POSIX signal")
def test_dask_gives_the_same_draws_when_a_worker_is_killed(simulated, cluster):
    pids, killed = cluster.run(os.getpid), []

    def kill_a_busy_worker():
        for _ in range(6000):
            if busy := [worker for worker, tasks in cluster.processing().items() if tasks]:
                os.kill(pids[busy[0]], signal.SIGKILL)
                return killed.append(busy[0])
            time.sleep(0.005)
        return None

    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    simulated.fit_ideal_points(
        "there", chamber="house", bootstrap=200, scheduler=cluster.scheduler.address
    )
    killer.join()
    simulated.fit_ideal_points("here", chamber="house", bootstrap=200)
    copies = (
        "SELECT DISTINCT count(*) FROM ideal_point_draws GROUP BY draw, legislator_id, estimate"
    )
    assert (len(killed), simulated.sql(copies).fetchall()) == (1, [(2,)])


def test_groups_see_the_parties_that_they_would_alone(simulated):
    def fingerprints(name):
        simulated.fit_ideal_points(name, per=["session", "chamber"])
        found = f"SELECT fingerprint FROM models WHERE family = '{name}' ORDER BY name"
        return simulated.sql(found).fetchall()

    before = fingerprints("before")
    simulated.execute("""
        INSERT INTO service BY NAME
        SELECT * REPLACE ('I' AS party, DATE '2024-01-01' AS start_date)
        FROM service WHERE session = '2' AND chamber = 'senate' ORDER BY legislator_id LIMIT 1
    """)
    after = fingerprints("after")
    assert [a == b for a, b in zip(before, after, strict=True)] == [True, True, True, False]
    simulated.fit_ideal_points("alone", session="2", chamber="senate")
    assert (
        simulated.sql("SELECT fingerprint FROM models WHERE name = 'alone'").fetchall() == after[3:]
    )
