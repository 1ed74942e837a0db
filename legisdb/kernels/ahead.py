"""Compiles the kernels of a forecast, so that one process can fill the cache for another.

A signature here that is out of date only wastes time, and `tests/test_startup.py` finds it.
"""

from typing import Any

from legisdb.kernels import forest, ideal, ngrams, sparse, tokens, weighting

INT, FLAG = "int64", "bool"
B, I8, I32, I64 = (f"{kind}[::1]" for kind in ("bool", "int8", "int32", "int64"))
U8, U64, F32, F64 = (f"{kind}[::1]" for kind in ("uint8", "uint64", "float32", "float64"))
I32_2D, I64_2D, F32_2D, F64_2D = (kind.replace("[", "[:, ") for kind in (I32, I64, F32, F64))
F64_3D = F64_2D.replace("[", "[:, ")
PAIR, COUNTS = (INT, INT), (I32, I32, I32)
VOTES = INT, INT, (I64, I64_2D, I8), F64_2D, F64_3D, F32_2D
TERMS = F64, F64, F64_2D, F64_3D, F64_3D, F64

# In the order in which a fit needs them.
FORECAST: list[tuple[Any, tuple[Any, ...]]] = [
    (ideal._line_terms, (*VOTES, TERMS, F32_2D)),
    (tokens._signs_of_print, (U8, I64, I64, B, B)),
    (tokens._cut, (U8, I64, I32, I32, I64, U8, I64)),
    (tokens._sizes, (I32, I64, I64, FLAG, I64)),
    (tokens.expand, (I32, I64, I64, I32, FLAG, I64, I32)),
    (ngrams._count_words, (I32, I64, I32, I32_2D)),
    (ngrams._tally, (I64, I32, I32_2D, I64, FLAG, INT, INT, I32, (I64, I32, I32))),
    (
        ngrams._count_until_full,
        (INT, INT, INT, PAIR, I32, I64, I32, I32, B, PAIR, I64, I32_2D, I64, I64),
    ),
    (ngrams._index_keys, (I64, I64, I32)),
    (ngrams._advance, (INT, INT, I32, I32, PAIR, (I64, I32), INT, I64, I64)),
    (ideal._any_terms, (*VOTES, FLAG, TERMS, F32, F32, F32)),
    (sparse.add_column_uses, (INT, INT, COUNTS, F64, F64)),
    (weighting._weightiest, (INT, INT, COUNTS, F64, COUNTS, F64)),
    (weighting.tf_idf, (INT, INT, COUNTS, F64, F32)),
    (
        forest._grow,
        (F32_2D, F64_2D, INT, INT, U64, (I64, I64, I64_2D, I64), F64_2D, (I32, F32, I32), I32),
    ),
]


def compile_forecast() -> None:
    for kernel, signature in FORECAST:
        kernel.load(signature)
