"""Voteview, HowTheyVote, LegiScan and Open States, against a server of our own on loopback."""

import base64
import gzip
import json
import logging
import random
import struct
import traceback

import import_samples as samples
import pytest
import statehouse
from commands import refusal, run, slow_if
from databases import blank, count, rows
from import_samples import snapshot, tarred, zipped
from publisher_site import (
    ACCESS_KEY,
    KEY,
    PAGE,
    Fetcher,
    Reply,
    details,
    items,
    serving,
    statuses,
)

import legisdb
from legisdb import LegisdbError
from legisdb.ingest.fetch import legiscan
from legisdb.ingest.fetch.keys import Key

VOTEVIEW = "/voteview.com/static/data/out/{0}/{1}_{0}.csv"
RELEASE = "/github.com/HowTheyVote/data/releases/latest/download/{}.gz"
PEOPLE = "/github.com/openstates/people/archive/refs/heads/main.tar.gz"
APIS = {"legiscan": "/api.legiscan.com/", "openstates": "/v3.openstates.org/jurisdictions/wy"}
STATES = {"legiscan": "oh", "openstates": "wy"}


def publish_voteview(site, numbers, name="S113", term=113):
    """A simulated Senate of twenty, in which each roll call divides the members at some point."""
    members = "".join(
        f'{term},Senate,{i},OH,{100 + 100 * (i > 10)},"M{i}, Al",A{i:06}\n' for i in range(1, 21)
    )
    rollcalls = votes = ""
    for n in numbers:
        draw = random.Random(n)
        cut = draw.uniform(5, 16)
        cast = {i: 1 if i + draw.gauss(0, 3) < cut else 6 for i in range(1, 21)}
        yeas = list(cast.values()).count(1)
        day = f"{1787 + 2 * term}-06-{n // 2 + 1:02}"
        rollcalls += f"{term},Senate,{n},{day},1,{n},{yeas},{20 - yeas},,On the Motion\n"
        votes += "".join(f"{term},Senate,{n},{i},{code},\n" for i, code in cast.items())
    for kind, lines in [("members", members), ("rollcalls", rollcalls), ("votes", votes)]:
        header = samples.VOTEVIEW[f"S113_{kind}.csv"].partition("\n")[0]
        site.files[VOTEVIEW.format(kind, name)] = f"{header}\n{lines}"


def publish_howtheyvote(site):
    groups = "member_id,group_code,term,start_date\n1,X,9,2019-07-02\n2,Y,9,2019-07-02\n"
    for name, text in (samples.HOWTHEYVOTE | {"group_memberships.csv": groups}).items():
        site.files[RELEASE.format(name)] = gzip.compress(text.encode(), mtime=0)


def legiscan_files(numbers, year=2025):
    (_, vote), (_, bill) = samples.LEGISCAN_JSON.items()
    folder = f"OH/{year}-{year + 1}_Regular_Session"
    person = {"person": {"people_id": 1, "name": "Ann Ames", "party": "D", "role": "Rep"}}
    files = {"bill/HB1.json": bill, "people/1.json": json.dumps(person), "README.md": "# Sets"}
    files |= {f"vote/{n}.json": vote.replace("900", str(n)) for n in numbers}
    return {f"{folder}/{name}": text for name, text in files.items()}


def publish_legiscan(site, numbers=range(1, 10), archive=None):
    def entry(number, first, last, title):
        years = {"year_start": first, "year_end": last, "special": int("Special" in title)}
        return {"session_id": number, "session_name": title, "session_title": title} | years

    site.data_sets = [
        (entry(7, 2026, 2026, "2026 1st Special Session"), zipped({"README.md": ""})),
        (entry(5, 2025, 2026, "136th Assembly"), archive or zipped(legiscan_files(numbers))),
        (entry(3, 2023, 2024, "135th Assembly"), zipped(legiscan_files([90], 2023))),
    ]


