"""Workbooks and data frames as tables."""

import io
from collections.abc import Collection, Iterator
from datetime import datetime, time

import pandas as pd

from polscale_core.errors import PolScaleError
from polscale_core.readers.sources import check_packed, parsing
from polscale_core.readers.tables import Row, Table, distinct_names, table_from_grid


def read_workbook(name: str, data: bytes, expected: Collection[str] = ()) -> Iterator[Table]:
    """A table for each visible sheet that has cells."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with parsing("a workbook"):
        check_packed(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            workbook.get_sheet_by_name(sheet.name)
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        sheets = [sheet for sheet in sheets if sheet.start is not None]
    if not sheets:
        raise PolScaleError("The workbook is empty. Check that it was saved with its rows.")
    for sheet in sheets:
        with parsing("a workbook"):
            values = sheet.to_python()
        top, left = sheet.start or (0, 0)
        grid = [(number, list(map(_written, row))) for number, row in enumerate(values, top + 1)]
        _fill_merged(grid, sheet.merged_cell_ranges or [], top, left)
        if any(cell.strip() for _, cells in grid for cell in cells):
            yield table_from_grid(name if len(sheets) == 1 else f"{name}, {sheet.name}", grid, expected)


def _fill_merged(
    grid: list[Row], ranges: list[tuple[tuple[int, int], tuple[int, int]]], top: int, left: int
) -> None:
    """A party's cell merged down over its speeches belongs to each of them. A merged speech is one speech."""
    for (first, column), (last, _) in ranges:
        if top <= first < top + len(grid) and 0 <= column - left < len(grid[0][1]):
            value = grid[first - top][1][column - left]
            for _, cells in grid[first - top + 1 : last - top + 1] if len(value) < 80 else ():
                cells[column - left] = value


def table_from_frame(frame: pd.DataFrame) -> Table:
    if frame.index.name or frame.index.nlevels > 1 or frame.index.inferred_type == "string":
        frame = frame.rename_axis(frame.index.name or "label") if frame.index.nlevels == 1 else frame
        frame = frame.reset_index(allow_duplicates=True)
    rows = ((number, list(map(_written, row))) for number, row in enumerate(frame.itertuples(False, None), 1))
    return Table("table", distinct_names(map(str, frame.columns)), rows)


def _written(value: object) -> str:
    """A cell as it would be in a CSV file."""
    if isinstance(value, str):
        return value
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)
