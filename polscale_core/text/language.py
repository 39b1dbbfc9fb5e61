"""Which language a text is in, by py3langid's naive Bayes model."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polscale_core.corpus import short_id
from polscale_core.store import built_once
from polscale_core.text.normal import plain_utf8

# Code, English name, then other spellings. The model's dead languages and close dialects are left out,
# because they would claim short texts from their large neighbours.
_LANGUAGES = """
af Afrikaans afr; am Amharic amh; ar Arabic ara العربية; az Azerbaijani aze; be Belarusian bel;
bg Bulgarian bul български; bn Bengali ben; bs Bosnian bos bosanski; ca Catalan cat català valencian;
cs Czech ces cze cz čeština; cy Welsh cym wel cymraeg; da Danish dan dk dansk;
de German deu ger deutsch allemand alemán; el Greek ell gre gr ελληνικά;
en English eng englisch anglais inglés; es Spanish spa español castellano spanisch espagnol;
et Estonian est eesti; eu Basque eus baq euskara; fa Persian fas per farsi; fi Finnish fin suomi;
fr French fra fre français französisch francés; ga Irish gle gaeilge; gl Galician glg galego;
gu Gujarati guj; ha Hausa hau; he Hebrew heb iw עברית; hi Hindi hin; hr Croatian hrv hrvatski;
hu Hungarian hun magyar; hy Armenian hye arm; id Indonesian ind; is Icelandic isl ice íslenska;
it Italian ita italiano italienisch italien; ja Japanese jpn jp 日本語; ka Georgian kat geo; kk Kazakh kaz;
km Khmer khm; kn Kannada kan; ko Korean kor 한국어; ku Kurdish kur; ky Kyrgyz kir; lb Luxembourgish ltz;
lo Lao; lt Lithuanian lit lietuvių; lv Latvian lav latviešu; mk Macedonian mkd mac; ml Malayalam mal;
mn Mongolian mon; mr Marathi mar; ms Malay msa may; mt Maltese mlt malti; my Burmese mya bur; ne Nepali nep;
nl Dutch nld dut nederlands flemish; no Norwegian nor nb nn nob nno norsk; pa Punjabi pan;
pl Polish pol polski; ps Pashto pus; pt Portuguese por português; ro Romanian ron rum română;
ru Russian rus русский; si Sinhala sin; sk Slovak slk slo slovenčina; sl Slovenian slv slovene slovenščina;
so Somali som; sq Albanian sqi alb shqip; sr Serbian srp srpski српски; sv Swedish swe svenska;
sw Swahili swa; ta Tamil tam; te Telugu tel; th Thai tha; tl Tagalog tgl fil filipino; tr Turkish tur türkçe;
uk Ukrainian ukr ua українська; ur Urdu urd; uz Uzbek uzb; vi Vietnamese vie; zh Chinese zho chi cmn cn 中文;
zu Zulu zul
"""
_SPELLINGS = [entry.split() for entry in _LANGUAGES.split(";")]
LANGUAGE_NAMES = {code: name for code, name, *_ in _SPELLINGS}
_CODES = {spelling.casefold(): spellings[0] for spellings in _SPELLINGS for spelling in spellings}
_ORDER = list(LANGUAGE_NAMES)

# Log odds that decide a text of a few words.
_PRIORS = 8 * np.isin(_ORDER, "en") + 5 * np.isin(_ORDER, ("de", "es", "fr", "it", "nl", "pt"))
_WINDOW = 96  # Bytes. A sample is a few windows spread over the text, so a foreign preface cannot decide.
_WINDOWS_IN_ALL, _FEWEST_WINDOWS, _MOST_WINDOWS = 20_000, 3, 32
_POLL = 400
_MARGIN = 25.0  # The log odds by which a text must differ from the texts around it.


class _Model(NamedTuple):
    """An automaton finds the features, which are runs of bytes. A language has a column for each of its scripts."""

    moves: np.ndarray
    rows: np.ndarray
    features: np.ndarray
    weights: np.ndarray
    biases: np.ndarray
    first_columns: np.ndarray


def language_code(spelling: str) -> str | None:
    """The code for "EN", "en-GB", "eng" or "English", or None if it names no known language."""
    return _CODES.get(re.split(r"[-_ (]", spelling.strip().casefold())[0])


def detect_languages(texts: Sequence[bytes], *, one_author: bool = False) -> list[str]:
    """The language of each UTF-8 text. One that is too short to tell gets the commonest language.

    With `one_author`, the rest are not examined if several hundred texts spread among them all agree.
    """
    if not texts:
        return []
    budget = _MOST_WINDOWS if one_author else _WINDOWS_IN_ALL
    size = min(max(budget // len(texts), _FEWEST_WINDOWS), _MOST_WINDOWS) * _WINDOW
    polled = texts[:: -(-len(texts) // _POLL)]
    odds = _log_odds(polled, size)
    votes = np.bincount(odds.argmax(axis=1), [min(len(text), size) + 1 for text in polled])

    def decided(odds: np.ndarray) -> list[str]:
        differs = odds.max(axis=1) > odds[:, votes.argmax()] + _MARGIN
        return [_ORDER[place] for place in np.where(differs, odds.argmax(axis=1), votes.argmax()).tolist()]

    found = decided(odds)
    if len(polled) == len(texts):
        return found
    if one_author and len(set(found)) == 1:
        return found[:1] * len(texts)
    blocks = (texts[start : start + _POLL] for start in range(0, len(texts), _POLL))
    return [code for block in blocks for code in decided(_log_odds(block, size))]


def likeliest_languages(text: str) -> list[str]:
    """Every language, the likeliest first."""
    (odds,) = _log_odds([plain_utf8(text[:20_000])], _MOST_WINDOWS * _WINDOW)
    return [_ORDER[place] for place in np.argsort(-odds, kind="stable")]


def _log_odds(texts: Sequence[bytes], size: int) -> np.ndarray:
    """Texts by languages: py3langid's scores. It takes one text at a time, which is over twice as slow."""
    model = _model()
    counts = _feature_counts([_sample(text, size) for text in texts], model)
    has_features = np.diff(counts.indptr)[:, None] > 0
    scores = counts.log1p() @ model.weights + has_features * model.biases
    return np.maximum.reduceat(scores, model.first_columns, axis=1) + _PRIORS


