"""Fetching a Congress, against a server of our own on loopback. No test reaches a publisher."""

import gzip
import json
from contextlib import suppress
from datetime import date, timedelta
from itertools import pairwise

import import_samples as samples
import pytest
from commands import invoke
from databases import blank, rows
from hypothesis import given
from hypothesis import strategies as st
from import_samples import clerk, senate, snapshot, tarred, write, zipped
from publisher_site import (
    Fetcher,
    Reply,
    days_later,
    details,
    items,
    serving,
    statuses,
)

from legisdb import LegisdbError
from legisdb.ingest.fetch import expected
from legisdb.ingest.files import read_documents, read_text
from legisdb.ingest.model.faults import DamageError

HOUSE = "/clerk.house.gov/evs/2013/roll00{}.xml"
INDEX = "/www.senate.gov/legislative/LIS/roll_call_lists/vote_menu_113_1.xml"
SENATE = "/www.senate.gov/legislative/LIS/roll_call_votes/vote1131/vote_113_1_0000{}.xml"
BULK = "/www.govinfo.gov/bulkdata"
STATUS = f"{BULK}/BILLSTATUS/113/hr/BILLSTATUS-113hr9.xml"
XML = "/www.govinfo.gov/content/pkg/BILLS-113hr9{0}/xml/BILLS-113hr9{0}.xml"
HTML = "/www.govinfo.gov/content/pkg/BILLS-113hr9{0}/html/BILLS-113hr9{0}.htm"
STATUSES = f"{BULK}/BILLSTATUS/113/hr/BILLSTATUS-113-hr.zip"
TEXTS = f"{BULK}/BILLS/113/1/hr/BILLS-113-1-hr.zip"
NOTE = '<xml>Error sanitizing file "roll004.xml". Please try again.</xml>'
VOTES = [("h1-113.2013", "A000001", "yea"), ("h3-113.2013", "A000001", "nay")]
VOTES += [("s1-113.2013", "C000003", "yea")]


def index(n):
    votes = "".join(f"<vote><vote_number>{i:05}</vote_number></vote>" for i in range(n, 0, -1))
    return f"<vote_summary><congress>113</congress><votes>{votes}</votes></vote_summary>"


def status(*versions, number=9, title="Ferry Act"):
    """Each version is its name, and its code if it has XML."""
    link = "<item><url>https://elsewhere.invalid/BILLS-113hr{}{}.xml</url></item>"
    listed = "".join(
        f"<item><type>{name}</type><formats>{link.format(number, code) if code else ''}"
        "</formats></item>"
        for name, code in versions
    )
    front = samples.STATUS.partition("<textVersions>")[0].replace("Ferry Act", title)
    front = front.replace(">9<", f">{number}<")
    return f"{front}<textVersions>{listed}</textVersions></bill></billStatus>"


INTRODUCED, ENGROSSED = ("Introduced in House", "ih"), ("Engrossed in House", None)
FILES = {
    HOUSE.format(1): clerk(1, [("A000001", "Yea")]),
    HOUSE.format(3): clerk(3, [("A000001", "Nay")], "On Motion to Adjourn", "ADJOURN"),
    INDEX: index(1),
    SENATE.format(1): senate(1, [("S001", "Yea")]),
    STATUS: status(("Public Law", None), ENGROSSED, INTRODUCED),
    XML.format("ih"): samples.bill_xml("ih", "are taxed", "20130110"),
    HTML.format("eh"): samples.BILL_PAGE,
    "/unitedstates.github.io/congress-legislators/legislators-current.json": json.dumps(
        samples.PEOPLE
    ),
}


@pytest.fixture
def site():
    with serving() as running:
        running.files |= FILES
        yield running


@pytest.fixture
def fetch(db, site, tmp_path):
    return Fetcher(db, site, tmp_path / "cache")


def links(db):
    return rows(db, "SELECT doc_id FROM rollcalls WHERE doc_id IS NOT NULL")


