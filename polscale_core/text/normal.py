"""The one normaliser. Each function forgives more differences than the one before it."""

import re
import unicodedata

_PRINTABLE_ASCII = bytes(range(32, 127)) + b"\n"
_REPLACEMENTS = {
    **dict.fromkeys(map(chr, [*range(9), *range(14, 32), 0x7F]), ""),
    **dict.fromkeys("\xad\u200b\u200e\u200f\u2060\ufeff\ufffe\uffff\ufdd0\ufdd1", ""),
    **dict.fromkeys(map(chr, [9, 0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000]), " "),
    **dict.fromkeys("\r\v\f\x85\u2028", "\n"),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆĳĲ"},
    **dict.fromkeys("\uf0b7\uf0a7\uf0d8\uf076\uf0fc", "•"),  # Bullets in the Symbol and Wingdings fonts.
    **dict.fromkeys("\u2010\u2011", "-"),
    "\u2029": "\n\n",
}
_ODD = re.compile(f"[{''.join(_REPLACEMENTS)}]")
# The vowel signs of Indic scripts and Thai, and the voicing marks of kana, are no mere accents.
_NOT_SPELLING = re.compile(r"[^\w\u0900-\u0e7f\u3099\u309a]|_")
_SOFT_BREAK = re.compile(r"\xad-? *\n *")


def plain_utf8(text: str) -> bytes:
    """`text` in composed Unicode, without invisible characters, ligatures or unusual spaces and line ends."""
    utf8 = unicodedata.normalize("NFC", text).strip().encode(errors="replace")
    # Without printable ASCII, most texts leave little to search.
    if odd := set(_ODD.findall(utf8.translate(None, _PRINTABLE_ASCII).decode())):
        text = utf8.decode().replace("\r\n", "\n")
        if "\xad" in odd:
            text = _SOFT_BREAK.sub("", text)
        for character in odd:
            text = text.replace(character, _REPLACEMENTS[character])
        utf8 = unicodedata.normalize("NFC", text).strip().encode()
    return utf8


def tidy(value: str) -> str:
    """A name or a cell in plain characters, on one line, without stray spaces."""
    return " ".join(plain_utf8(value).decode().split())


def folded(value: str) -> str:
    """Equal for two spellings of one name, such as "SPD" and "spd "."""
    name = unicodedata.normalize("NFKC", tidy(value)).casefold().replace("’", "'").replace("–", "-")
    return name.removesuffix(".") or name


def name_key(name: str) -> str:
    """Only the letters and digits, without case or accents: equal for "Année élection" and "annee_election"."""
    return _NOT_SPELLING.sub("", unicodedata.normalize("NFKD", name.casefold())) or name.strip()
