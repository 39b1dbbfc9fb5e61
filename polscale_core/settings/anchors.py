"""The numbers that texts have on a scale, which stay as they are when more texts are placed on it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Anchors:
    """Each row is a text's digest and its values in `columns`, which were taken with the axis `flipped` or not.

    `basis` identifies the fitted texts and the settings. With any others, the anchors do not count.
    """

    basis: str
    flipped: bool
    columns: tuple[str, ...]
    rows: tuple[tuple[str, tuple[float, ...]], ...]