def test_a_congress_is_fetched_once_and_what_is_missing_is_listed(db, site, fetch):
    report = fetch("congress", 113)
    assert rows(db, "FROM votes ORDER BY ALL") == VOTES
    assert links(db) == [("hr9-113-eh",)]
    assert items(report, "missing") == [
        "roll002.xml",
        "vote_menu_113_2.xml",
        "BILLSTATUS-113s7.xml",
        "legislators-historical.json",
    ]
    assert "no roll calls of 2014" in details(report, "note")
    assert "public domain" in details(report, "credit")
    assert len(site.asked_of("clerk.house.gov")) == 3 + 5 + 5
    assert (site.url + HOUSE.format(1),) in rows(db, "SELECT origin FROM legisdb_internal.sources")
    assert statuses(fetch("congress", 113)) == {"unchanged", "missing", "note", "credit"}
    assert {asked.path for asked in site.requests} & FILES.keys() == set()
    assert [asked for asked in site.requests if "content/pkg" in asked.path] == []
    assert "loaded" in statuses(fetch("congress", 113, refresh=True))
    assert set(site.served) == FILES.keys()


@pytest.mark.slow
def test_next_week_brings_what_changed_and_gives_the_record_of_a_first_fetch(db, site, fetch):
    site.files[STATUS] = status(INTRODUCED)
    fetch("congress", 113)
    assert links(db) == [("hr9-113-ih",)]
    # 0.1.0 kept the clerk's note in the cache, as if it were a roll.
    write(fetch.cache, {HOUSE.format(4)[1:]: NOTE, HOUSE.format(5)[1:]: NOTE})
    news = {
        HOUSE.format(4): clerk(4, [("A000001", "Yea")], "On Agreeing", "JOURNAL"),
        INDEX: index(2),
        SENATE.format(2): senate(2, [("S001", "Nay"), ("S002", "Yea")]),
        STATUS: FILES[STATUS],
        HTML.format("eh"): samples.BILL_PAGE,
    }
    site.files |= news
    days_later(fetch.cache, 7)
    report = fetch("congress", 113)
    assert sorted(site.served) == sorted(news)
    assert len(items(report, "loaded")) == 4
    assert links(db) == [("hr9-113-eh",)]
    with blank() as fresh:
        Fetcher(fresh, site, fetch.cache)("congress", 113)
        assert snapshot(db) == snapshot(fresh)
    assert len(rows(db, "FROM votes")) == 6


@pytest.mark.slow
def test_a_roll_that_was_cached_in_its_first_days_is_checked_for_corrections(db, site, fetch):
    day = (date.today() - timedelta(8)).strftime("%d-%b-%Y")
    site.files[HOUSE.format(1)] = clerk(1, [("A000001", "Yea")], day=day)
    fetch("congress", 113, chamber="house", texts=False)
    days_later(fetch.cache, 7)
    site.files[HOUSE.format(1)] = clerk(1, [("A000001", "Nay")], day=day)
    fetch("congress", 113, chamber="house", texts=False)
    assert site.served == [HOUSE.format(1)]
    assert rows(db, "SELECT DISTINCT position FROM votes") == [("nay",)]


def test_a_site_that_answers_every_number_with_one_roll_is_left(site, fetch):
    for number in range(1, 1000):
        site.files[f"/clerk.house.gov/evs/2013/roll{number:03}.xml"] = FILES[HOUSE.format(3)]
    fetch("congress", 113, chamber="house")
    assert len(site.asked_of("clerk.house.gov")) == 1 + 5 + 5


def test_what_came_before_the_senate_refused_is_imported_and_a_rerun_resumes(db, site, fetch):
    site.files |= {SENATE.format(n): senate(n, [("S001", "Yea")]) for n in range(1, 7)}
    site.files[INDEX], site.senate_allows = index(6), 3
    message = r"(?s)00003\.xml: HTTP 403.*incomplete.*carry on.*--voteview 113 --chamber senate"
    with pytest.raises(LegisdbError, match=message):
        fetch("congress", 113, retries=6)
    assert len(site.asked_of("www.senate.gov")) == 4
    count = "SELECT chamber, count(*) FROM rollcalls GROUP BY 1 ORDER BY 1"
    assert rows(db, count) == [("house", 2), ("senate", 2)]
    assert links(db) == [("hr9-113-eh",)]

    folder = "/voteview.com/static/data/out"
    site.files |= {f"{folder}/{name[5:-4]}/{name}": text for name, text in samples.VOTEVIEW.items()}
    fetch("voteview", 113, chamber="senate")
    assert rows(db, count) == [("house", 2), ("senate", 2)]  # its one roll call is the second
    site.senate_allows = 100
    fetch("congress", 113)
    assert site.served == [SENATE.format(n) for n in range(3, 7)]
    assert rows(db, count) == [("house", 2), ("senate", 6)]