def publish_openstates(site, days=range(1, 10), export="a", yes="ann"):
    names = {"ann": "Ames", "bo": "Boyd"}
    (no,) = names.keys() - {yes}
    votes = "id,motion_text,start_date,organization_id,bill_id,session_identifier\n"
    voters = "vote_event_id,option,voter_name,voter_id\n"
    nested = []
    for day in days:
        votes += f"ocd-vote/{day},Third Reading,2031-02-0{day},o,b,2031\n"
        voters += f"ocd-vote/{day},yes,{names[yes]},ocd-person/{yes}\n"
        voters += f"ocd-vote/{day},no,{names[no]},ocd-person/{no}\n"
        vote = statehouse.vote([names[yes]], [names[no]], f"2031-02-0{day}")
        nested.append(vote | {"organization__classification": "lower", "organization": None})
    tables = {
        "bills": "id,identifier,title,session_identifier\nb,HB 7,Fences,2031\n",
        "organizations": f"id,classification,jurisdiction_id\no,lower,{statehouse.PLACE}\n",
        "votes": votes,
        "vote_people": voters,
        "bill_sources": "id,note,url,bill_id\n1,,x,b\n",
    }
    bill = statehouse.bill() | {"jurisdiction_name": "Wyoming", "votes": nested, "raw_text": "Wire"}
    archives = {
        "csv": {f"WY/2031/WY_2031_{name}.csv": text for name, text in tables.items()},
        "json": {"WY/2031/WY_2031_bills.json": json.dumps([bill])},
    }
    downloads = []
    for form, files in archives.items():
        path = f"/data.openstates.org/{form}/latest/WY_2031_{form}_{export}.zip"
        site.files[path] = zipped(files | {"README": "Open States Data Export"})
        downloads.append({"data_type": form, "url": f"https:/{path}", "updated_at": export})
    session = {"name": "2031 Session", "classification": "primary", "start_date": "2031-01-14"}
    site.sessions = [
        session | {"identifier": "2031", "downloads": downloads},
        session | {"identifier": "2032", "start_date": "2032-01-14", "downloads": []},
    ]
    people = {"legislature": statehouse.person("Ann Ames"), "retired": statehouse.person("Bo Boyd")}
    files = {f"wy/{at}/{at}.yml": text for at, one in people.items() for text in one.values()}
    files["nd/legislature/cy.yml"] = next(iter(statehouse.person("Cy Cole").values()))
    site.files[PEOPLE] = tarred({f"people-main/data/{name}": text for name, text in files.items()})


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("LEGISCAN_API_KEY", KEY)
    monkeypatch.setenv("OPENSTATES_API_KEY", f"{KEY}\n")
    with serving() as running:
        publish_voteview(running, range(1, 41))
        publish_howtheyvote(running)
        publish_legiscan(running)
        publish_openstates(running)
        yield running


@pytest.fixture
def fetch(db, site, tmp_path):
    return Fetcher(db, site, tmp_path / "cache")


@pytest.mark.parametrize("validator", ["ETag", slow_if(True, "Last-Modified"), slow_if(True, None)])
def test_voteview_is_imported_again_only_when_it_changes(db, site, fetch, validator):
    site.validator = validator
    assert "Voteview: Congressional" in details(fetch("voteview", 113, chamber="senate"), "credit")
    assert statuses(fetch("voteview", 113, chamber="senate")) == {"unchanged", "credit"}
    assert len(site.served) == (0 if validator else 3)
    # A roll call is withdrawn, and then restored: the files are as they once were.
    for numbers in ([*range(1, 9), *range(10, 41)], range(1, 41)):
        publish_voteview(site, numbers)
        fetch("voteview", 113, chamber="senate")
        assert (count(db, "rollcalls"), count(db, "votes")) == (len(numbers), 20 * len(numbers))


@pytest.mark.slow
def test_refit_fits_what_went_stale(db, site, fetch):
    fetch("voteview", 113, chamber="senate")
    db.fit_ideal_points("senate")
    assert items(fetch("voteview", 113, chamber="senate", refit=True), "refit") == []
    ((before,),) = rows(db, "SELECT n_rollcalls FROM models")
    publish_voteview(site, range(1, 46))
    report = fetch("voteview", 113, chamber="senate", refit=True)
    assert items(report, "refit") == ["senate"]
    assert "stale" not in details(report, "warning")
    assert rows(db, "SELECT stale, n_rollcalls FROM models") == [(False, before + 5)]


