"""Plots of how well forecasts do on what was held out."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, NullLocator, PercentFormatter

from legisdb import Database
from legisdb.errors import InputError, suggest
from legisdb.models.declaration import TOPICS
from legisdb.models.registry import able_to
from legisdb.plots._data import Names, choose, frame, listed, marked, suited
from legisdb.plots._figure import Plot, styled
from legisdb.plots._looks import GREY, INK, Look, by_look, handles, looks_of, points
from legisdb.plots.forecasts import STAGES


@styled
def likelihood(
    db: Database, names: Names = None, *, width: float | None = None, height: float | None = None
) -> Plot:
    """Held-out log likelihood against the penalty or the number of topics.

    `names` are evaluations made with a fixed `penalty` or with `iptm`, drawn session by session,
    or regressions, whose penalties were tried in training. By default, all such evaluations.
    """
    rows = frame(db, "evaluations:likelihood", with_topics=able_to(TOPICS))
    for name in set(listed(names)) - set(rows.name):
        raise InputError(
            f"{name!r} is not a regression with a penalty path, nor an evaluation of iptm or of a "
            f"fixed penalty.{suggest(name, rows.name)}"
        )
    if rows.empty:
        raise InputError(
            "This plot needs a ridge or lasso model, or evaluations at several settings."
        )
    if names:
        rows = rows[rows.name.isin(listed(names))]
    else:
        evaluated, paths = rows[rows.chosen.isna()], rows[rows.chosen.notna()]
        rows = evaluated if evaluated.name.nunique() > 1 or paths.empty else paths
    clash = rows[rows.duplicated(["panel", "series", "x"], keep=False)]
    if len(clash):
        raise InputError(
            f"{' and '.join(clash.name.unique()[:2])} have the same method and setting, and would "
            "be drawn as one. Name the evaluations to draw."
        )
    methods = list(rows.groupby("panel"))
    figure = Plot("Held-out log likelihood", width, height, (3.6, 0.4 + 2 * len(methods)))
    panels = figure.panels(len(methods), sharey=True)
    looks, extra = looks_of(sorted(set(rows.series))), {}
    for axes, (method, tried) in zip(panels, methods, strict=True):
        for line, look in by_look(tried.sort_values("x"), "series", looks):
            axes.plot(line.x, line.y, **look.line())
            points(axes, line, look)
        if len(best := tried[tried.chosen.fillna(False).astype(bool)]):
            (extra["Chosen"],) = axes.plot(
                best.x, best.y, "o", ms=8, mfc="none", mec=INK, mew=0.8, label="Chosen"
            )
        if tried.baseline.notna().any():
            baseline = np.average(tried.baseline, weights=tried.n_votes)
            extra["Always yea"] = axes.axhline(baseline, color=GREY, lw=0.8, label="Always yea")
        axes.set_xscale("log", base=2 if tried.axis.iloc[0] == "Topics" else 10)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:g}"))
        axes.xaxis.set_minor_locator(NullLocator())
        if tried.x.nunique() <= 7:
            axes.set_xticks(tried.x.unique(), [f"{x:.3g}" for x in tried.x.unique()])
        axes.set(title=method, xlabel=tried.axis.iloc[0])
        axes.grid()
        if axes is panels[0] or figure.stacks(len(methods)):
            axes.set_ylabel("Log likelihood per vote\n(higher is better)")
    figure.key(*handles(looks, rows.series, lined=True), *extra.values())
    is_model = rows.chosen.notna()
    return marked(db, figure, *rows.name[is_model], evaluations=rows.name[~is_model])


@styled
def calibration(
    db: Database,
    evaluations: Names = None,
    *,
    width: float | None = None,
    height: float | None = None,
) -> Plot:
    """What happened against the forecast chance: of held-out yeas, or of bills' stages.

    By default, every evaluation of votes; if there is none, of bills.
    """
    of_bills = suited(db, "bill_calibration")
    of_votes = [name for name in suited(db, "calibration") if name not in of_bills]
    names = listed(evaluations) or of_votes or of_bills or [""]
    names = list(dict.fromkeys(choose(db, "calibration", name, "an evaluation") for name in names))
    if len({name in of_bills for name in names}) > 1:
        raise InputError("Evaluations of votes and of bills cannot share a plot. Name one sort.")
    title = "Calibration" + (f": {names[0]}" if len(names) == 1 else "")
    draw = _of_bills if names[0] in of_bills else _of_votes
    return marked(db, draw(db, names, title, width, height), evaluations=names)


def _against_the_diagonal(
    figure: Plot, axes: Axes, rows: pd.DataFrame, looks: dict[str, Look], reach: float
) -> None:
    (diagonal,) = axes.plot([0, reach], [0, reach], color=GREY, lw=0.7, label="Perfect")
    for bins, look in by_look(rows, "series", looks):
        axes.plot(bins.x, bins.y, **look.line(0.9))
        if "ci_low" in bins:
            axes.vlines(bins.x, bins.ci_low, bins.ci_high, look.colour, lw=0.6, alpha=0.7)
        points(axes, bins, look, 3.8)
    axes.set(xlim=(-0.02 * reach, 1.02 * reach), ylim=(-0.02 * reach, 1.02 * reach))
    for each in figure.axes:
        each.grid()
        each.xaxis.set_major_formatter(PercentFormatter(1, 0))
        each.yaxis.set_major_formatter(PercentFormatter(1, 0))
    figure.key(*handles(looks, rows.series, lined=True), diagonal)


def _of_votes(
    db: Database, names: list[str], title: str, width: float | None, height: float | None
) -> Plot:
    rows = pd.concat(frame(db, "evaluations:calibration", name=name) for name in names)
    figure, looks = Plot(title, width, height, (5.6, 3.6), 5.5), looks_of(names)
    top, bottom = figure.subplots(2, 1, sharex=True, height_ratios=[4, 1])
    _against_the_diagonal(figure, top, rows, looks, 1)
    for bins, look in by_look(rows, "series", looks):
        bottom.plot(bins.x, bins.n_votes / bins.n_votes.sum(), **look.dots(2.5) | look.line(0.9))
    top.set_ylabel("Share that were yeas")
    bottom.set(xlabel="Forecast chance of a yea", ylabel="Share of\nall votes", ylim=(0, None))
    figure.align_ylabels()
    return figure


def _of_bills(
    db: Database, names: list[str], title: str, width: float | None, height: float | None
) -> Plot:
    rows = pd.concat(frame(db, "evaluations:bill_calibration", name=name) for name in names)
    rows["series"] = rows.outcome.map(STAGES) + (", " + rows.evaluation if len(names) > 1 else "")
    figure = Plot(title, width, height, (5, 3.1), 5.5)
    axes = figure.subplots()
    reach = min(1.05 * max(rows.x.max(), rows.ci_high.max(), 0.1), 1)
    _against_the_diagonal(figure, axes, rows, looks_of(rows.series), reach)
    axes.set(xlabel="Forecast chance", ylabel="Share of bills that got so far")
    figure.note("Each point is a tenth of the held-out bills, with a 95% interval.")
    return figure
