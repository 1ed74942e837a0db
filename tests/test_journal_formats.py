"""Results as LaTeX tables and Stata files."""

import pandas as pd
from commands import run


def test_latex_keeps_text_as_text():
    query = r"""FROM (VALUES ('[a] 5% & \input{x}', -1.25, 1e-9::DOUBLE), ('a--b', NULL, 2))
        t(my_name, x, y)"""
    assert run("sql", ":memory:", query, "--format", "latex").splitlines()[1:] == [
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"my\_name & x & y \\",
        r"\midrule",
        r"{[}a{]} 5\% \& \textbackslash{}input\{x\} & $-1.25$ & $1.0 \times 10^{-9}$ \\",
        r"a-{}-b &  & $2.000$ \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_a_long_latex_table_breaks_across_pages(tmp_path):
    run("sql", ":memory:", "FROM range(41)", "-o", tmp_path / "t.tex")
    assert r"\begin{longtable}{r}" in (tmp_path / "t.tex").read_text()


def test_stata_gets_every_value(tmp_path):
    query = """
        SELECT *, NULL::VARCHAR AS nothing, repeat('x', 3000) AS long_text FROM (VALUES
            ('Łukasz', 7, 9007199254740993, 3000000000, 0.1::DOUBLE, true, DATE '1789-03-04', [1]),
            (NULL, NULL, 1, NULL, 'inf', NULL, NULL, NULL)
        ) t(name, "count(*)", id, big, x, yes, day, items)"""
    run("sql", ":memory:", query, "-o", tmp_path / "t.dta")
    with pd.read_stata(tmp_path / "t.dta", iterator=True) as reader:
        frame, labels = reader.read(), reader.variable_labels()
    assert frame.iloc[0].tolist() == [
        *("Łukasz", 7, "9007199254740993", 3e9, 0.1, 1, pd.Timestamp("1789-03-04"), "[1]"),
        *("", "x" * 3000),
    ]
    assert frame.iloc[1].isna().tolist()[:7] == [False, True, False, True, True, True, True]
    assert labels[frame.columns[1]] == "count(*)"
