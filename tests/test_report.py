"""The report's pages on a small record whose every answer can be counted by eye."""

import datetime
import io
import unicodedata

import pandas as pd
import pypdf
import pytest
from browsing import PHONE, cells, column, opened, search, visit
from commands import refusal, run
from records import chamber

import legisdb
from legisdb import plots
from legisdb.errors import InputError, TooLargeError

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"> & Zoë"
ODD_ID = "a/b?c=%d #+é"
LONG_TITLE = "To " + "amend and " * 40 + "protect the axolotl"
# Roll call 6 is a committee's. Lee comes on the 3rd, and Sam leaves the Republicans on the 4th.
RECORDS = {
    "ann": "yyynyy",
    "bob": "yy.nyn",
    "cat": "yyanyy",
    "lee": "..ynn.",
    "snowe": "yyyyy.",
    "ray": "nynyn.",
    ODD_ID: "nynyn.",
    "rex": "nynyp.",
    "sam": "nynyy.",
}
NAMES = {"snowe": "Olympia J. Snowe", ODD_ID: MARKUP, "ann": "Ann Zimmer", "rex": "王小明"}


def tables(legislature="us"):
    made = chamber(
        RECORDS,
        "DDDDRRRRR",
        legislature=legislature,
        session="111",
        chamber="council",
        venue=["floor"] * 5 + ["committee"],
        question=["On Passage"] * 4 + [MARKUP, "Report favorably"],
        requires=["1/2", "1/2", "2/3", "1/2", "1/2", None],
        bill_id=["hr3590-111", "hr359-111", "s1-111", None, None, "hr3590-111"],
    )
    service = made["service"].set_index("legislator_id")
    service.loc["lee", "start_date"] = "2021-01-03"
    service.loc["sam", "end_date"] = "2021-01-03"
    later = service.loc[["sam"]].assign(party="D", start_date="2021-01-04", end_date=None)
    people = {"legislator_id": list(RECORDS), "state": ["ME", "VT", "OH"] * 3}
    bills = [("hr", "3590", LONG_TITLE), ("hr", "359", MARKUP), ("s", "1", "A third bill")]
    stages = [["introduced", "passed_origin", "enacted"], ["introduced"], ["introduced", "failed"]]
    return made | {
        "service": pd.concat([service, later]).reset_index(),
        "legislators": pd.DataFrame(people | {"name": [NAMES.get(m, m.title()) for m in RECORDS]}),
        "bills": pd.DataFrame(
            {"bill_id": f"{kind}{n}-111", "bill_type": kind, "number": n, "title": title}
            | {"legislature": legislature, "session": "111", "subject": f"Subject {kind}"}
            for kind, n, title in bills
        ),
        "actions": pd.DataFrame(
            {"bill_id": f"{kind}{n}-111", "stage": stage, "date": datetime.date(2021, 1, day)}
            for (kind, n, _), own in zip(bills, stages, strict=True)
            for day, stage in enumerate(own, 1)
        ),
        "sponsors": pd.DataFrame(
            {"bill_id": "hr3590-111", "legislator_id": ["snowe", "sam"]}
            | {"role": ["sponsor", "cosponsor"]}
        ),
    }


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    with legisdb.connect(folder / "f.duckdb") as db:
        db.import_tables(tables())
        db.fit_ideal_points(MARKUP, dims=2)
    run("report", folder / "f.duckdb", "-o", folder / "report.html")
    return folder / "report.html"


@pytest.fixture(scope="module")
def page(browser, report):
    with opened(browser, report) as page:
        yield page


def test_the_first_screen_names_the_record_and_counts_rightly(page):
    words = visit(page)
    assert page.title() == "United States Congress"
    assert (
        "111th Congress, 1 Jan 2021 to 6 Jan 2021. This record has 9 members, 5 floor votes, "
        "1 committee vote and 3 bills and resolutions." in words
    )
    assert "Most Democrats and most Republicans took opposite sides on 4 of 5 (80%)" in words
    assert "Olympia J. Snowe (R-VT), on 3 of 5 votes (60%)" in words
    assert "1 bill became law, of 3 with a history" in words
    assert f"{MARKUP} places members on 2 dimensions by their votes" in words
    for part in ("h1", "figure", ".findings", ".models"):
        assert page.locator(part).first.bounding_box()["y"] < 600


