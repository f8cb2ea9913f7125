"""Made-up text in several scripts, with the word frequencies and punctuation of real text."""

import functools

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench.workloads.values import Integers, Rows, Values, joined, zipf

_WORDS_PER_LANGUAGE = 20_000
_SET_PHRASE_SHARE = 0.6


def _span(first: int, count: int, step: int) -> str:
    return "".join(chr(first + step * index) for index in range(count))


# Each language's letters, most frequent first, and the length of its rarest words.
_LANGUAGES = {
    "en": ("etaoinshrdlcumwfgypbvkjxqz", 9),
    "de": ("enisratdhulcgmobwfkzpvüäßöj", 11),
    "ru": ("оеаинтсрвлкмдпуяыьгзбчйхжшюцщэф", 10),
    "zh": (_span(0x4E00, 2500, 7), 3),
    "ko": (_span(0xAC00, 1000, 11), 4),
    "ar": ("اليمونرتبةعدسفهكقأحجشطصىخإضزثذغظ", 7),
}
_GAPS = {" ": 840, ", ": 70, ". ": 55, ".\n": 18, "\n\n": 3, ' ""': 5, '"" ': 5, "! ": 4}


@functools.cache
def _tokens() -> pa.Array:
    """The gaps, then each language's words from the most frequent, which are the shortest."""
    rng = np.random.default_rng(0)
    tokens = [pa.array(list(_GAPS))]
    rarity = np.log(np.arange(_WORDS_PER_LANGUAGE) + 3) / np.log(_WORDS_PER_LANGUAGE)
    for letters, longest in _LANGUAGES.values():
        lengths = 1 + rng.binomial(longest, 0.85 * rarity)
        drawn = zipf(rng, len(letters), int(lengths.sum()))
        tokens.append(joined(pa.array(list(letters)).take(drawn), lengths))
    return pa.concat_arrays(tokens)


def _language_of(rows: Rows) -> Integers:
    """The same for every column of a row."""
    return zipf(np.random.default_rng(rows.numbers[0]), len(_LANGUAGES), len(rows))


def _word_ranks(rng: np.random.Generator, count: int) -> Integers:
    """Words keep company, and compression lives on that: many runs of three are a set phrase."""
    phrases = zipf(np.random.default_rng(0), _WORDS_PER_LANGUAGE, 3 * 2000).reshape(-1, 3)
    runs = zipf(rng, _WORDS_PER_LANGUAGE, 3 * (count // 3 + 1)).reshape(-1, 3)
    is_set = rng.random(len(runs)) < _SET_PHRASE_SHARE
    runs[is_set] = phrases[zipf(rng, len(phrases), int(is_set.sum()))]
    return runs.ravel()[:count]


def languages(rows: Rows) -> pa.Array:
    return pa.array(list(_LANGUAGES)).take(_language_of(rows))


def quoted_text(median_words: int) -> Values:
    def values(rows: Rows) -> pa.Array:
        lengths = 1 + rows.rng.lognormal(np.log(median_words), 0.7, len(rows)).astype(np.int64)
        total = int(lengths.sum())
        first_word = len(_GAPS) + _WORDS_PER_LANGUAGE * _language_of(rows).repeat(lengths)
        words = first_word + _word_ranks(rows.rng, total)
        gaps = rows.rng.choice(np.arange(len(_GAPS)).repeat(list(_GAPS.values())), total)
        # A gap follows every word but a text's last.
        tokens = np.delete(np.column_stack((words, gaps)).ravel(), 2 * lengths.cumsum() - 1)
        text = joined(_tokens().take(tokens), 2 * lengths - 1)
        return pc.binary_join_element_wise('"', text, '"', "")

    return values
