"""`fit_ideal_points`: what is stored of a fit, and what its notes say."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa
from scipy import sparse

from legisdb.data import scope
from legisdb.data.vote_matrix import Record
from legisdb.errors import FitError
from legisdb.kernels import Array
from legisdb.limits import require_memory
from legisdb.models.fitting import Plan
from legisdb.models.ideal_points import draws, filters, inputs, rebels
from legisdb.models.ideal_points.drift import RandomWalk
from legisdb.models.ideal_points.estimate import Scaling, estimate, solver_options
from legisdb.models.ideal_points.scale import Z_95, described, trace_table
from legisdb.models.ideal_points.uncertainty import EXACT_UP_TO, Errors, joint_errors, warp_errors
from legisdb.models.options import Options
from legisdb.models.stored import StoredModel
from legisdb.numeric.arrays import places
from legisdb.storage.catalog import Fit
from legisdb.storage.job import Job

_LEAST_SPREAD = 0.05  # the share of the members' variance that the votes must show
_HELD = "held at zero by its sign: the votes alone put it on the other side"


def plan(job: Job, options: Options) -> Plan:
    """Read the votes."""
    read = inputs.read(job, options)

    def prepare() -> Callable[[], Fit]:
        if options["by_party"]:
            job.rows("ideal_points:add_party")
        return partial(fit, read, dict(options))

    return Plan(read.fingerprint, prepare)


def fingerprint(job: Job, model: StoredModel) -> str:
    def read() -> str:
        return inputs.read(job, model.options).fingerprint

    if model.options["issues"] is not None:  # they may be a model's, which this job fits again
        return read()
    # Models that differ only in how they were fitted share one reading.
    choosing = *scope.LEVELS, "votes", "venue", "abstain", "by_party"
    return job.once(repr(["ideal points", *(model.options[name] for name in choosing)]), read)


def fit(read: inputs.VoteInputs, options: Options) -> Fit:
    """Ideal points with standard errors and draws, and the roll calls' parameters."""
    people, dropped = filters.informative(read.record, options)
    filters.require_one_scale(people, options["dims"])
    names, weights = (None, None) if read.issues is None else _weights(read.issues, people)
    scaling = estimate(people, read.hints, weights, options)
    tables = _tables(scaling)
    tables |= {"fit_trace": trace_table(scaling.scale.solution.trace), "dropped": dropped}
    if weights is not None:
        tables |= _issue_tables(scaling, names, weights)
    cohorts = len(
        set(zip(*(people.rollcalls[level].to_pylist() for level in scope.LEVELS), strict=True))
    )
    se, drawn, lack = _uncertainty(scaling, cohorts, options)
    points = tables["ideal_points"]
    if se is not None:
        x, se = points["estimate"].to_numpy(), se.ravel()
        for name, values in (("se", se), ("ci_low", x - Z_95 * se), ("ci_high", x + Z_95 * se)):
            points = points.append_column(name, pa.array(values, mask=scaling.held.ravel()))
    if drawn is not None:
        tables["ideal_point_draws"] = draws.as_rows(drawn, points)
    flagged = _flagged(scaling, options)
    caveats = np.full(scaling.held.shape, lack, object)
    caveats[flagged], caveats[scaling.held] = rebels.CAVEAT, _HELD
    points = points.append_column("caveat", pa.array(caveats.ravel(), pa.string()))
    far_wing = flagged[:, None] & ~scaling.held
    tables["ideal_points"] = points.append_column("far_wing", pa.array(far_wing.ravel()))

    approximate = se is not None and se.size > EXACT_UP_TO
    notes = _notes(scaling, options, cohorts, read.n_ignored, flagged) | {
        "Standard errors are approximate at this size.": approximate,
        f"{lack and lack[0].upper() + lack[1:]}.": lack is not None,
    }
    facts = people.facts() | scaling.scale.facts()
    facts["n_legislators"] = len(people.members["legislator_id"].unique())
    facts["method"] = "dynamic" if options["dynamic"] else "static"
    facts["note"] = " ".join(text for text, applies in notes.items() if applies) or None
    return Fit(tables, facts)


def _tables(scaling: Scaling) -> dict[str, pa.Table]:
    scale, likelihood = scaling.scale, scaling.likelihood
    members, rollcalls = scale.solution.members, scale.solution.rollcalls
    tables = described(scaling.record, *scale.reported(), likelihood.goodness(members, rollcalls))
    for name, values in likelihood.columns(rollcalls, scale.matrix, scale.shift).items():
        column = pa.array(np.repeat(values, members.free))
        tables["rollcall_params"] = tables["rollcall_params"].append_column(name, column)
    return tables


