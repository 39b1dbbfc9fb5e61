"""An invented parliament. Each debate has its own topic, and its own words for the two sides."""

from itertools import product

import numpy as np
import pandas as pd

WORDS = np.array(["".join(letters) for letters in product("bdfgklmnprst", "aeiou", "bdfgklmnprst", "aeiou")])
PARTIES = {"Amber": -1.5, "Blue": -0.5, "Coral": 0.5, "Denim": 1.5}
MEMBERS = {
    f"{party} {number}": centre + offset
    for party, centre in PARTIES.items()
    for number, offset in enumerate(np.linspace(-0.4, 0.4, 6))
}


def sittings(month, debates=20, shifts=None):
    """A table of speeches. `shifts` moves whole parties."""
    random, rows = np.random.default_rng(month), []
    for debate in range(debates):
        topic, lean = random.choice(WORDS, 60, replace=False), random.normal(scale=0.4, size=60)
        for speaker in random.choice(list(MEMBERS), 12, replace=False):
            party = speaker.split()[0]
            rates = np.exp(
                lean * (MEMBERS[speaker] + (shifts or {}).get(party, 0) + random.normal(scale=0.3))
            )
            sentences = random.choice(topic, (12, 10), p=rates / rates.sum())
            rows.append(
                {
                    "speaker": speaker,
                    "party": party,
                    "date": f"2024-{month:02}-{debate + 1:02}",
                    "debate": f"Item {debate % 3}",
                    "language": "en",
                    "text": " ".join(f"{' '.join(words).capitalize()}." for words in sentences),
                }
            )
    return pd.DataFrame(rows)
