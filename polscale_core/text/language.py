"""Which language a text is in, by py3langid's naive Bayes model of byte n-grams.

The model is applied to many samples at once, from arrays in the cache: py3langid itself takes most of a
second to unpack it, and then walks through one byte at a time.
"""

import re
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np

from polscale_core.models.store import built_once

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
_PRIOR = np.array(
    [8 * (code == "en") + 5 * (code in ("de", "es", "fr", "it", "nl", "pt")) for code in _ORDER]
)

_WINDOW = 96  # Bytes. A sample is a few windows spread over the text, so a foreign preface cannot decide.
_WINDOWS_IN_ALL, _FEWEST_WINDOWS, _MOST_WINDOWS = 20_000, 3, 32
_POLL = 400
_BATCH = 1000
_MARGIN = 25.0  # The log odds by which a text must differ from the texts around it.


def language_code(spelling: str) -> str | None:
    """The code for "EN", "en-GB", "eng" or "English", or None if it names no known language."""
    return _CODES.get(re.split(r"[-_ (]", spelling.strip().casefold())[0])


def detect_language(text: str) -> str:
    """The code of the language that most of `text` is in; "en" if it has no words."""
    return detect_languages([text.encode(errors="replace")])[0]


def detect_languages(texts: Sequence[bytes], *, one_author: bool = False) -> list[str]:
    """The language of each UTF-8 text. One that is too short to tell gets the commonest language.

    With `one_author`, the rest are not examined if several hundred texts spread among them all agree.
    """
    if not texts:
        return []
    budget = _POLL if one_author else _WINDOWS_IN_ALL
    windows = int(np.clip(budget // len(texts), _FEWEST_WINDOWS, _MOST_WINDOWS))
    polled = texts[:: -(-len(texts) // _POLL)]
    scores = _scores(polled, windows)
    weights = [min(len(text), _WINDOW * windows) + 1 for text in polled]
    usual = np.bincount(scores.argmax(axis=1), weights).argmax()

    def decided(scores: np.ndarray) -> list[str]:
        scores[:, usual] += _MARGIN
        return [_ORDER[best] for best in scores.argmax(axis=1)]

    found = decided(scores)
    if len(polled) == len(texts):
        return found
    if one_author and len(set(found)) == 1:
        return found[:1] * len(texts)
    batches = (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
    return [language for batch in batches for language in decided(_scores(batch, windows))]


def _scores(texts: Sequence[bytes], windows: int) -> np.ndarray:
    """The log odds of each language for a sample of each text."""
    from scipy.sparse import csr_array

    moves, rows, features, weights = _model()
    samples = [_sample(text, windows) for text in texts]
    owners = np.repeat(np.arange(len(texts)), [len(sample) // _WINDOW for sample in samples])
    letters = np.frombuffer(b"".join(samples), np.uint8).reshape(-1, _WINDOW)
    states = np.zeros(len(letters), np.int32)
    seen = np.empty((_WINDOW, len(letters)), np.int32)
    for place, column in enumerate(letters.T):
        states = moves.take(rows.take(states) + column)
        seen[place] = features.take(states)
    keys, counts = np.unique((owners * len(weights) + seen)[seen >= 0], return_counts=True)
    starts = np.searchsorted(keys, np.arange(len(texts) + 1) * len(weights))
    evidence = (np.log1p(counts, dtype=np.float32), keys % len(weights), starts)
    return csr_array(evidence, shape=(len(texts), len(weights))) @ weights + _PRIOR


def _sample(text: bytes, windows: int) -> bytes:
    if len(text) > windows * _WINDOW:
        stride = len(text) // windows
        starts = range((stride - _WINDOW) // 2, stride * windows, stride)
        text = b"".join([text[start : start + _WINDOW] for start in starts])
    if text.isupper():
        text = text.decode(errors="ignore").lower().encode()
    return text + b"\0" * (-len(text) % _WINDOW)


@cache
def _model() -> list[np.ndarray]:
    folder = built_once("languages", f"py3langid-{version('py3langid')}-{len(_ORDER)}", _unpack)
    return [np.asarray(np.load(folder / f"{index}.npy", mmap_mode="r")) for index in range(4)]


def _unpack(folder: Path) -> None:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    model = LanguageIdentifier.from_model_file(MODEL_FILE)
    # Serbian and Uzbek have a column for each script, and Norwegian for each written standard.
    codes = np.array([_CODES.get(name, "") for name in model.nb_classes])
    weights = np.stack([model.nb_ptc[:, codes == code].max(axis=1) for code in _ORDER], axis=1)
    arrays = (
        np.asarray(model.tk_nextmove, np.int32),
        np.asarray(model.tk_row, np.int32) << 8,
        np.asarray(model.tk_output, np.int32),
        weights.astype(np.float32),
    )
    for index, array in enumerate(arrays):
        np.save(folder / f"{index}.npy", array)