@pytest.mark.slow
def test_the_command_says_what_came_and_ends_in_failure(site, fetch, tmp_path):
    site.senate_allows = 0
    result = invoke("fetch", tmp_path / "a.duckdb", "--congress", 113, *fetch.flags)
    assert result.exit_code == 1
    assert "added    2 votes" in result.stdout
    assert "credit   House Clerk and Senate" in result.stdout
    assert "--voteview 113 --chamber senate" in result.stderr


def test_cut_replies_and_silence_are_tried_again_and_a_429_is_obeyed(db, site, fetch):
    site.faults[HOUSE.format(1)] = ["cut", "cut, with no length", "silent", Reply(503)]
    site.faults[HOUSE.format(3)] = [Reply(429, headers=[("Retry-After", "1")])]
    site.faults[HTML.format("eh")] = ["cut, with no length", Reply(200)]
    fetch("congress", 113, timeout=0.3, retries=6)
    assert rows(db, "FROM votes ORDER BY ALL") == VOTES
    assert links(db) == [("hr9-113-eh",)]
    refused, served = site.times(HOUSE.format(3))
    assert served - refused >= 1


def test_each_site_has_its_own_pace_which_slows_after_a_429(site, fetch):
    site.faults[HOUSE.format(4)] = [Reply(429)]
    fetch("congress", 113, chamber="house", texts=False, delay=0.02, retries=1)
    gaps = [b.moment - a.moment for a, b in pairwise(site.asked_of("clerk.house.gov"))]
    assert min(gaps[:3]) >= 0.02
    assert min(gaps[3:]) >= 0.04


@pytest.mark.slow
def test_the_senate_is_asked_slowly_by_default(site, fetch):
    fetch("congress", 113, chamber="senate", texts=False, delay=None)
    assert min(b.moment - a.moment for a, b in pairwise(site.asked_of("www.senate.gov"))) >= 3


def test_one_broken_file_holds_up_no_other(db, site, fetch):
    site.files[HOUSE.format(1)] = FILES[HOUSE.format(1)][:-9]
    with pytest.raises(LegisdbError, match=r"(?s)roll001\.xml: .*damaged XML.*--skip-bad"):
        fetch("congress", 113)
    assert rows(db, "FROM votes ORDER BY ALL") == VOTES[1:]
    assert items(fetch("congress", 113, skip_bad=True), "failed") == ["roll001.xml"]


@pytest.mark.parametrize(
    ("kind", "whole"),
    [
        (expected.xml("rollcall-vote"), FILES[HOUSE.format(1)].encode()),
        (expected.BILL_PAGE, samples.BILL_PAGE.removesuffix("</body></html>").encode()),
        (expected.JSON, json.dumps(samples.PEOPLE).encode()),
        (expected.table("position"), gzip.compress(samples.VOTES.encode())),
        (expected.ARCHIVE, zipped(samples.VOTEVIEW)),
        (expected.ARCHIVE, tarred(samples.VOTEVIEW)),
    ],
    ids=["xml", "page", "json", "gzip", "zip", "tar"],
)
@given(share=st.floats(0, 1, exclude_max=True))
def test_no_part_of_a_file_passes_for_the_whole(tmp_path_factory, kind, whole, share):
    path = tmp_path_factory.getbasetemp() / "reply"
    path.write_bytes(whole)
    assert kind.is_met_by(path)
    path.write_bytes(whole[: min(int(share * len(whole)), len(whole) - 1)])
    with suppress(DamageError):
        assert not kind.is_met_by(path)


