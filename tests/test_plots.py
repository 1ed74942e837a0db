from itertools import chain, combinations
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from commands import copy_demo, refusal, run
from pypdf import PdfReader

import legisdb
from legisdb import InputError, plots, sql

ODD_NAME = r"Pat $\frac{$ <b>O'Neil"
DRAFT = "To raise the minimum wage"
PLOTS = {
    "named": lambda db: plots.ideal_points(db, "senate"),
    "ranked": lambda db: plots.ideal_points(db, "house"),
    "map": lambda db: plots.ideal_map(db),
    "cut": lambda db: plots.ideal_map(db, rollcall=divided(db)),
    "paths": lambda db: plots.paths(db),
    "polarisation": lambda db: plots.polarisation(db, "moving"),
    "topics": lambda db: plots.topics(db),
    "path": lambda db: plots.likelihood(db, "ridge"),
    "evaluations": lambda db: plots.likelihood(db),
    "calibration": lambda db: plots.calibration(db),
    "tally": lambda db: plots.tally(db, "bills", DRAFT),
    "rollcall": lambda db: plots.tally(db, rollcall="senate3-2"),
    **{m: lambda db, m=m: plots.word_scores(db, m) for m in ("ws", "fish", "bayes", "ridge")},
    **{f"{m} texts": lambda db, m=m: plots.text_scores(db, m) for m in ("ws", "bayes")},
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = copy_demo(tmp_path_factory.mktemp("plots"))
    with legisdb.connect(path) as db:
        db.execute("UPDATE legislators SET name = ? WHERE legislator_id = 'L0140'", [ODD_NAME])
        db.sql("""
            CALL fit_ideal_points('plane', chamber := 'house', session := '2', dims := 2);
            CALL fit_ideal_points('moving', chamber := 'senate', dynamic := true);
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
        names = {*chain(*sql.tables().values()), "x", "y", "label", "tip", "axis", "panel"}
        for table in ("legislators", "service", "bills", "documents", "rollcalls", "votes"):
            added = sorted(names - set(db.sql(f"FROM {table}").columns))
            extra = "".join(f', NULL::DATE AS "{name}"' for name in added)
            db.execute(f"CREATE OR REPLACE TABLE {table} AS SELECT * {extra} FROM {table}")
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


def labels(axes):
    return [text for text in axes.texts if text.get_gid() == "label" and text.get_visible()]


def assert_legible(figure):
    figure.draw_without_rendering()
    for axes in figure.axes:
        for texts in (labels(axes), axes.get_yticklabels()):
            boxes = [text.get_window_extent() for text in texts]
            assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
        for text in labels(axes):
            assert all(axes.bbox.contains(*p) for p in text.get_window_extent().get_points())


@pytest.mark.parametrize("name", PLOTS)
def test_each_plot_draws_with_no_label_on_another(db, name):
    figure = PLOTS[name](db)
    assert len(figure.tips) >= 2
    assert_legible(figure)


def test_labels_stay_apart_when_crowded_and_resized(db):
    everyone = [
        id_
        for (id_,) in db.sql(
            "SELECT legislator_id FROM member_fit WHERE model = 'plane'"
        ).fetchall()
    ]
    figure, shown = plots.ideal_map(db, label=everyone), []
    for size in ((9, 8), (4, 4)):
        figure.set_size_inches(size)
        assert_legible(figure)
        shown.append(len(labels(figure.axes[0])))
    assert shown[0] > shown[1] > 10


def test_points_and_intervals_are_the_stored_ones(db):
    figure = plots.ideal_points(db, "senate")
    stored = db.sql("FROM legislator_scores WHERE model = 'senate' ORDER BY estimate").df()
    (axes,) = figure.axes
    assert [tick.get_text() for tick in axes.get_yticklabels()] == stored.name.tolist()
    bars = sorted((s for c in axes.collections for s in c.get_segments()), key=lambda s: s[0, 1])
    assert np.array(bars)[:, :, 0] == pytest.approx(stored[["ci_low", "ci_high"]].to_numpy())
    drawn = {
        (line.get_color(), line.get_marker()): list(line.get_xdata())
        for line in axes.lines
        if len(line.get_xdata())
    }
    assert drawn == {
        ("#0072B2", "o"): stored.estimate[stored.party == "D"].tolist(),
        ("#D55E00", "^"): stored.estimate[stored.party == "R"].tolist(),
    }


def test_the_cutting_line_parts_the_yeas_from_the_nays(db):
    figure = plots.ideal_map(db, rollcall=divided(db))
    line, (arrow,) = figure.axes[0].lines[-1], [t for t in figure.axes[0].texts if not t.get_text()]
    start, along = np.array(line.get_xy1()), np.subtract(line.get_xy2(), line.get_xy1())
    normal = np.array([-along[1], along[0]])
    normal *= np.sign(normal @ arrow.xyann)
    voters = [tip for tip in figure.tips if tip.text.endswith(("yea", "nay"))]
    right = sum((((t.x, t.y) - start) @ normal > 0) == t.text.endswith("yea") for t in voters)
    fitted = "SELECT n_correct FROM rollcall_fit WHERE model = 'plane' AND rollcall_id = ?"
    assert [(right,)] == db.sql(fitted, [divided(db)]).fetchall()


def test_likelihood_and_tally_show_the_stored_figures(db):
    losses = db.sql("SELECT -log_loss FROM evaluations WHERE method = 'ridge' ORDER BY evaluation")
    assert [(t.x, t.y) for t in plots.likelihood(db).tips] == [
        (penalty, pytest.approx(y)) for penalty, (y,) in zip((1, 9), losses.fetchall(), strict=True)
    ]
    (interval,) = (
        db.predict_text_tally("bills", DRAFT, chamber="house")
        .select("yeas_low, yeas_high")
        .fetchall()
    )
    bar = plots.tally(db, "bills", DRAFT, chamber="house").axes[0].lines[0]
    assert tuple(bar.get_xdata()) == interval


def test_the_shell_writes_each_format_with_names_as_text(path, tmp_path):
    before = dict(mpl.rcParams)
    for format_ in ("png", "svg", "pdf"):
        run(
            "plot",
            path,
            "ideal-points",
            "senate",
            "-o",
            tmp_path / f"s.{format_}",
            "--title",
            "$5 or $6",
        )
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
        (["ideal-points", "senate", "--dim", "2"], "no dim 2. It has 1"),
        (["topics", "--rollcall", "x"], "does not take --rollcall"),
        (["tally"], "either a draft or a roll call"),
        (["words", "ws", "--label", "wagee"], "Did you mean 'wage'"),
        (["paths", "-o", "p.jpg"], ".png, .svg or .pdf"),
    ],
)
def test_a_refusal_says_what_would_work(path, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert message in refusal("plot", path, *arguments)
    assert not list(tmp_path.iterdir())


def test_the_report_and_export_take_every_kind_of_model(db, tmp_path):
    page = plots.report(db, tmp_path / "report.html").read_text(encoding="utf-8")
    for title in (
        "Topics: iptm",
        "Paths over time: moving",
        "Text scores: bayes",
        "Word scores: ws",
    ):
        assert f'alt="{title}"' in page
    ((_, exported, *_),) = db.export_models(tmp_path / "all.duckdb").fetchall()
    assert len(exported) == len(db.sql("FROM models")) == page.count("<h2>Model ")


def test_votes_alone_can_be_drawn(db):
    with legisdb.connect() as bare:
        with pytest.raises(InputError, match="the file has none"):
            plots.ideal_points(bare)
        bare.import_tables({"votes": db.sql("FROM votes WHERE rollcall_id LIKE 's%-1'").df()})
        bare.fit_ideal_points("v", dims=2, se=False)
        assert len(plots.ideal_points(bare).tips) == len(plots.ideal_map(bare).tips) == 40