def test_a_roll_has_each_days_members_and_parties(page):
    def roll(rollcall):
        words = visit(page, "rollcall", rollcall)
        return words, {r["Member"]: (r["Vote"], r["Party"]) for r in cells(page, "Who voted how")}

    _, first = roll("r1")
    assert "Lee" not in first
    assert first["Sam"] == ("Nay", "R")
    words, third = roll("r3")
    assert third["Bob"] == third["Cat"] == ("Not voting", "D")
    assert third["Olympia J. Snowe"] == ("Yea against party", "R")
    assert "Failed · 3–4" in words
    assert "It needed 5 yeas: two thirds of the yeas and nays. It was 2 short." in words
    assert roll("r4")[1]["Sam"] == ("Yea against party", "D")
    words, committee = roll("r6")
    assert "Council committee vote" in words
    assert committee == {"Ann Zimmer": ("Yea", "D"), "Bob": ("Nay", "D"), "Cat": ("Yea", "D")}


def test_a_members_page(page):
    assert "voted on 3 of 3 floor votes held while seated" in visit(page, "member", "lee")
    assert "voted on 4 of 5 floor votes held while seated" in visit(page, "member", "bob")
    assert "against most of the party: 3 of 5" in visit(page, "member", "snowe")
    assert column(page, "Breaks", "Date") == ["5 Jan 2021", "3 Jan 2021", "1 Jan 2021"]
    subjects = {r["Subject"]: (r["Breaks"], r["Votes"]) for r in cells(page, "Subjects")}
    assert subjects == {"Subject hr": ("1", "2"), "Subject s": ("1", "1")}
    assert column(page, "Bills sponsored", "Bill") == ["H.R. 3590"]
    assert page.locator("path.hit").count() == 1


def test_links_lead_from_page_to_page_and_back(page):
    visit(page, "member", "snowe")
    page.get_by_role("region", name="Bills sponsored").get_by_text("H.R. 3590").click()
    page.get_by_role("heading", name="H.R. 3590").wait_for()
    assert LONG_TITLE in page.inner_text("main")
    assert column(page, "History", "Step") == ["Introduced", "Passed one chamber", "Became law"]
    assert column(page, "Roll calls", "Where") == ["Council committee", "Council"]
    page.reload()
    page.get_by_role("heading", name="H.R. 3590").wait_for()
    page.go_back()
    page.get_by_role("heading", name="Olympia J. Snowe").wait_for()
    for address in ("member/nobody", "member/%E0%A4%A", "constructor/x", "member"):
        assert "Not in this report" in visit(page, address)


def test_markup_stays_text(page):
    for address in [("member", ODD_ID), ("rollcall", "r5"), ("model", MARKUP)]:
        visit(page, *address)
        assert page.inner_text("h1") == MARKUP
    assert MARKUP in visit(page, "bill", "hr359-111")
    assert search(page, MARKUP) == "1 member, 1 bill and 2 roll calls"
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(
    ("words", "table", "head", "found"),
    [
        ("Snowe, Olympia", "Members found", "Member", "Olympia J. Snowe"),
        ("ZOE", "Members found", "Member", MARKUP),
        ("小明", "Members found", "Member", "王小明"),
        *(
            (words, "Bills found", "Bill", "H.R. 3590")
            for words in ("hr3590", "H.R. 3590", "h r 03590", "hr3590-111", "axolotl")
        ),
        ("hr 359", "Bills found", "Bill", "H.R. 359"),
    ],
)
def test_search(page, words, table, head, found):
    visit(page)
    search(page, words)
    assert column(page, table, head) == [found]


def test_search_marks_its_hits_in_the_pictures(page):
    visit(page)
    assert search(page, "snowe") == "1 member"
    assert page.locator(".lead path.hit").count() == page.locator("path.hit").count() == 1
    assert search(page, "S. 1") == "1 bill and 1 roll call"
    assert page.locator("section path.hit").count() == page.locator("path.hit").count() == 1
    assert search(page, "unheard of") == "Nothing"
    assert page.locator("path.hit").count() == 0


