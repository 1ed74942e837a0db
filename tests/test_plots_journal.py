"""Plots of small simulated bodies whose parties, names and changes are known."""

import io
import re
import warnings
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from databases import blank
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.font_manager import fontManager
from matplotlib.image import imread
from matplotlib.path import Path
from pictures import assert_printable, drawn, key, labels, points, rows, small_print

from legisdb import InputError, plots
from legisdb.simulate import simulate, simulate_speeches

COLUMN = 3.3
BLUE, VERMILION = "#0072B2", "#D55E00"


@contextmanager
def body(parties, sessions=1, n_rollcalls=80, abstaining=False):
    """Members from left to right. The first crosses over after the second session."""
    rng, n = np.random.default_rng(0), len(parties)
    ids, votes, service, rollcalls = [f"m{i:02}" for i in range(n)], [], [], []
    second = rng.normal(size=n)
    for session in range(1, sessions + 1):
        x, seated = np.linspace(-2, 2, n), list(parties)
        if session > 2:
            x[0], seated[0] = 1, parties[-1]
        where = {"legislature": "x", "session": str(session), "chamber": "house"}
        service.append(pd.DataFrame({"legislator_id": ids, "party": seated, **where}))
        for k in range(n_rollcalls):
            odds = rng.normal(0, 2) * x + rng.normal() * (second + 1) + rng.logistic(size=n)
            position = np.where(odds > 0, "yea", "nay").astype(object)
            position[abstaining & (abs(odds) < 1)] = "present"
            id_ = f"r{session}-{k}"
            rollcalls.append({"rollcall_id": id_, "date": f"{2000 + session}-06-01", **where})
            votes.append(
                pd.DataFrame({"rollcall_id": id_, "legislator_id": ids, "position": position})
            )
    tables = {
        "legislators": pd.DataFrame({"legislator_id": ids, "name": [f"Member {i}" for i in ids]}),
        "service": pd.concat(service, ignore_index=True),
        "rollcalls": pd.DataFrame(rollcalls),
        "votes": pd.concat(votes, ignore_index=True),
    }
    with blank() as db:
        db.import_tables(tables)
        yield db


@pytest.fixture(scope="module")
def db():
    with body(["D"] * 10 + ["R"] * 10, sessions=4) as db:
        db.fit_ideal_points("moving", dynamic=True, draws=100)
        db.fit_ideal_points("switched", by_party=True)
        db.fit_ideal_points("plane", session="1", dims=2, draws=2000)
        yield db


@pytest.fixture
def scratch():
    with body(["D"] * 6 + ["R"] * 6) as db:
        db.fit_ideal_points("m", draws=50)
        yield db


def colours(figure):
    return {line.get_label()[1:]: line.get_color() for line in drawn(figure, "points")}


def test_a_path_changes_colour_and_shape_with_the_party(db):
    figure = plots.paths(db, "moving", label="Member m00", width=COLUMN)
    stretches = [(line.get_color(), list(line.get_xdata())) for line in drawn(figure, "path")]
    assert stretches == [(BLUE, [0, 1, 1.5]), (VERMILION, [1.5, 2, 3])]
    assert [line.get_marker() for line in drawn(figure, "points")] == ["o", "^"]
    assert labels(figure) == ["Member m00"]


def test_paths_of_one_party_differ_in_dash_and_are_all_named(db):
    wanted = ["m02", "m04", "m06", "m08"]
    figure = plots.paths(db, "moving", label=wanted, width=COLUMN)
    assert labels(figure) == [f"Member {id_}" for id_ in wanted]
    # Matplotlib has no getter for a dash pattern, so compare the drawn lines' styles in an SVG.
    svg = io.StringIO()
    figure.savefig(svg, format="svg")
    styles = re.findall(r'<g id="path">\s*<path [^>]*style="([^"]*)"', svg.getvalue())
    assert len(set(styles)) == len(styles) == 4
    assert_printable(figure)


@pytest.mark.slow
def test_a_group_that_runs_on_to_another_panel_repeats_its_heading():
    words = [" ".join(["left"] * n + ["right"] * (90 - n) + ["both"] * 9) for n in range(5, 85)]
    texts = pd.DataFrame({"doc_id": range(80), "text": words, "side": ["In"] * 60 + ["Out"] * 20})
    with blank() as db:
        db.import_tables({"documents": texts})
        db.fit_scaling("m", method="wordfish", positive="79")
        figure = plots.text_scores(db, by="side")
    assert [text.get_text() for text in drawn(figure, "heading")] == ["In", "In", "Out"]
    assert len(rows(figure)) == 80