def test_a_site_that_keeps_failing_is_left_alone(site, fetch):
    site.faults = {HOUSE.format(n): [Reply(500)] * 9 for n in range(1, 9)}
    with pytest.raises(LegisdbError, match=r"(?s)HTTP 500.*Nothing was imported"):
        fetch("congress", 113, chamber="house", retries=1)
    assert len(site.requests) == 3 * 2


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (b"HTTP/1.0 200 OK\r\nContent-Length: 99999999999\r\n\r\n", "holds over 64 MB"),
        ("encoded", "holds over 64 MB"),
        ("gzipped", "holds over 64 MB"),
        (Reply(302, headers=[("Location", HOUSE.format(1))]), "redirects over 5 times"),
        (Reply(429, headers=[("Retry-After", "3600")]), "a wait of 60 minutes"),
    ],
    ids=["stated", "encoded", "gzipped", "circle", "wait"],
)
def test_endless_replies_are_refused_at_once(site, fetch, fault, cause):
    if isinstance(fault, str):
        headers = [("Content-Encoding", "gzip")] * (fault == "encoded")
        fault = Reply(200, gzip.compress(bytes(65 * 2**20), 1), headers)
    site.faults[HOUSE.format(1)] = [fault] * 9
    site.files = {}
    with pytest.raises(LegisdbError, match=cause):
        fetch("congress", 113, chamber="house", retries=6)
    assert len(site.times(HOUSE.format(1))) == (6 if "redirects" in cause else 1)
    assert [path for path in fetch.cache.rglob("*") if path.is_file()] == []


def test_what_a_congress_lacks_is_said_and_not_asked_for(site, fetch):
    with pytest.raises(LegisdbError, match=r"no roll calls for Congress 50.*--voteview 50"):
        fetch("congress", 50)
    with pytest.raises(LegisdbError, match="start with the 108th"):
        fetch("bills", 107)
    assert site.requests == []
    with pytest.raises(LegisdbError, match="no roll calls for Congress 150"):
        fetch("congress", 150)
    roll = clerk(1, [("A000001", "Yea")], day="4-Feb-1990").replace(">113<", ">101<")
    site.files["/clerk.house.gov/evs/1990/roll001.xml"] = roll.replace("1st", "2nd")
    notes = details(fetch("congress", 101, chamber="house"), "note")
    assert [word in notes for word in ("1989 are lacking", "108th", "103rd")] == [True] * 3
    assert [a for a in site.requests if "govinfo" in a.path or "1989" in a.path] == []


def test_a_star_print_and_a_second_version_of_one_name_are_found(db, site, fetch):
    amended = "Engrossed Amendment Senate"
    versions = [(amended, None), (amended, "eas"), ("Engrossed in House", "eh1s"), INTRODUCED]
    site.files[STATUS] = status(*versions, ("Chiselled in Stone", None), ("Enrolled Bill", None))
    site.files[XML.format("eh1s")] = samples.bill_xml("eh", "are free")
    site.files[XML.format("eas")] = samples.bill_xml("eas", "are dear", "20130301")
    site.files[HTML.format("eas2")] = samples.BILL_PAGE.replace("(EH)", "(EAS)")
    report = fetch("congress", 113, chamber="house")
    stored = rows(db, "SELECT version FROM documents ORDER BY 1")
    assert stored == [("eas",), ("eas2",), ("eh1s",), ("ih",)]
    assert links(db) == [("hr9-113-eh1s",)]
    assert "Chiselled in Stone" in details(report, "missing")
    assert "BILLS-113hr9enr.xml" in items(report, "missing")


def test_a_vote_gets_no_wording_while_one_of_its_bills_versions_cannot_be_had(db, site, fetch):
    site.faults[HTML.format("eh")] = [Reply(503)]
    with pytest.raises(LegisdbError, match="HTTP 503"):
        fetch("congress", 113)
    assert links(db) == []
    fetch("congress", 113)
    assert links(db) == [("hr9-113-eh",)]


def test_a_real_version_without_xml_is_the_wording_of_its_vote(db, site, fetch, shared):
    case = shared.parent / "cases" / "html_only_version"
    for path in case.rglob("BILLS*.*"):
        site.files[f"/www.govinfo.gov/{path.relative_to(case).as_posix()}"] = path.read_bytes()
    roll = shared / "formats" / "house_clerk_xml" / "2013" / "roll030.xml"
    site.files[HOUSE.format(1)] = roll.read_bytes()
    fetch("congress", 113, chamber="house")
    assert links(db) == [("hr325-113-eh",)]


