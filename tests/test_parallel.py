"""Tasks on threads and in other processes."""

import os
import threading
import time
from contextlib import closing
from functools import partial

import psutil
import pytest
from databases import blank

from legisdb.parallel import threads
from legisdb.parallel.processes import Processes
from legisdb.parallel.tasks import run_tasks
from legisdb.simulate import simulate


@pytest.mark.parametrize("n_threads", [1, 2, 5])
@pytest.mark.parametrize("n_tasks", [0, 1, 3, 60])
def test_results_come_in_order_and_few_tasks_are_held(n_threads, n_tasks):
    drawn, running, most = [], set(), [0]

    def task(n):
        running.add(n)
        most.append(len(running))
        time.sleep(0.002 * (n % 3))
        running.remove(n)
        return n

    def tasks():
        for n in range(n_tasks):
            drawn.append(n)
            yield partial(task, n)

    with threads.allow(n_threads, threading.Event()):
        given = [(n, len(drawn) - n <= 8 * n_threads) for n in run_tasks(tasks())]
    assert given == [(n, True) for n in range(n_tasks)] and max(most) <= n_threads


def test_a_failure_stops_the_tasks_beside_it_but_not_the_job():
    def endless():
        while True:
            threads.check_interrupt()
            time.sleep(0.001)

    def tasks():
        yield from (endless, endless)
        raise ValueError("unreadable")

    with threads.allow(2, threading.Event()):
        with pytest.raises(ValueError, match="unreadable"):
            list(run_tasks(tasks()))
        assert list(run_tasks([int, int])) == [0, 0]


def test_a_task_runs_here_if_it_fails_there_or_the_process_dies():
    before = psutil.Process().children()
    with closing(Processes(1)) as processes:
        processes.start(os.getpid)
        deadline = time.monotonic() + 300
        while (other := processes.run(os.getpid)) == os.getpid() and time.monotonic() < deadline:
            time.sleep(0.05)
        with pytest.raises(ValueError, match="invalid literal"):
            processes.run(partial(int, "x"))
        assert processes.run(partial(print, "no answer")) is None
        assert processes.run(os.getpid) == other != os.getpid()
        psutil.Process(other).kill()
        assert [processes.run(os.getpid) for _ in range(2)] == [os.getpid()] * 2
    assert psutil.Process().children() == before


@pytest.mark.slow
def test_many_groups_are_the_same_with_other_processes():
    before = psutil.Process().children()
    with blank() as db:
        db.import_tables(simulate(chambers={"house": 30, "senate": 12}, bills=40, sessions=40))
        for n in (1, 2):
            db.execute(f"SET threads = {n}")
            db.fit_ideal_points(f"on {n}", per=["session", "chamber"])
        copies = "SELECT DISTINCT count(*) FROM ideal_points GROUP BY legislator_id, estimate, se"
        assert db.sql(copies).fetchall() == [(2,)]
    assert psutil.Process().children() == before