def test_a_record_without_chambers_or_service_has_its_medians_drawn(db):
    with blank() as bare:
        bare.import_tables(
            {
                "votes": db.sql("SELECT rollcall_id, legislator_id, position FROM votes").df(),
                "rollcalls": db.sql("SELECT rollcall_id, session FROM rollcalls").df(),
                "legislators": db.sql(
                    "SELECT legislator_id, party FROM service WHERE session = '1'"
                ).df(),
            }
        )
        bare.fit_ideal_points("m", draws=20)
        assert len(points(plots.polarisation(bare), "Gap")) == 4
        assert len(points(plots.pivots(bare))) == 4
        assert rows(plots.pivots(bare, session="2"))[::2] == ["D median", "R median"]


def test_the_biggest_mover_is_picked_unasked(db):
    assert labels(plots.paths(db, "moving", top=1)) == ["Member m00"]


def test_a_switcher_is_drawn_from_the_old_party_to_the_new(db):
    stored = """SELECT party, estimate FROM legislator_scores
        WHERE model = 'switched' AND legislator_id = 'm00'"""
    at = dict(db.sql(stored).fetchall())
    figure = plots.switchers(db, width=COLUMN)
    assert rows(figure) == ["Member m00 D to R"]
    (arrow,) = figure.axes[0].texts
    assert (arrow.xyann[0], arrow.xy[0]) == (at["D"], at["R"])
    assert_printable(figure)
    assert {"Member m00 (D)", "Member m00 (R)"} < set(rows(plots.ideal_points(db, "switched")))
    with pytest.raises(InputError, match="Member m05 did not change party"):
        plots.switchers(db, label="m05")


def test_an_ellipse_holds_95_percent_of_its_members_draws(db):
    (ellipses,) = drawn(plots.ideal_map(db), "ellipses")
    draws = db.sql("FROM ideal_point_draws WHERE model = 'plane'").df()
    members = draws.pivot_table("estimate", ["legislator_id", "draw"], "dim").groupby(level=0)
    held = [
        Path(outline.vertices).contains_points(own.to_numpy()).mean()
        for outline, (_, own) in zip(ellipses.get_paths(), members, strict=True)
    ]
    assert held == pytest.approx([0.95] * 20, abs=0.02)
    assert not drawn(plots.ideal_map(db, ellipses=False), "ellipses")


@pytest.mark.slow
def test_every_one_of_many_parties_has_its_own_mark_in_grey():
    parties = [f"Party {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVW" for _ in range(2)]
    with body(parties) as db:
        db.fit_ideal_points("m", dims=2)
        figure = plots.ideal_map(db, width=COLUMN)
    figure.to_grey()
    assert key(figure) == sorted(set(parties))
    marks = {(str(n.get_marker()), n.get_mfc()[0] > 0.7) for n in drawn(figure, "points")}
    assert len(marks) == 23
    assert_printable(figure)


def test_only_americas_parties_get_americas_colours(scratch):
    assert colours(plots.ideal_points(scratch)) == {"D": BLUE, "R": VERMILION}
    scratch.execute(
        "UPDATE service SET party = 'S' WHERE legislator_id IN ('m00', 'm01', 'm10', 'm11')"
    )
    assert {BLUE, VERMILION}.isdisjoint(colours(plots.ideal_points(scratch)).values())


def test_a_flagged_member_is_kept_out_of_the_middle(scratch):
    scratch.execute("UPDATE ideal_points SET far_wing = true WHERE abs(estimate) < 0.6")
    flagged = scratch.sql(
        "SELECT name || ' †' FROM legislator_scores WHERE far_wing ORDER BY estimate"
    )
    flagged = [name for (name,) in flagged.fetchall()]
    assert len(flagged) >= 2
    named = plots.ideal_points(scratch, width=COLUMN)
    assert rows(named)[-len(flagged) :] == flagged
    ranked = plots.ideal_points(scratch, names=False, width=COLUMN)
    assert len(points(ranked.axes[0])) == 12 - len(flagged)
    assert labels(ranked)[-len(flagged) :] == flagged
    for figure in (named, ranked):
        assert "May not be a moderate" in small_print(figure)
        assert_printable(figure)
    assert "Median" in rows(plots.pivots(scratch))  # with nobody's name


