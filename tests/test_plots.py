"""Every kind of plot, on the demo: it shows the stored figures, and can be printed."""

from functools import partial
from itertools import chain
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from commands import copy_demo, refusal, run
from databases import add_columns, blank, column
from matplotlib.image import imread
from pictures import assert_printable, drawn, key, labels, points, rows, small_print
from pypdf import PdfReader

import legisdb
from legisdb import InputError, plots, sql

ODD_NAME = r"Pat $\frac{$ <b>O'Neil"
DRAFT = "To raise the minimum wage"
COLUMN = 3.3
WIDENED = "legislators", "service", "bills", "documents", "rollcalls", "votes"
PLOTS = {
    "named": partial(plots.ideal_points, model="senate"),
    "ranked": partial(plots.ideal_points, model="house"),
    "map": plots.ideal_map,
    "cut": lambda db, **size: plots.ideal_map(db, rollcall=divided(db), **size),
    "paths": plots.paths,
    "polarisation": partial(plots.polarisation, model="moving"),
    "pivots": partial(plots.pivots, model="moving", share="3/5"),
    "one session's pivots": partial(plots.pivots, model="moving", share=0.6, session="2"),
    "issues": plots.issue_shifts,
    "curves": partial(plots.response_curves, model="unfolded"),
    "topics": plots.topics,
    "path": partial(plots.likelihood, names="ridge"),
    "evaluations": plots.likelihood,
    "calibration": plots.calibration,
    "tally": partial(plots.tally, model="bills", text=DRAFT),
    "rollcall": partial(plots.tally, rollcall="senate3-2"),
    **{m: partial(plots.word_scores, model=m) for m in ("ws", "fish", "bayes", "ridge")},
    **{f"{m} texts": partial(plots.text_scores, model=m) for m in ("ws", "bayes")},
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = copy_demo(tmp_path_factory.mktemp("plots"))
    with legisdb.connect(path) as db:
        db.execute("UPDATE legislators SET name = ? WHERE legislator_id = 'L0140'", [ODD_NAME])
        db.sql("""
            CALL fit_ideal_points('plane', chamber := 'house', session := '2', dims := 2);
            CALL fit_ideal_points('moving', chamber := 'senate', dynamic := true, draws := 50);
            CALL fit_ideal_points('issues', chamber := 'senate', issues := 'subject');
            CALL fit_ideal_points('unfolded', chamber := 'senate', shape := 'unfolding');
            CALL fit_vote_model('ridge', method := 'ridge', session := '2');
            CALL fit_vote_model('iptm', method := 'iptm', session := '2', topics := 8);
            CALL evaluate('p1', method := 'ridge', penalty := 1, session := '2', n_folds := 2);
            CALL evaluate('p9', method := 'ridge', penalty := 9, session := '2', n_folds := 2);
            CALL fit_scaling('ws', session := '2', from_discrimination := 'ridge');
            CALL fit_scaling('fish', session := '2', method := 'wordfish');
            CREATE TABLE labels AS SELECT bill_id AS doc_id, subject AS class FROM bills
            WHERE session = '2' AND subject IN ('labor', 'border');
            CALL fit_scaling('bayes', session := '2', method := 'naive_bayes', labels := 'labels');
        """)
        # A user's extra columns may have any name, ours included.
        names = {*chain(*sql.tables().values()), "x", "y", "label", "turn", "axis", "panel"}
        add_columns(db, WIDENED, names, "DATE")
    return path


@pytest.fixture
def db(path):
    with legisdb.connect(path, read_only=True) as database:
        yield database


def divided(db):
    closest = (
        "SELECT arg_min(rollcall_id, abs(n_yea - n_nay)) FROM rollcall_fit WHERE model = 'plane'"
    )
    return db.sql(closest).fetchall()[0][0]


def assert_fits_a_page(figure):
    assert len(points(figure)) >= 2
    assert_printable(figure)
    assert figure.get_figheight() <= 9.5


@pytest.mark.parametrize("name", PLOTS)
def test_each_plot_can_be_printed_in_a_column(db, name):
    assert_fits_a_page(PLOTS[name](db, width=COLUMN))


@pytest.mark.slow
@pytest.mark.parametrize("name", PLOTS)
def test_each_plot_can_be_printed_at_its_own_size_and_narrowed_afterwards(db, name):
    figure = PLOTS[name](db)
    assert_fits_a_page(figure)
    figure.set_size_inches(COLUMN, 4)
    assert_printable(figure)


def test_labels_stay_apart_when_crowded_and_resized(db, tmp_path):
    everyone = column(db, "SELECT legislator_id FROM member_fit WHERE model = 'plane'")
    figure, shown = plots.ideal_map(db, label=everyone), []
    for size in ((9, 8), (4, 4)):
        figure.set_size_inches(size)
        assert_printable(figure)
        shown.append(len(labels(figure)))
    assert shown[0] > shown[1] > 10
    with pytest.warns(UserWarning, match="no room to name"):
        figure.save(tmp_path / "crowd.svg")


def test_points_and_intervals_are_the_stored_ones(db):
    figure = plots.ideal_points(db, "senate")
    stored = db.sql("FROM legislator_scores WHERE model = 'senate' ORDER BY estimate").df()
    (axes,) = figure.axes
    assert [tick.get_text() for tick in axes.get_yticklabels()] == stored.name.tolist()
    bars = sorted((s for c in axes.collections for s in c.get_segments()), key=lambda s: s[0, 1])
    assert np.array(bars)[:, :, 0] == pytest.approx(stored[["ci_low", "ci_high"]].to_numpy())
    for party in "DR":
        xs = [x for x, _ in points(figure, party)]
        assert xs == stored.estimate[stored.party == party].tolist()
    looks = {n.get_label(): (n.get_color(), n.get_marker()) for n in drawn(figure, "points")}
    assert looks == {"_D": ("#0072B2", "o"), "_R": ("#D55E00", "^")}


def test_the_cutting_line_parts_the_yeas_from_the_nays(db):
    figure = plots.ideal_map(db, rollcall=divided(db))
    (line,), (arrow,) = drawn(figure, "cut"), [t for t in figure.axes[0].texts if not t.get_text()]
    start, along = np.array(line.get_xy1()), np.subtract(line.get_xy2(), line.get_xy1())
    normal = np.array([-along[1], along[0]])
    normal *= np.sign(normal @ arrow.xyann)
    right = sum(
        (((voters.get_xydata() - start) @ normal > 0) == (voters.get_mfc() != "white")).sum()
        for voters in drawn(figure, "points")
        if voters.get_label() != "_Neither"
    )
    fitted = "SELECT n_correct FROM rollcall_fit WHERE model = 'plane' AND rollcall_id = ?"
    assert [(right,)] == db.sql(fitted, [divided(db)]).fetchall()


def test_likelihood_shows_the_stored_figures(db):
    losses = db.sql("SELECT -log_loss FROM evaluations WHERE method = 'ridge' ORDER BY evaluation")
    assert points(plots.likelihood(db)) == [
        (penalty, pytest.approx(y)) for penalty, (y,) in zip((1, 9), losses.fetchall(), strict=True)
    ]


def test_a_tally_marks_its_interval_and_the_yeas_needed(db):
    draft = {"text": DRAFT, "chamber": "senate", "requires": "2/3 of seats"}
    total = db.predict_text_tally("bills", **draft).df().iloc[0]
    figure = plots.tally(db, "bills", **draft)
    assert tuple(figure.axes[0].lines[0].get_xdata()) == (total.yeas_low, total.yeas_high)
    assert total.seats == 40
    assert [line.get_xdata()[0] for line in drawn(figure, "needed")] == [27, 27]
    assert [text.get_text() for text in figure.axes[0].texts] == ["27 needed"]


def test_a_draft_with_no_chance_of_passing_says_why(db):
    figure = plots.tally(db, "bills", "Zygomorphic quokkas xylophone", chamber="senate")
    assert "chance of passing unknown" in figure.axes[0].get_title()
    assert "sponsor" in small_print(figure)


def test_medians_and_pivots_have_the_views_intervals(db):
    def bars(axes):
        segments = (
            s for c in axes.collections if hasattr(c, "get_segments") for s in c.get_segments()
        )
        return np.array(sorted(tuple(segment[:, 1]) for segment in segments))

    def stored(source):
        return pytest.approx(
            np.array(db.sql(f"SELECT ci_low, ci_high FROM {source} ORDER BY 1").fetchall())
        )

    medians, gaps = plots.polarisation(db, "moving").axes
    assert bars(medians) == stored("party_medians WHERE model = 'moving'")
    assert bars(gaps) == stored("polarisation WHERE model = 'moving'")
    figure = plots.pivots(db, share="2/3")
    assert bars(figure.axes[0]) == stored(
        "pivot_intervals('moving', share := 2/3) WHERE quantity <> 'gridlock'"
    )
    assert key(figure) == ["Median", "Lower 2/3 pivot", "Upper 2/3 pivot"]
    assert max(y for _, y in points(figure, "Lower 2/3 pivot")) < min(
        y for _, y in points(figure, "Upper 2/3 pivot")
    )


def test_a_members_shifts_are_the_stored_ones(db):
    stored = db.sql("FROM issue_departures WHERE legislator_id = 'L0140' ORDER BY shift").df()
    figure = plots.issue_shifts(db, label="L0140")
    assert rows(figure) == stored.issue.tolist()
    assert [x for x, _ in points(figure)] == stored["shift"].tolist()


def test_an_unfolded_curve_passes_through_the_fitted_chances(db):
    bent = "SELECT arg_max(rollcall_id, abs(bend_low) + abs(bend_high)) FROM rollcall_params"
    ((rollcall,),) = db.sql(bent).fetchall()
    fitted = db.sql(
        """SELECT estimate, p_yea, position
        FROM fitted_votes JOIN ideal_points USING (model, legislator_id)
        WHERE model = 'unfolded' AND rollcall_id = ?""",
        [rollcall],
    ).df()
    figure = plots.response_curves(db, "unfolded", rollcall=rollcall)
    (curve,) = drawn(figure, "yea")
    assert np.interp(fitted.estimate, *curve.get_data()) == pytest.approx(fitted.p_yea, abs=1e-3)
    above = sorted(x for x, y in points(figure) if y > 1)
    assert above == sorted(fitted.estimate[fitted.position == "yea"])


def test_a_saved_figure_is_exactly_as_wide_as_asked_and_can_be_grey(path, tmp_path):
    with mpl.rc_context({"savefig.bbox": "tight", "font.size": 30, "pdf.fonttype": 3}):
        for name in ("f.pdf", "f.png"):
            options = "--width", COLUMN, "--dpi", 300, "--grey", "--xlabel", "Term"
            run("plot", path, "paths", *options, "-o", tmp_path / name)
    pixels = imread(tmp_path / "f.png")
    assert pixels.shape[1] == 990
    assert np.ptp(pixels[..., :3], axis=2).max() == 0
    (page,) = PdfReader(tmp_path / "f.pdf").pages
    assert float(page.mediabox.width) == pytest.approx(COLUMN * 72)
    assert "Term" in page.extract_text()
    for font in page["/Resources"]["/Font"].values():
        (embedded,) = font.get_object()["/DescendantFonts"]
        assert "/FontFile2" in embedded.get_object()["/FontDescriptor"]


def test_the_shell_writes_each_format_with_names_as_text(path, tmp_path):
    before = dict(mpl.rcParams)
    for format_ in ("png", "svg", "pdf"):
        options = "-o", tmp_path / f"s.{format_}", "--title", "$5 or $6"
        run("plot", path, "ideal-points", "senate", *options)
    assert (tmp_path / "s.png").read_bytes().startswith(b"\x89PNG")
    assert {ODD_NAME, "$5 or $6"} <= set(ElementTree.parse(tmp_path / "s.svg").getroot().itertext())
    assert "O'Neil" in PdfReader(tmp_path / "s.pdf").pages[0].extract_text()
    assert dict(mpl.rcParams) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ideal-points"], "Name one of: bills, house"),
        (["map", "senate"], "--dims 2). 'senate' is not one of: plane"),
        (["map", "--rollcall", "nope"], "no cutting line for 'nope'"),
        (["ideal-points", "senate", "--label", "Pat Oneil"], "no such member"),
        (["ideal-points", "senate", "--dim", "2"], "no dim 2. It has: 1"),
        (["topics", "--rollcall", "x"], "does not take --rollcall"),
        (["tally"], "either a draft or a roll call"),
        (["words", "ws", "--label", "wagee"], "Did you mean 'wage'"),
        (["pivots", "--share", "1/3"], "share is from 1/2 to 1"),
        (["issues", "--issue", "labour"], "Did you mean 'labor'"),
        (["switchers"], "--by-party"),
        (["texts", "ws", "--by", "region"], "have no region"),
        (["map", "--rollcall", "a", "--rollcall", "b"], "takes one --rollcall"),
        (["curves", "senate", "--rollcall", "nope"], "did not fit the roll call 'nope'"),
        (["paths", "-o", "p.jpg"], ".png, .svg or .pdf"),
    ],
)
def test_a_refusal_says_what_would_work(path, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert message in refusal("plot", path, *arguments)
    assert not list(tmp_path.iterdir())


def test_the_export_takes_every_kind_of_model(db, tmp_path):
    ((_, exported, *_),) = db.export_models(tmp_path / "all.duckdb").fetchall()
    assert len(exported) == len(db.sql("FROM models"))


def test_votes_alone_can_be_drawn(db):
    with blank() as bare:
        with pytest.raises(InputError, match="the file has none"):
            plots.ideal_points(bare)
        bare.import_tables({"votes": db.sql("FROM votes WHERE rollcall_id LIKE 's%-1'").df()})
        bare.fit_ideal_points("v", dims=2, se=False)
        assert len(points(plots.ideal_points(bare))) == len(points(plots.ideal_map(bare))) == 40