def test_every_bill_comes_from_the_archives_and_then_only_those_that_changed(db, site, fetch):
    def publish(*titles):
        others = {
            f"BILLSTATUS-113hr{n}.xml": status(number=n, title=title)
            for n, title in enumerate(titles, 1)
        }
        site.files[STATUSES] = zipped({"BILLSTATUS-113hr9.xml": FILES[STATUS]} | others)

    publish("Tolls", "Piers")
    site.files[TEXTS] = zipped({"BILLS-113hr9ih.xml": FILES[XML.format("ih")], "bill.xsl": "<a/>"})
    fetch("bills", 113, texts=False)
    assert rows(db, "SELECT count(*) FROM sponsors") == [(6,)]
    assert rows(db, "FROM documents") == []
    fetch("bills", 113, chamber="house")
    assert site.served == [TEXTS, HTML.format("eh")]
    assert rows(db, "SELECT version FROM documents ORDER BY 1") == [("eh",), ("ih",)]
    assert "loaded" not in statuses(fetch("bills", 113))
    publish("Tolls", "Piers and docks", "Buoys")
    report = fetch("bills", 113)
    assert site.served == [STATUSES]
    assert items(report, "loaded") == ["BILLSTATUS-113hr2.xml", "BILLSTATUS-113hr3.xml"]
    titles = rows(db, "SELECT title FROM bills ORDER BY bill_id")
    assert titles == [("Tolls",), ("Piers and docks",), ("Buoys",), ("Ferry Act",)]


def test_a_bad_file_in_an_archive_is_named_by_its_address_and_tried_again(db, site, fetch):
    site.files[STATUSES] = zipped({"BILLSTATUS-113hr9.xml": status(), "BILLSTATUS-113hr1.xml": ""})
    with pytest.raises(LegisdbError, match=r"hr\.zip.BILLSTATUS-113hr1\.xml: is empty"):
        fetch("bills", 113)
    assert items(fetch("bills", 113, skip_bad=True), "failed") == ["BILLSTATUS-113hr1.xml"]
    assert rows(db, "SELECT bill_id FROM bills") == [("hr9-113",)]
    assert items(fetch("bills", 113, skip_bad=True), "failed") == ["BILLSTATUS-113hr1.xml"]


USLM = """<?xml version="1.0"?><{0} xmlns="http://schemas.gpo.gov/xml/uslm">
<meta><citableAs>113 HR 9 {1}</citableAs><processedDate>2024-09-09</processedDate></meta>{2}
<signatures><signature>Attest: Clerk</signature></signatures></{0}>"""
USLM_SECTION = """<section><num>SEC. 1.</num><heading>Ferries</heading><content>A
“<term>ferry</term>” is <deletedText>taxed</deletedText> <i>un</i>taxed.<page>12 STAT. 3</page>
</content></section>"""
USLM_BILL = f"""<preface><action><date date="2013-01-10">x</date>
<sponsor>Mr. Quill</sponsor></action></preface>
<main><longTitle><docTitle>AN ACT</docTitle><officialTitle>On ferries.</officialTitle>
</longTitle><enactingFormula>Be it enacted</enactingFormula>
<section changed="deleted">Old words</section>{USLM_SECTION}</main>
<attestation><action><date date="2013-02-04">February 4, 2013</date></action></attestation>"""
USLM_AMENDMENT = f"""<amendPreface><action><date><inline>February </inline>4, 2013.</date></action>
</amendPreface><amendMain><resolvingClause>Resolved,</resolvingClause><section>That it pass with
</section><docTitle>AMENDMENT:</docTitle><amendmentInstruction>{USLM_SECTION}</amendmentInstruction>
</amendMain>"""


@pytest.mark.parametrize(
    ("name", "content", "version"),
    [
        ("saved.xml", USLM.format("bill", "EH", USLM_BILL), "eh"),
        ("BILLS-113hr9v1eh.xml", USLM.format("resolution", "EH", USLM_BILL), "v1eh"),
        ("BILLS-113hr9eas2.xml", USLM.format("engrossedAmendment", "EAS", USLM_AMENDMENT), "eas2"),
    ],
    ids=["bill", "volume", "amendment"],
)
def test_uslm_gives_the_body_alone(db, tmp_path, name, content, version):
    db.import_files(write(tmp_path, {name: content, "roll.xml": FILES[HOUSE.format(1)]}))
    assert rows(db, "SELECT doc_id, date, text FROM documents") == [
        (f"hr9-113-{version}", date(2013, 2, 4), 'SEC. 1. Ferries A "ferry" is untaxed.')
    ]
    assert len(links(db)) == (version != "eas2")
    (stored,) = rows(db, "SELECT text FROM documents")
    assert (read_text(tmp_path / name),) == stored
    assert read_documents(tmp_path)["text"].to_pylist() == list(stored)
