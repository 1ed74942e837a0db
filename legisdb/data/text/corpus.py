"""Turns texts in any script into integer tokens."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from legisdb.data.text import languages
from legisdb.data.text.printing import Piece, cleaned
from legisdb.errors import InputError
from legisdb.kernels import Array, tokens
from legisdb.kernels.tokens import BREAK
from legisdb.numeric.arrays import joined, lazy_zeros
from legisdb.parallel import threads

_BLOCK_BYTES = 2 << 20
_PUNCTUATION = "|"

# Scripts written without spaces give a token for each character; phrases then recover words.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]"
_TOKEN = regex.compile(
    rf"([[{_UNSPACED}]--\p{{P}}]\p{{M}}*"
    rf"|{_LETTER}+(?:(?:['-]|(?<=\d)[.,](?=\d)|(?<=\b\p{{L}})\.(?=\p{{L}}\b)){_LETTER}+)*)"
    r"|\S",
    regex.V1,
)
_INSIDE_WORD = regex.compile(r"['-]")
_RESPELL = str.maketrans("’‐", "'-", "\u00ad\u200c\u200d\ufeff") | {0x200B: " "}


@dataclass(frozen=True)
class TokenRules:
    """The vocabulary options that decide a text's tokens.

    `bare` is for matching wording: it parts words at hyphens and apostrophes, and keeps no BREAK
    but the one that ends a text.
    """

    language: str = "en"
    lemmatize: bool = False
    numbers: bool = True
    clean_text: bool = True
    bare: bool = False


@dataclass(frozen=True)
class Corpus:
    """Text i is `tokens[starts[i]:starts[i + 1]]`: indices into `words`, or BREAK."""

    words: pa.Array
    tokens: Array
    starts: Array

    def __len__(self) -> int:
        return len(self.starts) - 1

    def take(self, texts: Array) -> Corpus:
        """These texts, in this order."""
        if np.array_equal(texts, np.arange(len(self))):
            return self
        runs = np.split(texts, np.flatnonzero(np.diff(texts) != 1) + 1) if len(texts) else []
        spans = [self.tokens[self.starts[run[0]] : self.starts[run[-1] + 1]] for run in runs]
        starts = np.append(0, np.cumsum(np.diff(self.starts)[texts]))
        return Corpus(self.words, joined([self.tokens[:0], *spans]), starts)

    @property
    def n_words(self) -> int:
        """Its tokens, less the breaks."""
        parts = np.array_split(self.tokens, len(self.tokens) // _BLOCK_BYTES + 1)
        return sum(int(np.count_nonzero(part != BREAK)) for part in parts)


def blocks(offsets: Array, size: int) -> Iterator[tuple[int, int]]:
    """Ranges of texts, each spanning about `size` of `offsets`, that cover them all."""
    cuts = np.searchsorted(offsets, np.arange(offsets[0], offsets[-1], size))
    return pairwise(np.unique([0, *cuts, len(offsets) - 1]).tolist())


def tokenise(texts: list[Piece], rows: Array, rules: TokenRules) -> Corpus:
    """These distinct `rows` of `texts` as lower-case words.

    A kernel cuts each piece into chunks (see `kernels.tokens`). The Unicode rules turn each
    distinct chunk into words, and a second kernel writes those words for every occurrence.
    It empties `texts` as it goes, so that they and their tokens are not both held whole.
    """
    if not len(rows):
        return Corpus(pa.array([], pa.large_string()), np.zeros(0, np.int32), np.zeros(1, np.int64))
    if rules.clean_text:
        texts = threads.drain(partial(cleaned, language=rules.language), texts)
    return tokenise_as_given(texts, rows, rules)


def tokenise_as_given(texts: list[Piece], rows: Array, rules: TokenRules) -> Corpus:
    """`tokenise`, for one or more texts that are clean already."""
    ids, starts, chunks = map(list, zip(*threads.drain(_cut, texts), strict=True))
    distinct = pa.concat_arrays(chunks).dictionary_encode()
    word_lists = pc.ascii_split_whitespace(_split(distinct.dictionary, rules))
    words, numbered = _number(word_lists.flatten(), rules)
    offsets, breaks = word_lists.offsets.to_numpy(), not rules.bare
    if rules.bare:
        offsets = np.append(0, np.cumsum(numbered != BREAK))[offsets]
        numbered = numbered[numbered != BREAK]
    by_chunk = pa.LargeListArray.from_arrays(offsets, numbered)
    first_chunk = np.cumsum([0, *map(len, chunks)])
    first_text = np.cumsum([0, *(len(own) - 1 for own in starts)])

    def spelled(piece: int) -> pa.Array:
        return by_chunk.take(distinct.indices[first_chunk[piece] : first_chunk[piece + 1]])

    def measure(piece: int) -> Array:
        return tokens.sizes(ids[piece], starts[piece], spelled(piece).offsets.to_numpy(), breaks)

    sizes = np.concatenate(threads.each(measure, range(len(ids))))
    ends = np.append(0, np.cumsum(sizes[rows]))
    out = lazy_zeros(ends[-1], np.int32)  # filled here and there, as the ids are freed
    places = np.full(len(sizes), -1)  # where each text begins in `out`, if it is wanted
    places[rows] = ends[:-1]

    def renumber(piece: int) -> None:
        own = spelled(piece)
        where = places[first_text[piece] : first_text[piece + 1]]
        spelling = own.offsets.to_numpy(), own.values.to_numpy()
        tokens.expand(ids[piece], starts[piece], *spelling, breaks, where, out)
        ids[piece] = None  # frees the chunk ids as we go

    threads.each(renumber, range(len(ids)))
    return Corpus(words, out, ends)


def pieces(texts: pa.ChunkedArray) -> Iterator[Piece]:
    """Large strings, none NULL, a few at a time."""
    size = int(np.clip(texts.nbytes // 64, _BLOCK_BYTES, 8 * _BLOCK_BYTES))
    for array in filter(len, texts.chunks):
        _, offset_buffer, data = array.buffers()
        offsets = np.frombuffer(offset_buffer, np.int64)[array.offset :][: len(array) + 1].copy()
        text = np.frombuffer(data or b"", np.uint8)
        text.flags.writeable = False  # one type, so one compilation
        for start, stop in blocks(offsets, size):
            yield text, offsets[start : stop + 1]


def _cut(piece: Piece, room: int = 32) -> tuple[Array, Array, pa.Array]:
    # Distinct chunks grow about as the root of the bytes.
    capacity = 1 << int(room * (piece[1][-1] - piece[1][0] + 1) ** 0.5).bit_length()
    ids, starts, spelling, ends = tokens.cut(*piece, capacity)
    if not len(ends):
        return _cut(piece, 8 * room)
    buffers = pa.py_buffer(ends), pa.py_buffer(spelling)
    return ids, starts, pa.LargeStringArray.from_buffers(len(ends) - 1, *buffers)


def _split(chunks: pa.Array, rules: TokenRules) -> pa.Array:
    """Each chunk as its words, separated by spaces."""
    mixed = pc.invert(pc.ascii_is_alnum(chunks))
    spaced = [
        " ".join(word or _PUNCTUATION for word in _TOKEN.findall(_fold(chunk)))
        for chunk in chunks.filter(mixed).to_pylist()
    ]
    elisions = languages.elisions(rules.language) if rules.clean_text else None
    if parting := _INSIDE_WORD if rules.bare else elisions:
        spaced = [parting.sub(" ", words) for words in spaced]
    if rules.clean_text:  # lower() leaves the dot of a Turkish İ as a mark of its own
        spaced = [words.replace("i\u0307", "i") for words in spaced]
    return pc.replace_with_mask(chunks, mixed, pa.array(spaced, chunks.type))


def _fold(chunk: str) -> str:
    # Not casefold: it would turn ß and the final sigma into forms that no dictionary has.
    return unicodedata.normalize("NFKC", chunk).lower().translate(_RESPELL)


def _number(found: pa.Array, rules: TokenRules) -> tuple[pa.Array, Array]:
    """The sorted distinct words, and the index among them of each of `found`, or BREAK."""
    encoded = found.dictionary_encode()
    forms = encoded.dictionary
    is_word = pc.match_substring_regex(forms, r"[\pL\pN]" if rules.numbers else r"\pL")
    if rules.lemmatize:
        forms = pa.array(_lemmas(forms.to_pylist(), rules.language), forms.type)
    words = forms.filter(is_word).unique().sort()
    ids = pc.if_else(is_word, pc.index_in(forms, words), pa.scalar(BREAK, pa.int32()))
    return words, ids.take(encoded.indices).to_numpy()


def _lemmas(words: list[str], language: str) -> list[str]:
    import simplemma

    lemmatize = simplemma.Lemmatizer(cache_max_size=0).lemmatize
    try:
        lemmas = [lemmatize(word, language).lower() if word.isalpha() else word for word in words]
    except ValueError:
        raise InputError(
            f"There are no lemmas for the language {language!r}. Give a code that simplemma "
            "knows, such as en, de or fr, or pass lemmatize := false."
        ) from None
    return [lemma if lemma.isalpha() else word for lemma, word in zip(lemmas, words, strict=True)]