@pytest.mark.slow
def test_voteview_takes_ranges_lists_and_all(db, site, fetch):
    for name, term in [("HS001", 1), ("HS002", 2), ("HS099", 99), ("HSall", 113)]:
        publish_voteview(site, [1], name, term)
    fetch("voteview", ["1-2", "99th"])
    fetch("voteview", "all")
    assert rows(db, "SELECT session::INT FROM rollcalls ORDER BY 1") == [(1,), (2,), (99,), (113,)]
    for wrong in ("2019", "9-3", "../x", "all,3", ""):
        with pytest.raises(LegisdbError, match="is no Congress"):
            fetch("voteview", wrong)


def test_part_of_a_set_is_never_imported(db, site, fetch):
    fetch("voteview", 113, chamber="senate")
    before = snapshot(db)
    publish_voteview(site, range(1, 42))
    replies = [Reply(404), Reply(200, PAGE), Reply(200), Reply(206, "rollnumber")]
    for fault in ["cut", "cut, with no length", *replies]:
        site.faults[VOTEVIEW.format("rollcalls", "S113")] = [fault]
        with pytest.raises(LegisdbError, match=r"(?s)S113_rollcalls\.csv.*Nothing was imported"):
            fetch("voteview", 113, chamber="senate")
    assert snapshot(db) == before


def test_a_table_of_no_stated_length_is_taken_once_two_downloads_agree(db, site, fetch):
    site.faults[VOTEVIEW.format("votes", "S113")] = ["cut, with no length", *["no length"] * 2]
    fetch("voteview", 113, chamber="senate", retries=2)
    assert count(db, "votes") == 800


@pytest.mark.slow
def test_a_real_senate_gives_voteviews_own_order(site, fetch, shared, tmp_path):
    folder = shared / "formats" / "voteview_csv"
    for kind in ("members", "rollcalls", "votes"):
        site.files[VOTEVIEW.format(kind, "S118")] = (folder / f"S118_{kind}.csv").read_bytes()
    path = str(tmp_path / "senate.duckdb")
    command = ["fetch", path, "--voteview", "118", "--chamber", "senate", *fetch.flags]
    assert "added    691 rollcalls" in run(*command)
    assert "same     1 set" in run(*command)
    with legisdb.connect(path) as db:
        db.fit_ideal_points("senate")
        ((agreement,),) = db.execute(
            """SELECT corr(estimate, nokken_poole_dim1)
            FROM ideal_points JOIN read_csv(?) ON legislator_id = bioguide_id""",
            [str(folder / "S118_members.csv")],
        ).fetchall()
    assert agreement > 0.95


def test_the_european_parliament_comes_through_githubs_redirects(db, site, fetch):
    whole = site.files[RELEASE.format("member_votes.csv")]
    site.files[RELEASE.format("member_votes.csv")] = whole[:-4]
    with pytest.raises(LegisdbError, match="Nothing was imported"):
        fetch("howtheyvote")
    site.files[RELEASE.format("member_votes.csv")] = whole
    assert "ODbL" in details(fetch("howtheyvote"), "credit")
    query = "SELECT position, party FROM votes JOIN service USING (legislator_id) ORDER BY 2"
    assert rows(db, query) == [("yea", "X"), ("nay", "Y")]
    assert "loaded" not in statuses(fetch("howtheyvote"))
    assert site.served == []