def test_filters_and_a_column_for_each_dimension(page):
    visit(page, "members")
    assert column(page, "Members", "Member")[:2] == ["Bob", "Cat"]
    for head in ("Dimension 1", "Dimension 2"):
        page.get_by_role("button", name=head).click()
        shown = [float(x.replace("−", "-")) for x in column(page, "Members", head)]
        assert shown == sorted(shown, reverse=True) != sorted(shown)
    page.get_by_label("Party", exact=True).select_option("Republicans")
    page.get_by_label("State").select_option("VT")
    assert sorted(column(page, "Members", "Member")) == ["Olympia J. Snowe", "王小明"]
    assert page.url.endswith("#/members?party=Republicans&state=VT")
    assert page.locator("text.name").count() == 2


def test_the_keyboard_reaches_every_dot(page):
    visit(page, "members")
    page.locator(".filters select").last.focus()
    page.keyboard.press("Tab")
    reached = []
    for _ in RECORDS:
        page.keyboard.press("ArrowRight")
        reached.append(page.inner_text("#tip b").rpartition(" (")[0])
    assert sorted(reached) == sorted(NAMES.get(m, m.title()) for m in RECORDS)
    assert "Dimension 2: " in page.inner_text("#tip")
    page.keyboard.press("Enter")
    page.get_by_role("heading", name=reached[-1]).wait_for()
    assert page.evaluate("document.activeElement.tagName") == "H1"
    page.focus("#search")
    page.keyboard.type("hr3590\n")
    page.get_by_role("heading", name="H.R. 3590").wait_for()


def test_on_a_phone(browser, report):
    with opened(browser, report, **PHONE) as page:
        for address in ("member/snowe", "rollcall/r3", "bill/hr3590-111", "bills", "members"):
            visit(page, address)
            assert page.evaluate("document.documentElement.scrollWidth") == 375
            for box in page.eval_on_selector_all(
                "svg text:not(:empty)", "all => all.map(t => t.getBoundingClientRect().toJSON())"
            ):
                assert box["height"] >= 12 and box["left"] >= 0 and box["right"] <= 375
        # The ends of the scale, where a centred tooltip would leave the window.
        for row in (page.locator("text.name").first, page.locator("text.name").last):
            name = row.text_content().rstrip("…")
            search(page, name)
            page.locator("path.hit").scroll_into_view_if_needed()
            dot = page.locator("path.hit").bounding_box()
            page.touchscreen.tap(dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2)
            assert page.inner_text("#tip").startswith(name)
            tip = page.locator("#tip").bounding_box()
            assert 0 <= tip["x"] <= 375 - tip["width"] and 0 <= tip["y"] <= 667 - tip["height"]
        page.locator("#tip a").tap()
        page.wait_for_url("**/member/*")
        visit(page, "members")
        table = page.get_by_role("region", name="Members")
        assert table.evaluate("frame => (frame.scrollLeft = 999, frame.scrollLeft)") > 0
        assert table.locator("tbody th").first.bounding_box()["x"] == table.bounding_box()["x"]


def test_long_tables_page_under_their_header_and_print_whole(browser, simulated, tmp_path):
    simulated.fit_ideal_points("m", chamber="house", session="2", dims=2)
    names = {name for (name,) in simulated.sql("SELECT name FROM legislator_scores").fetchall()}
    path = plots.report(simulated, tmp_path / "r.html")
    with opened(browser, path, viewport={"width": 1100, "height": 400}) as page:
        visit(page, "members?chamber=house")
        first = cells(page, "Members")
        page.get_by_role("button", name="Next").press("Enter")
        assert {row["Member"] for row in first + cells(page, "Members")} == names
        page.locator("tbody tr").last.scroll_into_view_if_needed()
        assert 0 < page.locator("thead th").first.bounding_box()["y"] < 100
        paper = pypdf.PdfReader(io.BytesIO(page.pdf(format="A4")))
        printed = "".join("".join(sheet.extract_text() for sheet in paper.pages).split())
        printed = unicodedata.normalize("NFKC", printed)  # ligatures
        for words in (*first[0], *first[0].values(), *names):
            assert words.replace(" ", "") in printed
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 640, "height": 900})
        for address in ("members", "rollcalls", "bills", "model/m"):
            visit(page, address)
            edges = page.eval_on_selector_all(
                "th", "all => all.map(cell => cell.getBoundingClientRect().right)"
            )
            assert max(edges) <= 640.5


