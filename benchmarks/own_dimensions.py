"""Own dimensions against expert surveys, parties' own answers and crowd codes; and texts that say nothing.

Needs `stance/` in the data folder, and `reference/own-dimensions/` beside it.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from benchmarks.scale_accuracy import MANIFESTOS, load, show, subset
from polscale_core.analysis.scale.run import scale_texts
from polscale_core.corpus import Corpus, Text
from polscale_core.errors import PolScaleError
from polscale_core.readers import read_table
from polscale_core.settings.dimensions import Dimension, dimension_from_table
from polscale_core.settings.scale import ScaleSettings

SURVEY_COLUMNS = {
    "immigration": "immigrate_policy",
    "environment": "environment",
    "redistribution": "redistribution",
    "law-and-order": "civlib_laworder",
}
COAL = Dimension(
    low=(
        "Subsidies for uncompetitive coal mines must end as soon as possible.",
        "Taxpayers' money is wasted on loss-making mines.",
        "State aid for coal distorts competition in the internal market.",
        "Coal harms the climate, and we should invest in renewable energy instead.",
        "I voted against extending the aid.",
    ),
    high=(
        "Aid to coal mines must be extended until 2018 and beyond.",
        "Closing the mines would destroy thousands of jobs and ruin the mining regions.",
        "Miners and their families need time and social support.",
        "Our own coal is vital for energy security and independence from imports.",
        "Mines that become competitive should stay open.",
    ),
)
ABSENT = {
    "whaling": Dimension(("Whaling must be banned.",), ("We defend the right to hunt whales.",)),
    "abortion": Dimension(("Abortion should be legal.",), ("Abortion should be banned.",)),
    "nuclear weapons": Dimension(("Scrap nuclear weapons.",), ("We need a nuclear deterrent.",)),
    "monarchy": Dimension(("Abolish the monarchy.",), ("The king should remain head of state.",)),
}
MIGRATION = re.compile(
    r"(?i)migra|asyl|asiel|asil|refug|réfug|flücht|flucht|vlucht|flygt|wander|vandr|ausländ|udlænd|vreemdeling|"
    r"estrangeir|étranger|foreigner|abschieb|abgeschob|deport|udvis|uitzet|integr|inburger|einbürger|grenz|grens|"
    r"græns|border|fronti|fronteir|visa|visum|aufenthalt|verblijf|ophold|bleibe|herkunft|nieuwkomer|illega|schengen"
)


def positions(corpus: Corpus, dimension: Dimension) -> pd.Series:
    """NaN for a text that says nothing."""
    labels = [text.label for text in corpus.texts]
    try:
        table = scale_texts(corpus, ScaleSettings(dimension=dimension)).table
    except PolScaleError as error:
        if "No text discusses" not in str(error):
            raise
        return pd.Series(np.nan, labels)
    return table.set_index("label")["position"].reindex(labels)


def reference(data: Path, name: str) -> Dimension:
    path = data.parent / "reference" / "own-dimensions" / f"{name}.csv"
    return dimension_from_table(read_table(path), path.name)


def report_issues(data: Path) -> None:
    rows: list[dict[str, object]] = []
    for name in MANIFESTOS:
        corpus, gold = load(data, name)
        survey = pd.read_csv(data / "scaling" / name / "issues.csv", index_col="label")
        for issue, column in SURVEY_COLUMNS.items():
            found = positions(corpus, reference(data, issue))
            r = (
                pd.DataFrame({"found": found, "issue": survey[column], "ideology": gold["lrgen"]})
                .dropna()
                .corr()
            )
            inverse = np.linalg.inv(r)
            partial = -inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1])
            row = {"r": r.iloc[0, 1], "r given left–right": partial, "placed": found.notna().mean()}
            rows.append({"set": name, "issue": issue, **row})
    show("Own dimensions against the survey's issue scores", rows)


def theses(data: Path) -> Iterator[tuple[str, pd.DataFrame, pd.Series, Dimension]]:
    """Each election with its answers, which of them are to one thesis, and that thesis as a dimension."""
    answers = pd.read_csv(data / "stance" / "wahlomat" / "data.csv.gz")
    for thesis in pd.read_csv(Path(__file__).with_name("theses.csv")).itertuples():
        election = answers[answers["election"] == thesis.election]
        yield thesis.election, election, election["topic"] == thesis.topic, Dimension(thesis.low, thesis.high)


def by_author(rows: pd.DataFrame) -> Corpus:
    parts = rows.groupby(["author", "language"])["text"]
    return Corpus(tuple(Text.of(author, "\n\n".join(texts), language) for (author, language), texts in parts))


def report_theses(data: Path) -> None:
    rows = []
    for name, answers, on_thesis, dimension in theses(data):
        answer = answers[on_thesis].set_index("author")["stance"]
        found = positions(by_author(answers), dimension)[answer.index]
        # A party that is not placed counts as the average one, so that abstaining gains nothing.
        areas = _area(found.fillna(0), answer), _area(found.dropna(), answer)
        deleted = positions(by_author(answers[~on_thesis]), dimension)[answer.index]
        rows.append((name, *areas, found.notna().mean(), deleted.notna().mean()))
    table = pd.DataFrame(
        rows, columns=["election", "AUC", "AUC of the placed", "placed", "placed without their answer"]
    )
    show("Single Wahl-O-Mat theses", table.groupby("election", as_index=False).mean().to_dict("records"))


def _area(found: pd.Series, answer: pd.Series) -> float:
    yes, no = (found[answer[found.index] == side] for side in (1, -1))
    return float(mannwhitneyu(yes, no).statistic / len(yes) / len(no)) if len(yes) and len(no) else np.nan


def report_coal(data: Path) -> None:
    corpus, gold = load(data, "ep-coal-2010")
    found = positions(corpus, COAL)
    apart = pd.concat(positions(subset(corpus, part.index), COAL) for _, part in gold.groupby("language"))
    runs = {"all together": found, "each language apart": apart}
    rows: list[dict[str, object]] = [
        {"run": run, "crowd r": each.corr(gold["crowd_score"]), "placed": each.notna().mean()}
        for run, each in runs.items()
    ]
    show("An own dimension on ep-coal-2010", rows)


def report_silence(data: Path) -> None:
    budget = load(data, "ie-budget-2010")[0]
    found = {f"{name} in ie-budget-2010": positions(budget, dimension) for name, dimension in ABSENT.items()}
    manifestos = load(data, MANIFESTOS[0])[0]
    cut = Corpus(tuple(Text.of(t.label, _without_migration(t.content), t.language) for t in manifestos.texts))
    found[f"immigration in {MANIFESTOS[0]}, its sentences deleted"] = positions(
        cut, reference(data, "immigration")
    )
    show(
        "Texts that say nothing",
        [{"case": case, "placed": each.count(), "of": len(each)} for case, each in found.items()],
    )


def _without_migration(content: str) -> str:
    sentences = re.split(r"(?<=[.!?]\s)", content)
    return "".join(sentence for sentence in sentences if not MIGRATION.search(sentence))
