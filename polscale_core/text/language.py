"""Which language a text is in, by py3langid."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from polscale_core.corpus import short_id
from polscale_core.store import built_once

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

# Log odds that decide a text of a few words.
_PRIOR = {"en": 8} | dict.fromkeys(("de", "es", "fr", "it", "nl", "pt"), 5)
_WINDOW = 96  # Bytes. A sample is a few windows spread over the text, so a foreign preface cannot decide.
_WINDOWS_IN_ALL, _FEWEST_WINDOWS, _MOST_WINDOWS = 20_000, 3, 32
_POLL = 400
_MODEL = ("nb_ptc", "nb_pc", "nb_classes", "tk_nextmove", "tk_output", "tk_row")
_MARGIN = 25.0  # The log odds by which a text must differ from the texts around it.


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
    polled = [(_log_odds(text, size), min(len(text), size)) for text in texts[:: -(-len(texts) // _POLL)]]
    votes: Counter[str] = Counter()
    for odds, length in polled:
        votes[max(odds, key=odds.__getitem__)] += length + 1
    usual = votes.most_common(1)[0][0]

    def decided(odds: dict[str, float]) -> str:
        best = max(odds, key=odds.__getitem__)
        return best if odds[best] > odds.get(usual, -math.inf) + _MARGIN else usual

    found = [decided(odds) for odds, _ in polled]
    if len(polled) == len(texts):
        return found
    if one_author and len(set(found)) == 1:
        return found[:1] * len(texts)
    return [decided(_log_odds(text, size)) for text in texts]


def likeliest_languages(text: str) -> list[str]:
    """Every language, the likeliest first."""
    odds = _log_odds(text[:20_000].encode(errors="replace"), _MOST_WINDOWS * _WINDOW)
    return sorted(odds, key=odds.__getitem__, reverse=True)


def _log_odds(text: bytes, size: int) -> dict[str, float]:
    if len(text) > size:
        stride = len(text) * _WINDOW // size
        starts = range((stride - _WINDOW) // 2, len(text), stride)
        text = b" ".join(text[start : start + _WINDOW] for start in starts)
    ranked = _identifier().rank(text.decode(errors="ignore"))
    # Subtracting the best keeps the prior from vanishing beside the huge scores of a text with no evidence.
    return {_CODES[name]: odds - ranked[0][1] + _PRIOR.get(name, 0) for name, odds in reversed(ranked)}


@cache
def _identifier() -> Any:
    """py3langid takes half a second to unpack its model, so the unpacked arrays are kept and mapped."""
    import py3langid

    folder = built_once("models", f"languages-{py3langid.__version__}-{short_id(_LANGUAGES)}", _unpack)
    weights, priors, names, moves, features, rows = (
        np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _MODEL
    )
    return py3langid.langid.LanguageIdentifier(
        weights, priors, names.tolist(), moves.data, features.data, tk_row=rows.data
    )


def _unpack(folder: Path) -> None:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages([name for name in identifier.labels if name in _CODES])
    for name in _MODEL:
        np.save(folder / f"{name}.npy", np.ascontiguousarray(getattr(identifier, name)))


release_identifier = _identifier.cache_clear