def _sample(text: bytes, size: int) -> bytes:
    if len(text) > size:
        stride = len(text) * _WINDOW // size
        starts = range((stride - _WINDOW) // 2, len(text), stride)
        text = b" ".join(text[start : start + _WINDOW] for start in starts)
    sample = text.decode(errors="ignore")
    return (sample.lower() if sample.isupper() else sample).encode()


def _feature_counts(texts: list[bytes], model: _Model) -> sparse.csr_array:
    """The automaton remembers only a few bytes, so a few moves from every place at once settle all its states."""
    letters = np.frombuffer(b"".join(texts), np.uint8)
    owners = np.repeat(np.arange(len(texts), dtype=np.int32), list(map(len, texts)))
    states = model.moves[model.rows[0] + letters]
    runs_on = np.append(owners[1:] == owners[:-1], False)[: len(letters)]
    changed = np.flatnonzero(runs_on)
    while len(changed):
        moved = model.moves[model.rows[states[changed]] + letters[changed + 1]]
        is_new = moved != states[changed + 1]
        states[changed + 1] = moved
        changed = changed[is_new & runs_on[changed + 1]] + 1
    features = model.features[states]
    cells = owners[features >= 0], features[features >= 0]
    return sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), (len(texts), len(model.weights)))


@cache
def _model() -> _Model:
    """py3langid takes half a second to unpack its model, so the unpacked arrays are kept and mapped."""
    name = f"languages-{version('py3langid')}-{short_id(_LANGUAGES, _Model._fields)}"
    folder = built_once("models", name, _unpack, family="languages-*")
    return _Model(*(np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _Model._fields))


def _unpack(folder: Path) -> None:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    whole = LanguageIdentifier.from_model_file(MODEL_FILE)
    known = [
        (_ORDER.index(_CODES[name]), column) for column, name in enumerate(whole.nb_classes) if name in _CODES
    ]
    languages, columns = np.array(sorted(known)).T
    model = _Model(
        moves=np.array(whole.tk_nextmove),
        rows=np.array(whole.tk_row, np.int32) * 256,
        features=np.array(whole.tk_output, np.int32),
        weights=np.ascontiguousarray(whole.nb_ptc[:, columns], np.float32),
        biases=whole.nb_pc[columns],
        first_columns=np.searchsorted(languages, range(len(_ORDER))),
    )
    for name, array in model._asdict().items():
        np.save(folder / f"{name}.npy", array)


release_identifier = _model.cache_clear