@pytest.mark.slow
def test_legiscan_is_downloaded_only_when_its_hash_changes(db, site, fetch, tmp_path):
    report = fetch("legiscan", "Ohio")
    assert "session 2025 (136th Assembly)" in details(report, "note")
    assert "LegiScan" in details(report, "credit")
    assert count(db, "rollcalls") == 9
    assert "loaded" not in statuses(fetch("legiscan", "oh", cache=tmp_path / "empty"))
    assert len(site.requests) == 1
    with blank() as other:
        Fetcher(other, site, fetch.cache)("legiscan", "oh")
        assert (count(other, "rollcalls"), len(site.requests)) == (9, 1)
    publish_legiscan(site, range(2, 10))
    fetch("legiscan", "oh")
    assert count(db, "rollcalls") == 8
    fetch("legiscan", "oh", session=2024)
    assert rows(db, "SELECT DISTINCT session FROM rollcalls ORDER BY 1") == [("2023",), ("2025",)]
    with pytest.raises(LegisdbError, match=r"(?s)'1999' is no session.*2026X1.*2025.*2023"):
        fetch("legiscan", "oh", session="1999")
    with pytest.raises(LegisdbError, match="no state 'ohoi'"):
        fetch("legiscan", "ohoi")


@pytest.mark.slow
def test_a_damaged_data_set_retracts_nothing(db, site, fetch):
    fetch("legiscan", "oh")
    files = legiscan_files(range(1, 10))
    whole = zipped(files)
    # The archive's list says that its last member unpacks to 3 GB.
    at = whole.rindex(b"PK\x01\x02") + 24
    huge = whole[:at] + struct.pack("<I", 3 * 2**30) + whole[at + 4 :]
    emptied = zipped(files | {list(files)[-1]: ""})
    for archive, cause in [(whole[:-30], "cut"), (huge, "over 2,048 MB"), (emptied, "is empty")]:
        publish_legiscan(site, archive=archive)
        with pytest.raises(LegisdbError, match=cause):
            fetch("legiscan", "oh")
    assert items(fetch("legiscan", "oh", skip_bad=True), "failed") == ["9.json"]
    assert count(db, "rollcalls") == 9


@pytest.mark.parametrize("texts", [True, slow_if(True, False)])
def test_open_states_gives_a_session_with_its_members(db, site, fetch, texts):
    assert "session 2031" in details(fetch("openstates", "wy", texts=texts), "note")
    assert statehouse.rolls(db) == ["ann / bo"] * 9
    members = rows(db, "SELECT name, party FROM legislators ORDER BY 1")
    assert members == [("Ann Ames", "R"), ("Bo Boyd", "R")]
    assert rows(db, "SELECT text FROM documents") == [("Wire",)] * texts
    assert "loaded" not in statuses(fetch("openstates", "wy", texts=texts))
    assert (site.served, len(site.asked_of("v3.openstates.org"))) == ([], 1)
    publish_openstates(site, range(2, 10), "b", yes="bo")
    fetch("openstates", "wy", session="2031", texts=texts)
    assert statehouse.rolls(db) == ["bo / ann"] * 8
    assert len(list(fetch.cache.rglob("*.zip"))) == 1 + texts


def test_open_states_cannot_send_us_to_another_host(site, fetch):
    site.sessions[0]["downloads"][0]["url"] = f"{site.url}/other.zip"
    with pytest.raises(LegisdbError, match="elsewhere"):
        fetch("openstates", "wy")
    assert len(site.requests) == 1


@pytest.mark.parametrize("publisher", APIS)
def test_a_key_reaches_its_publisher_and_nothing_else(site, tmp_path, caplog, capfd, publisher):
    caplog.set_level(logging.DEBUG)
    site.sessions[0]["downloads"][0]["url"] += f"?apikey={KEY}"
    site.data_sets[1][0]["session_title"] += f" for {KEY}"
    seen = []
    with serving() as other, legisdb.connect(tmp_path / "a.duckdb") as db:
        fetch = Fetcher(db, site, tmp_path / "cache")
        for fault in [
            Reply(302, headers=[("Location", f"{other.url}/?key={KEY}")]),
            Reply(401, KEY),
            Reply(500, KEY, [("X-Asked", KEY)]),
            Reply(200, json.dumps({"status": "ERROR", "alert": {"message": f"Bad key {KEY}"}})),
            Reply(200, f"<html>{KEY}"),
            f"nonsense {KEY}\r\n\r\n".encode(),
        ]:
            site.faults[APIS[publisher]] = [fault]
            with pytest.raises(LegisdbError) as caught:
                fetch(publisher, STATES[publisher])
            error = caught.value
            while error:  # with the causes that a traceback would leave out
                seen += traceback.format_exception(error)
                error = error.__context__
        seen.append(repr(fetch(publisher, STATES[publisher], verbose=True)))
        assert count(db, "rollcalls") == 9
        for (table,) in rows(db, "SELECT schema_name || '.' || table_name FROM duckdb_tables()"):
            seen.append(repr(rows(db, f"FROM {table}")))
        assert other.requests == []
    assert {asked.path for asked in site.requests if KEY in repr(asked)} == {APIS[publisher]}
    for path in tmp_path.rglob("*"):
        seen += [str(path), path.read_bytes().decode("latin-1") if path.is_file() else ""]
    everything = "".join([*seen, caplog.text, *capfd.readouterr()])
    assert [secret for secret in (KEY, ACCESS_KEY) if secret in everything] == []


