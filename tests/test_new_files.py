"""What a command that fails leaves behind, and how it shows a file's name."""

import zipfile

import pytest
from commands import refusal, run

VOTES = "rollcall_id,legislator_id,position\nr1,a,yea\nr1,b,nay\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "votes.csv").write_text(VOTES)
    (tmp_path / "bad.csv").write_text(VOTES + "r1,c,perhaps\n")
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "import new.duckdb bad.csv",
        "import new.duckdb missing.csv",
        "import new.duckdb votes.csv --encoding nonsense",
        "fit new.duckdb ideal_points --name m --votes bad.csv",
        "scale new.duckdb --name m --counts votes.csv",
    ],
)
def test_a_failure_leaves_no_new_file(folder, command):
    refusal(*command.split())
    assert sorted(path.name for path in folder.iterdir()) == ["bad.csv", "votes.csv"]


def test_a_failure_keeps_an_empty_file_that_was_there(folder):
    run("sql", "old.duckdb", "CREATE MACRO one() AS 1")
    assert "The file is empty" in run("info", "old.duckdb")
    refusal("import", "old.duckdb", "bad.csv")
    assert run("sql", "old.duckdb", "SELECT one() AS n", "--format", "csv").split() == ["n", "1"]


def test_a_new_file_is_kept_if_only_the_output_fails(folder):
    (folder / "counts.csv").write_text(f"doc_id,term,count\na,x,3\nb,y,2\n{'c' * 40_000},x,1\n")
    scale = "scale new.duckdb --name m --counts counts.csv --ref a=1 --ref b=-1 -o out.xlsx"
    assert "a workbook's cell holds" in refusal(*scale.split())
    assert run("sql", "new.duckdb", "SELECT name FROM models", "--format", "csv") == "name\nm\n"


def test_the_name_of_an_archives_member_cannot_drive_the_terminal(folder):
    for archive, source in (("good.zip", "votes.csv"), ("bad.zip", "bad.csv")):
        with zipfile.ZipFile(archive, "w") as packed:
            packed.write(source, "\x1b]0;title\x07/votes.csv")
    assert r"\x1b]0;title\x07" in run("import", "new.duckdb", "good.zip", "--verbose")
    assert r"\x1b]0;title\x07" in refusal("import", "new.duckdb", "bad.zip")