def test_only_americas_parties_are_red_and_blue(browser, db, tmp_path):
    made = tables("de")
    made["service"]["party"] = made["service"].party.replace("D", "Verts")
    db.import_tables(made)
    db.import_tables(chamber({"m1": "yn", "m2": "yy", "m3": "ny"}, "DRR", "q", legislature="mi"))
    with opened(browser, plots.report(db, tmp_path / "r.html")) as page:
        assert column(page, "Legislatures", "Legislature") == ["DE", "Michigan legislature"]
        assert "Republican" not in visit(page, "legislature", "de")
        assert page.locator(".red, .blue").count() == 0
        assert "Republican" in visit(page, "legislature", "mi")
        assert page.locator(".red").count() > 0
    with opened(browser, plots.report(db, tmp_path / "r.html", legislature="MI")) as page:
        assert "This record has 3 members and 2 roll calls." in visit(page)


def test_a_court_has_no_parties_and_no_rule_of_passage(browser, db, tmp_path):
    records = {"a": "yyy", "b": "yyn", "c": "nny"}
    db.import_tables({"votes": chamber(records)["votes"]})
    with opened(browser, plots.report(db, tmp_path / "r.html", title=MARKUP)) as page:
        assert page.title() == page.inner_text("h1") == MARKUP
        assert "Likeliest to be outvoted: c, on 2 of 3 votes" in visit(page)
        words = visit(page, "rollcall", "r1")
        assert "More yeas · 2–1" in words and "does not say what majority" in words


def test_sessions_and_models_choose_each_other(browser, simulated_path, tmp_path):
    with legisdb.connect(simulated_path) as db:
        db.fit_ideal_points("each", per=["session", "chamber"])
        db.fit_ideal_points("first", session="1", chamber="house")
    path = tmp_path / "r.html"
    for options, heading, models in [
        (["--session", "2"], "Session 2,", ["each/simulated/2/house", "each/simulated/2/senate"]),
        (["--models", "first"], "Session 1,", ["first"]),
    ]:
        run("report", simulated_path, "-o", path, *options)
        with opened(browser, path) as page:
            assert heading in visit(page)
            assert page.locator("#filter-session").count() == 0
            visit(page, "models")
            assert column(page, "Models", "Model") == models
    assert "It has: 1, 2." in refusal("report", simulated_path, "-o", path, "--session", "3")
    assert "Did you mean 'first'" in refusal("report", simulated_path, "--models", "frist")


def test_the_same_record_in_any_order_gives_the_same_page(db, tmp_path):
    db.import_tables(tables())
    first = plots.report(db, tmp_path / "a.html").read_bytes()
    for name in tables():
        db.execute(f"CREATE OR REPLACE TABLE {name} AS FROM {name} ORDER BY rowid DESC")
    assert plots.report(db, tmp_path / "b.html").read_bytes() == first


def test_too_much_for_one_page_is_refused_with_a_way_out(db, tmp_path):
    db.execute(
        "INSERT INTO bills (bill_id, session) SELECT i, least(i, 1) FROM range(200_001) AS t (i)"
    )
    with pytest.raises(TooLargeError, match=r"200,001 bills.*--session"):
        plots.report(db, tmp_path / "r.html")
    assert not list(tmp_path.iterdir())
    assert plots.report(db, tmp_path / "r.html", session=0).exists()
    with pytest.raises(InputError, match="at least one session"):
        plots.report(db, tmp_path / "r.html", session=[])


def test_a_report_too_large_for_memory_is_refused(simulated, tmp_path, pretend_memory):
    pretend_memory(500_000)
    with pytest.raises(TooLargeError, match=r"The report needs.*--session"):
        plots.report(simulated, tmp_path / "r.html")


def test_an_empty_file_has_a_report_that_never_replaces_it(browser, tmp_path):
    path = tmp_path / "empty.duckdb"
    legisdb.connect(path).close()
    assert "left as it is" in refusal("report", path, "-o", path)
    run("report", path, "-o", tmp_path / "report.html")
    with opened(browser, tmp_path / "report.html") as page:
        assert "The file has no roll calls, bills or texts." in visit(page)
