"""Times an import beside the bare parse of the same simulated files.

python benchmarks/importing.py [voteview | house | senate] [--rolls N]
"""

import argparse
import statistics
import tempfile
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
from lxml import etree
from timing import seconds

import legisdb

MEMBERS = 435
SENATORS = 100
_VOTEVIEW = """
COPY (
    SELECT 60 + roll // 1000 AS congress, 'House' AS chamber, roll % 1000 + 1 AS rollnumber,
        10000 + member + roll // 1000 * 50 AS icpsr,
        [1, 1, 1, 6, 6, 6, 1, 6, 1, 9][1 + (hash(roll, member) % 10)::INTEGER] AS cast_code,
        (hash(member, roll) % 1000 / 10)::DECIMAL(4, 1) AS prob
    FROM range($rolls) AS r(roll), range($members) AS m(member) ORDER BY roll, member
) TO '{path}'
"""
_CLERK = """<?xml version="1.0" encoding="UTF-8"?>
<rollcall-vote><vote-metadata><congress>{congress}</congress><session>1st</session>
<rollcall-num>{number}</rollcall-num><legis-num>H R {number}</legis-num>
<vote-question>On Passage</vote-question><vote-type>YEA-AND-NAY</vote-type>
<vote-result>Passed</vote-result><action-date>4-Feb-{year}</action-date>
<vote-totals><totals-by-vote><yea-total>{yeas}</yea-total><nay-total>{nays}</nay-total>
<present-total>0</present-total><not-voting-total>0</not-voting-total></totals-by-vote></vote-totals>
</vote-metadata><vote-data>
{votes}</vote-data></rollcall-vote>"""
_VOTE = (
    '<recorded-vote><legislator name-id="A{0:06d}" sort-field="Member{0}" unaccented-name='
    '"Member{0}" party="{1}" state="AL" role="legislator">Member{0}</legislator>'
    "<vote>{2}</vote></recorded-vote>\n"
)
_SENATE = """<?xml version="1.0" encoding="UTF-8"?><roll_call_vote><congress>113</congress>
<session>1</session><vote_number>{number}</vote_number><vote_date>May 6, 2013,  05:31 PM</vote_date>
<question>On Passage of the Bill</question><majority_requirement>1/2</majority_requirement>
<document><document_name>S. {number}</document_name></document>
<count><yeas>{yeas}</yeas><nays>{nays}</nays></count><members>{votes}</members></roll_call_vote>"""
_SENATOR = """
    <member>
      <member_full>Member{0} (R-TN)</member_full>
      <last_name>Member{0}</last_name>
      <first_name>Pat</first_name>
      <party>R</party>
      <state>TN</state>
      <vote_cast>{1}</vote_cast>
      <lis_member_id>S{0:03d}</lis_member_id>
    </member>"""


def write_voteview(folder: Path, rolls: int) -> Path:
    path = folder / "Hall_votes.csv"
    duckdb.execute(_VOTEVIEW.format(path=path), {"rolls": rolls, "members": MEMBERS})
    return path


def write_clerk(folder: Path, rolls: int) -> Path:
    """A seat changes hands every 25 roll calls, a little more often than in the House."""
    random = np.random.default_rng(0)
    (folder / "xml").mkdir()
    for roll in range(rolls):
        yea = random.random(MEMBERS) < 0.6
        first, congress = 1 + roll // 25, 110 + roll // 1000
        text = _CLERK.format(
            congress=congress,
            year=1787 + 2 * congress,
            number=roll % 1000 + 1,
            yeas=yea.sum(),
            nays=(~yea).sum(),
            votes="".join(
                _VOTE.format(i, "DR"[i % 2], "Yea" if y else "Nay")
                for i, y in enumerate(yea, first)
            ),
        )
        (folder / "xml" / f"roll{roll:05d}.xml").write_text(text)
    return folder / "xml"


def write_senate(folder: Path, rolls: int) -> Path:
    random = np.random.default_rng(0)
    (folder / "xml").mkdir()
    for roll in range(rolls):
        yea = random.random(SENATORS) < 0.6
        members = enumerate(yea, 1 + roll // 100)
        text = _SENATE.format(
            number=roll + 1,
            yeas=yea.sum(),
            nays=(~yea).sum(),
            votes="".join(_SENATOR.format(i, "Yea" if y else "Nay") for i, y in members),
        )
        (folder / "xml" / f"vote{roll:05d}.xml").write_text(text)
    return folder / "xml"


def time_read_csv(path: Path, database: Path) -> float:
    with duckdb.connect(database) as db:
        return seconds(partial(db.execute, "CREATE TABLE votes AS FROM read_csv(?)", [str(path)]))


def time_lxml(folder: Path, _: Path) -> float:
    return seconds(lambda: [etree.parse(path).getroot().tag for path in folder.iterdir()])


def time_import(path: Path, database: Path, votes: int) -> float:
    with legisdb.connect(database) as db:
        taken = seconds(partial(db.import_files, path))
        assert db.sql("SELECT count(*) FROM votes").fetchall() == [(votes,)]
    return taken


CASES = {
    "voteview": (write_voteview, time_read_csv, "DuckDB read_csv", MEMBERS, 23_000),
    "house": (write_clerk, time_lxml, "lxml parse", MEMBERS, 2_000),
    "senate": (write_senate, time_lxml, "lxml parse", SENATORS, 2_000),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", nargs="?", choices=list(CASES))
    parser.add_argument("--rolls", type=int)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    for case in [arguments.case] if arguments.case else CASES:
        write, time_peer, peer, seats, rolls = CASES[case]
        rolls = arguments.rolls or rolls
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            path = write(folder, rolls)
            pairs = [
                (
                    time_import(path, folder / f"ours{run}.duckdb", rolls * seats),
                    time_peer(path, folder / f"peer{run}.duckdb"),
                )
                for run in range(arguments.runs)
            ]
        ours, theirs = map(statistics.median, zip(*pairs, strict=True))
        print(
            f"{case}, {rolls * seats:,} simulated votes: import {ours:.2f} s, "
            f"{peer} {theirs:.2f} s, ratio {ours / theirs:.2f}"
        )


if __name__ == "__main__":
    main()
