"""How often 95% intervals hold the true ideal point, in simulated chambers."""

import argparse
from collections.abc import Iterator

import numpy as np
from scipy import linalg

import legisdb
from legisdb.simulate import simulate_votes

# (members, roll calls, share absent)
SIZES = [
    (9, 300, 0.05),
    (30, 200, 0.1),
    (50, 500, 0.05),
    (100, 500, 0.05),
    (100, 100, 0.3),
    (435, 600, 0.5),
]
LARGE = [(2000, 400, 0.3)]
KINDS = ("weak", "sharp", "polarised", "two dimensions")


def covered(
    db: legisdb.Database, kind: str, members: int, rollcalls: int, absent: float, seed: int
) -> Iterator[bool]:
    rng = np.random.default_rng([seed, members, rollcalls])
    dims = 2 if kind == "two dimensions" else 1
    truth = rng.normal(size=(members, dims))
    if kind == "polarised":
        truth = rng.choice([-1, 1], (members, 1)) + 0.4 * truth
    truth -= truth.mean(axis=0)
    truth = truth @ np.linalg.inv(linalg.sqrtm(np.atleast_2d(np.cov(truth.T))))
    if kind in ("sharp", "polarised"):
        slope = rng.choice([-1, 1], (rollcalls, 1)) * rng.uniform(1, 6, (rollcalls, 1))
        difficulty = -slope[:, 0] * rng.normal(0, 0.7, rollcalls)
    else:
        slope = rng.normal(0, [1.5] if dims == 1 else [2.5, 1.5], (rollcalls, dims))
        difficulty = rng.normal(0, 1, rollcalls)
    votes = simulate_votes(truth, slope, difficulty, 1 - absent, seed)
    db.fit_ideal_points("m", votes=votes, dims=dims, replace=True)
    rows = db.sql("SELECT estimate, ci_low, ci_high FROM ideal_points ORDER BY legislator_id, dim")
    estimate, low, high = (column.reshape(-1, dims) for column in rows.fetchnumpy().values())
    truth = truth @ linalg.orthogonal_procrustes(truth, estimate)[0]
    yield from ((low <= truth) & (truth <= high)).ravel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--intervals", type=int, default=3000, help="about this many for each cell")
    intervals = parser.parse_args().intervals
    print("| Members | Roll calls | Absent |", " | ".join(KINDS), "|")
    with legisdb.connect() as db:
        for members, rollcalls, absent in SIZES + LARGE:
            seeds = range(min(-(-intervals // members), 100))
            shares = [
                np.mean(
                    [
                        hit
                        for seed in seeds
                        for hit in covered(db, kind, members, rollcalls, absent, seed)
                    ]
                )
                for kind in KINDS
            ]
            cells = " | ".join(f"{100 * share:.1f}" for share in shares)
            print(f"| {members} | {rollcalls} | {absent:.0%} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