def _uncertainty(
    scaling: Scaling, cohorts: int, options: Options
) -> tuple[Array | None, Array | None, str | None]:
    """Returns (standard errors, draws, why there are none of either if they were wanted)."""
    scale, fit = scaling.scale, scaling.scale.solution
    n, dims = fit.members.points.shape
    wants_se = options["se"] and options["posterior"] == "joint"
    n_draws = options["draws"] or options["bootstrap"]
    if not wants_se and not n_draws:
        return None, None, None
    require_memory(200 * n_draws * n * dims, "Storing the draws", "Lower bootstrap or draws.")
    lack = "no standard errors or draws: "
    if n <= dims + 1:
        return None, None, f"{lack}fixing the scale takes all that {n} estimates can show"
    if len(scaling.record.rollcalls) <= dims:
        return None, None, f"{lack}there are no more divided roll calls than dimensions"
    spreads = np.linalg.eigvalsh(np.atleast_2d(np.cov(fit.members.points.T)))
    if spreads[0] < _LEAST_SPREAD:
        return None, None, f"{lack}the votes hardly tell the members apart on some dimension"
    n_people = len(scaling.record.members["legislator_id"].unique())
    own = joint_errors(scaling.likelihood.for_errors(), fit, cohorts, n_people)
    if scaling.shifts is not None:
        own += Errors([sparse.diags_array(np.sqrt(scaling.shifts.position_variance), format="csr")])
    biases = scaling.link_errors + warp_errors(fit.members.points, scaling.likelihood.voters)
    biases += Errors([scaling.likelihood.shape_errors(fit.members, fit.rollcalls)])
    if not scale.anchored:
        # Estimates that correlate r with the truth have sd r. Stretched to sd 1, their mean square
        # error is 2 (1 - r), not the (1 - r^2) / r^2 that stretching the errors would give.
        r = min(np.sqrt(spreads.mean()), 1)
        own = own.times(r * np.sqrt(2 / (1 + r)))
    errors = own + biases
    se = errors.standard_errors(fit.members, scale.matrix, scale.anchored)
    drawn = None
    if options["draws"]:
        drawn = draws.from_posterior(scale, errors, n_draws, options["seed"])
    elif options["bootstrap"]:
        drawn = draws.from_bootstrap(
            scaling.likelihood, scale, own, biases, solver_options(options), options
        )
    return se if wants_se else None, drawn, None


def _flagged(scaling: Scaling, options: Options) -> Array:
    """Who may be in the middle only because a far wing and the other party vote alike."""
    fit = scaling.scale.solution
    if options["dims"] > 1 or options["abstain"] == "middle" or options["shape"] == "unfolding":
        return np.zeros(len(fit.members.mean), bool)
    return rebels.wings(scaling.record, fit.members.points[:, 0], fit.rollcalls.mean) != 0


def _notes(
    scaling: Scaling, options: Options, cohorts: int, n_ignored: int, flagged: Array
) -> dict[str, bool]:
    """Each sentence that `models.note` may have, and whether it applies."""
    fit = scaling.scale.solution
    drift = fit.member_prior.drift if isinstance(fit.member_prior, RandomWalk) else 0.0
    moves = fit.member_prior.walk is not None and fit.member_prior.walk.ties.any()
    n_flagged = len(scaling.record.members["legislator_id"].filter(flagged).unique())
    return {
        "One estimate for each member and session, on a random walk.": options["dynamic"],
        f"Estimated drift: {drift:.3f}.": options["drift"] is None and moves,
        f"Pooled: one estimate for each member across {cohorts} chambers and sessions.": (
            cohorts > 1 and not options["dynamic"]
        ),
        "Some of the votes are weakly linked to the rest, which widens the intervals; "
        "per := gives each group its own scale.": bool(scaling.link_errors.factors),
        f"Abstentions ignored: {n_ignored:,}; abstain := 'middle' counts them.": n_ignored > 0,
        f"Members who may be from a far wing, not moderates: {n_flagged}; see their caveat.": (
            n_flagged > 0
        ),
        "The given start led to a worse optimum, so it was not used.": scaling.beat_given_start,
        f"Estimates held at zero by signs: {scaling.held.sum()}.": scaling.held.any(),
        "No standard errors: a factorised posterior's are too small.": (
            options["posterior"] == "factorised"
        ),
        "Not converged: raise max_iterations.": not fit.converged,
    }


def _weights(issues: pa.Table, record: Record) -> tuple[pa.Array, Array]:
    """The issues of the record's roll calls, and (roll calls, issues) of their weights."""
    rows = places(issues["rollcall_id"], record.rollcalls["rollcall_id"])
    kept = issues.filter(rows >= 0)
    if not len(kept):
        raise FitError("issues names no divided roll call, so no shift can be estimated.")
    names = kept["issue"].unique().sort()
    n_rollcalls, n_members = record.votes.shape
    size = 10 * record.votes.nnz + len(names) * (16 * n_rollcalls + 24 * n_members * len(names))
    require_memory(size, f"A model of {len(names)} issues", "Take one session, or fewer issues.")
    weights = np.zeros((n_rollcalls, len(names)))
    weights[rows[rows >= 0], places(kept["issue"], names)] = kept["weight"].to_numpy()
    return names, weights


def _issue_tables(scaling: Scaling, names: pa.Array, weights: Array) -> dict[str, pa.Table]:
    """Rows for `issue_positions` and `rollcall_issues`."""
    assert scaling.shifts is not None
    record, stretch = scaling.record, scaling.scale.matrix.item()
    n_votes = (abs(record.votes).T @ weights).ravel()
    member, issue = np.divmod(np.arange(len(n_votes)), len(names))
    shifts = {
        "legislator_id": record.members["legislator_id"].take(member),
        "issue": names.take(issue),
        "shift": pa.array(scaling.shifts.mean.ravel() * stretch, mask=n_votes == 0),
        "se": pa.array(np.sqrt(scaling.shifts.variance).ravel() * abs(stretch), mask=n_votes == 0),
        "n_votes": n_votes,
    }
    if "sat_for" in record.members.column_names:
        shifts["sat_for"] = record.members["sat_for"].take(member)
    rollcall, issue = np.nonzero(weights)
    used = {
        "rollcall_id": record.rollcalls["rollcall_id"].take(rollcall),
        "issue": names.take(issue),
        "weight": weights[rollcall, issue],
    }
    return {"issue_positions": pa.table(shifts), "rollcall_issues": pa.table(used)}
