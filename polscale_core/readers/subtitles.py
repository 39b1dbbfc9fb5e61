"""SRT and WebVTT subtitles: one text, or a table of turns if several voices are named."""

import re
from itertools import groupby
from operator import itemgetter

from polscale_core.readers.contents import Document, Table
from polscale_core.readers.decoding import decode

# A cue's lines end at a blank line, or at the next cue's number.
_CUE = re.compile(r"-->.*\n((?:(?!\d+ *\n.*-->|.*-->).+\n)*)")
_VOICE = re.compile(r"<v[.\w]* ([^>]+)>")
_NOT_SPEECH = re.compile(r"<[^>]*>|\{\\[^}]*\}|\[[^\]]*\]|\([A-Z ]+\)|[♪♫]|^(?:- ?|>>+|(?:&gt;){2,})")


def read_subtitles(name: str, data: bytes) -> Document | Table:
    lines, voice = [("", "")], ""
    for line in "".join(_CUE.findall(f"{decode(data)}\n")).splitlines():
        voice = found[1] if (found := _VOICE.search(line)) else voice
        # Rolling captions show each line two or three times.
        if (words := _NOT_SPEECH.sub("", line).strip()) and (voice, words) != lines[-1]:
            lines.append((voice, words))
    turns = [
        {"speaker": voice, "text": " ".join(words for _, words in turn)}
        for voice, turn in groupby(lines[1:], itemgetter(0))
    ]
    if len({turn["speaker"] for turn in turns} - {""}) > 1:
        return Table.of(name, list(enumerate(turns, 1)), "turn")
    return Document(" ".join(turn["text"] for turn in turns))
