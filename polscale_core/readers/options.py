"""What the user can decide about how files are read."""

from dataclasses import dataclass

from polscale_core.errors import PolScaleError
from polscale_core.text.language import language_code


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Columns are named regardless of case and spaces. For a role, None guesses and "" means no column."""

    text_column: str | None = None
    party_column: str | None = None
    speaker_column: str | None = None
    date_column: str | None = None
    language_column: str | None = None
    group_by: tuple[str, ...] | None = None
    """Columns to pool rows by. None chooses them, and () makes a text of each row."""
    filters: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Pairs of a column and the values to keep."""
    language: str | None = None
    """The language of every text, instead of detecting it."""
    day_first: bool | None = None
    """Whether 01/02/2024 is in February. Needed only when no date in the column shows the order."""
    keep_copies: bool = False
    """Whether an article that only repeats another is kept."""

    def __post_init__(self) -> None:
        # JSON gives lists back, and a lone string is a natural way to name one column or value.
        if self.group_by is not None:
            object.__setattr__(self, "group_by", _strings(self.group_by))
        object.__setattr__(self, "filters", tuple((name, _strings(kept)) for name, kept in self.filters))
        if self.text_column == "":
            raise PolScaleError("A table needs a text column. Name one, or leave it to be guessed.")
        if self.language and not language_code(self.language):
            raise PolScaleError(f'"{self.language}" is not a known language. Use a code such as en or de.')

    def chosen(self) -> dict[str, str]:
        """The column of each role that is not left to be guessed."""
        roles = "text", "party", "speaker", "date", "language"
        return {role: name for role in roles if (name := getattr(self, f"{role}_column")) is not None}


def _strings(values: str | tuple[str, ...]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(map(str, values))
