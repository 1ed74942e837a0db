"""Every option can be written in SQL as the reference spells it."""

from databases import rows

from legisdb.api.statement import split
from legisdb.api.verb import VERBS


def test_no_options_name_is_a_syntax_error():
    for verb in VERBS.values():
        options = ", ".join(f"{name} := NULL" for name in verb.parameters)
        assert len(split(f"CALL {verb.name}({options})")) == 1


def test_a_reserved_word_names_an_option_and_stays_as_it_is_in_a_string(db, tmp_path):
    path = tmp_path / "é table := x.csv"
    path.write_text("legislator_id\nm1\n")
    db.execute(f"CALL import_files(['{path}'], TABLE := 'legislators')")
    assert rows(db, "SELECT legislator_id FROM legislators") == [("m1",)]
    assert rows(db, "FROM describe_file(check := false)") == rows(db, "FROM describe_file()")
