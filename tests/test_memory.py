"""Work that cannot fit in memory is refused before it starts, with a way to split it."""

import pytest

from legisdb import InputError


@pytest.mark.parametrize(
    ("call", "fix"),
    [
        ("fit_ideal_points('m')", r"model of [\d,]+ votes .* per := 'session'"),
        ("evaluate('m')", r"model of [\d,]+ votes"),
        ("build_vocabulary('m')", "Counting the words .* fewer texts"),
        ("fit_scaling('m', method := 'wordfish', documents := 'documents')", "Counting the words"),
    ],
)
def test_input_too_large_for_memory_is_refused(simulated, pretend_memory, call, fix):
    pretend_memory(50_000)
    with pytest.raises(InputError, match=fix):
        simulated.sql(f"CALL {call}")


def test_an_import_too_large_for_memory_is_refused(db, simulated, tmp_path, pretend_memory):
    simulated.sql("FROM votes").to_csv(str(tmp_path / "votes.csv"))
    simulated.sql("FROM votes").to_parquet(str(tmp_path / "votes.parquet"))
    pretend_memory(50_000)
    for name in ("votes.csv", "votes.parquet"):
        with pytest.raises(InputError, match=rf"{name} needs about .* one part at a time"):
            db.import_files(tmp_path / name)
    assert not db.sql("FROM legisdb_internal.sources").fetchall()


def test_groups_that_fit_are_fitted_when_the_whole_does_not(simulated, pretend_memory):
    per = ["session", "chamber"]
    simulated.fit_ideal_points("shared", per=per)
    pretend_memory(150_000)
    with pytest.raises(InputError, match="needs about"):
        simulated.fit_ideal_points("whole")
    simulated.fit_ideal_points("apart", per=per)
    copies = "SELECT DISTINCT count(*) FROM ideal_points GROUP BY legislator_id, estimate, se"
    assert simulated.sql(copies).fetchall() == [(2,)]
    pretend_memory(1000)
    assert {stale for *_, stale in simulated.check_models().fetchall()} == {None}


def test_draws_too_many_for_memory_are_refused(simulated, pretend_memory):
    pretend_memory(300_000_000)
    with pytest.raises(InputError, match=r"needs about .* GB of memory.*Lower bootstrap"):
        simulated.fit_ideal_points("m", chamber="house", bootstrap=100_000)
