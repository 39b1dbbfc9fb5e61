"""Sentences for and against the same policy, from model-written frames. They teach that a denial turns the side."""

import random
from pathlib import Path

import pandas as pd

# For each language: frames that support the policy, and frames that reject it. {who} is a party or a person.
FRAMES = {
    "en": (
        "We support {}.|We want {}.|We say yes to {}.|We are in favour of {}.|We will fight for {}.|I voted for {}."
        "|The country needs {}.|{who} will push for {}.|{who} stands for {}.|It is high time for {}.",
        "We reject {}.|We oppose {}.|We say no to {}.|We are against {}.|We do not want {}.|I voted against {}."
        "|We will never accept {}.|We will not support {}.|{who} rules out {}.|{who} refuses to back {}."
        "|They call for {}, and they are wrong.|Nobody needs {}.|We will stop their plans for {}.",
    ),
    "de": (
        "Wir wollen {}.|Wir fordern {}.|Wir sind für {}.|{who} unterstützt {}.",
        "Wir lehnen {} ab.|Wir sind gegen {}.|{who} schließt {} aus.|Sie fordern {}, aber nicht mit uns.",
    ),
    "es": (
        "Defendemos {}.|Queremos {}.|{who} apoya {}.",
        "Rechazamos {}.|No queremos {}.|{who} nunca aceptará {}.|Ustedes proponen {}, y es un error.",
    ),
    "fr": (
        "Nous voulons {}.|Nous sommes pour {}.|{who} défend {}.",
        "Nous refusons {}.|Nous sommes contre {}.|{who} rejette {}.|Nous n'accepterons jamais {}.",
    ),
}
DENIALS = (
    "We reject the idea that {}.",
    "We do not agree that {}.",
    "It is wrong to say that {}.",
    "They claim that {}, and we say no.",
    "We oppose the view that {}.",
)
FRAMES_PER_POLICY = {"en": 6, "de": 2, "es": 1, "fr": 1}


def denied(claim: str) -> str:
    frame = random.Random(claim).choice(DENIALS)
    return frame.format(claim[0].lower() + claim[1:])


def framed(names: list[str]) -> pd.DataFrame:
    """`text`, the policy's `label`, and `sign`, which is −1 where the text rejects it."""
    policies, draw, rows = pd.read_csv(Path(__file__).with_name("policies.csv")), random.Random(0), []
    for label, alike in policies.groupby("label"):
        for language, both in FRAMES.items():
            for sign, frames in zip((1, -1), both, strict=True):
                for policy in (worded := list(alike[language].dropna())):
                    for frame in draw.sample(frames.split("|"), FRAMES_PER_POLICY[language]):
                        text = frame.format(policy, who=draw.choice(names))
                        if draw.random() < 0.25:
                            second = draw.choice(frames.split("|"))
                            text += " " + second.format(draw.choice(worded), who=draw.choice(names))
                        rows.append((text, label, sign))
    return pd.DataFrame(rows, columns=["text", "label", "sign"])