def test_a_path_does_not_lead_to_a_flagged_estimate():
    with body(["D"] * 6 + ["R"] * 6, sessions=3) as db:
        db.fit_ideal_points("m", dynamic=True)
        db.execute(
            "UPDATE ideal_points SET far_wing = true WHERE legislator_id = 'm00' AND session = '3'"
        )
        figure = plots.paths(db, label="m00")
    assert [list(line.get_xdata()) for line in drawn(figure, "path")] == [[0, 1]]
    assert sorted(labels(figure)) == ["Member m00", "Member m00 †"]


def test_ordered_curves_give_each_vote_its_fitted_chance():
    with body(["A"] * 8 + ["B"] * 8, abstaining=True) as db:
        db.fit_ideal_points("m", abstain="middle")
        figure = plots.response_curves(db, rollcall="r1-3", width=COLUMN)
        fitted = db.sql(
            "FROM fitted_votes JOIN ideal_points USING (model, legislator_id) "
            "WHERE rollcall_id = 'r1-3'"
        ).df()
    assert set(fitted.position) == {"yea", "present", "nay"}
    for position, votes in fitted.groupby("position"):
        (curve,) = drawn(figure, position)
        assert np.interp(votes.estimate, *curve.get_data()) == pytest.approx(
            votes.p_actual, abs=1e-3
        )
    assert_printable(figure)


def rename(db, *names):
    for n, name in enumerate(names):
        db.execute("UPDATE legislators SET name = ? WHERE legislator_id = ?", [name, f"m{n:02}"])


def ink(figure):
    """The first name's darkness in each column of pixels, from its first inked one to its last."""
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=figure.dpi)
    pixels = 1 - imread(io.BytesIO(picture.getvalue()))[::-1, :, 0]
    (left, bottom), (right, top) = (
        figure.axes[0].get_yticklabels()[0].get_window_extent().get_points().astype(int)
    )
    return np.trim_zeros(pixels[bottom : top + 1, max(left, 0) : right + 1].sum(axis=0))


def test_a_hebrew_name_runs_from_right_to_left(scratch):
    # Heavy letters, then light.
    scratch.execute("UPDATE legislators SET name = 'םםםםםם יייייייייי'")
    columns = ink(plots.ideal_points(scratch))
    third = len(columns) // 3
    assert columns[-third:].sum() > 1.5 * columns[:third].sum()


def test_long_names_and_titles_leave_the_axes_their_room(scratch):
    persian = "علی\u200cاکبر"
    rename(scratch, "Wolfeschlegelsteinhausenbergerdorff " * 9, "W" * 80, persian, "$1 or $2\tonly")
    figure = plots.ideal_points(scratch, width=COLUMN)
    figure.retitle("A title that runs on " * 9)
    assert {persian, "$1 or $2 only"} < set(rows(figure))
    assert_printable(figure)