@pytest.mark.parametrize("publisher", APIS)
def test_a_missing_or_wrong_key_is_explained_without_showing_it(fetch, monkeypatch, publisher):
    variable = f"{publisher.upper()}_API_KEY"
    monkeypatch.delenv(variable)
    for key, message in [(None, variable), ("a wrong key", "a space"), ("a/wrong+key", "your key")]:
        with pytest.raises(LegisdbError, match=message) as caught:
            fetch(publisher, STATES[publisher], key=key)
        assert "wrong" not in str(caught.value)
    assert "loaded" in statuses(fetch(publisher, STATES[publisher], key=KEY))


def test_a_key_goes_to_a_distant_mirror_only_if_given_for_it(monkeypatch):
    monkeypatch.setenv("LEGISCAN_API_KEY", KEY)
    # Making a key opens no connection.
    for given, mirror in [(None, "https://m.invalid"), (KEY, "http://m.invalid")]:
        with pytest.raises(LegisdbError, match="only over https"):
            Key(legiscan.ISSUER, given, mirror)
    assert Key(legiscan.ISSUER, KEY, "https://m.invalid").query == {"key": KEY}


def test_a_mirrors_password_is_sent_but_not_stored_and_no_proxy_sees_a_key(
    site, fetch, monkeypatch
):
    with serving() as proxy:
        for name in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        fetch("legiscan", "oh", mirror=site.url.replace("//", "//al:sesame@"))
        assert proxy.requests == []
    sent = site.requests[0].headers["authorization"]
    assert base64.b64decode(sent.split()[1]) == b"al:sesame"
    assert "sesame" not in repr(rows(fetch.db, "FROM legisdb_internal.sources"))


@pytest.mark.slow
def test_the_catalogs_examples_run_in_sql(db, site, fetch):
    examples = rows(db, "SELECT name, example FROM legisdb_functions WHERE name LIKE 'fetch%'")
    assert len(examples) == 6
    publish_voteview(site, [1], "S118", 118)
    options = ", ".join(f"{name} := {value!r}" for name, value in fetch.options.items())
    credited = set()
    for name, example in examples:
        site.forget()
        try:
            report = rows(db, f"{example[:-1]}, {options})".replace("(, ", "("))
            credited |= {name} if "credit" in statuses(report) else set()
        except LegisdbError as error:  # the site has no Congress 118, nor North Dakota
            assert " no " in str(error)
        assert site.requests
    assert credited == {"fetch_voteview", "fetch_legiscan", "fetch_howtheyvote"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "Give one of --voteview"),
        (["--voteview", "118", "--congress", "118"], "Give one of"),
        (["--howtheyvote", "--chamber", "house"], "--chamber does not go with --howtheyvote"),
        (["--legiscan", "oh", "--no-texts"], "--no-texts does not go with --legiscan"),
    ],
)
def test_options_that_do_not_go_together_are_refused(site, tmp_path, flags, message):
    command = ["fetch", str(tmp_path / "a.duckdb"), *flags, "--mirror", site.url]
    assert message in refusal(*command)
    assert (site.requests, list(tmp_path.iterdir())) == ([], [])