@pytest.mark.slow
def test_an_installed_font_supplies_what_is_missing_or_else_we_say_what_to_install(
    scratch, tmp_path
):
    rename(scratch, "Ann \U0010fff0")  # a private-use letter, which no published font has
    with pytest.warns(UserWarning, match=r"U\+10FFF0.*fonts-noto-core") as caught:
        plots.ideal_points(scratch).save(tmp_path / "boxes.pdf")
    assert len(caught) == 1
    font, pen = FontBuilder(1000), TTGlyphPen(None)
    pen.moveTo((0, 0)), pen.lineTo((0, 600)), pen.lineTo((500, 0)), pen.closePath()
    font.setupGlyphOrder([".notdef", "ours"])
    font.setupCharacterMap({0x10FFF0: "ours"})
    font.setupGlyf(dict.fromkeys([".notdef", "ours"], pen.glyph()))
    font.setupHorizontalMetrics(dict.fromkeys([".notdef", "ours"], (600, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Ours", "styleName": "Regular", "psName": "Ours"})
    font.setupOS2(sTypoAscender=800, sTypoDescender=-200), font.setupPost()
    font.save(tmp_path / "ours.ttf")
    fontManager.addfont(tmp_path / "ours.ttf")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", UserWarning)
            plots.ideal_points(scratch).save(tmp_path / "whole.pdf")
    finally:
        fontManager.ttflist[:] = [f for f in fontManager.ttflist if f.name != "Ours"]
    assert b"+Ours" in (tmp_path / "whole.pdf").read_bytes()


def test_a_size_that_leaves_no_room_is_refused(db, tmp_path):
    with pytest.raises(InputError, match="width is in inches"):
        plots.paths(db, "moving", width=84)
    figure = plots.polarisation(db, "moving", width=2, height=2)
    figure.retitle("A title that runs on " * 20)
    with pytest.raises(InputError, match="no room for its axes at 2 by 2"):
        figure.save(tmp_path / "small.png")
    assert not list(tmp_path.iterdir())


def test_texts_group_by_party_and_by_year():
    rng = np.random.default_rng(0)
    texts = pd.DataFrame(
        {
            "doc_id": f"{party}{year}",
            "party": party,
            "year": year,
            "text": " ".join(rng.choice(["left", "right", "both"], 300, p=[p, 0.8 - p, 0.2])),
        }
        for party, p in (("Lab", 0.7), ("Con", 0.1), ("Lib", 0.4))
        for year in (1992, 1997, 2005)
    )
    with blank() as db:
        db.import_tables({"documents": texts})
        db.fit_scaling("m", method="wordfish", positive="Con1992")
        scores = texts.merge(db.sql("SELECT doc_id, score FROM scaling_scores").df())
        yearly, grouped, strips = (
            plots.text_scores(db, width=COLUMN, **options)
            for options in ({"by": "year"}, {"by": "party"}, {"by": "party", "names": False})
        )
    for party, own in scores.sort_values("year").groupby("party"):
        assert points(yearly, party) == list(zip(own.year, own.score, strict=True))
    assert [text.get_text() for text in drawn(grouped, "heading")] == ["Lab", "Lib", "Con"]
    assert [name[:3] for name in rows(grouped)] == ["Lab"] * 3 + ["Lib"] * 3 + ["Con"] * 3
    (means,) = drawn(strips, "means")
    assert [s[0, 0] for s in means.get_segments()] == pytest.approx(
        sorted(scores.groupby("party").score.mean())
    )
    for figure in (yearly, grouped, strips):
        assert_printable(figure)


@pytest.mark.slow
def test_each_sides_words_are_the_stored_ones(db):
    members = db.sql(
        "SELECT legislator_id, estimate FROM ideal_points WHERE model = 'plane' AND dim = 1"
    )
    db.import_tables({"documents": simulate_speeches(dict(members.fetchall()))})
    db.fit_text_ideal_points("floor", topics=8)
    ((left, right),) = db.sql(
        "SELECT left_words, right_words FROM text_topics WHERE topic = 2"
    ).fetchall()
    figure = plots.side_words(db, topic=2, width=COLUMN)
    assert set(rows(figure)[:3]) == set(left.split(", ")[:3])
    assert set(rows(figure)[3:]) == set(right.split(", ")[:3])
    assert_printable(plots.side_words(db, width=COLUMN))
    assert_printable(plots.speech_and_votes(db, against="plane", width=COLUMN))


@pytest.mark.slow
def test_a_bill_models_outlook_and_calibration_are_its_forecasts():
    with blank() as db:
        db.import_tables(simulate(chambers={"house": 40, "senate": 20}, bills=100, dead=400))
        db.fit_bill_model("moves", session="1")
        db.evaluate("forward", method="bills")
        chances = db.predict_bills("moves", as_of="2023-06-01").filter("p_enacted < 1").df()
        tenths = db.sql(
            "SELECT predicted, observed FROM bill_calibration WHERE outcome = 'enacted'"
        ).fetchall()
        outlook = plots.outlook(db, as_of="2023-06-01", top=5, width=COLUMN)
        calibration = plots.calibration(db, width=COLUMN)
    assert [x for x, _ in points(outlook, "Becomes law")] == chances.p_enacted.nlargest(5).tolist()
    assert np.array(points(calibration, "Becomes law")) == pytest.approx(np.array(tenths))
    assert_printable(outlook)
    assert_printable(calibration)
