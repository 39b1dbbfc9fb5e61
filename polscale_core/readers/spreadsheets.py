"""Workbooks and data frames as tables."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from datetime import datetime, time
from functools import reduce

import pandas as pd

from polscale_core import limits
from polscale_core.errors import PolScaleError
from polscale_core.readers.sources import check_packed, parsing
from polscale_core.readers.tables import Row, Table, distinct_names, table_from_grid


def read_workbook(name: str, data: bytes, expected: Collection[str] = ()) -> Iterator[Table]:
    """A table for each visible sheet that has cells."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with parsing("a workbook"):
        check_packed(data)
        _check_extent(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        is_open_document = b"mimetype" in data[:200]
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=not is_open_document)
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
        if not is_open_document:
            _fill_merged(grid, sheet.merged_cell_ranges or [], top, left)
        if any(cell.strip() for _, cells in grid for cell in cells):
            yield table_from_grid(name if len(sheets) == 1 else f"{name}, {sheet.name}", grid, expected)


def _check_extent(data: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in a far corner could exhaust the memory."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in filter(re.compile(r"xl/worksheets/[^/]+xml").fullmatch, archive.namelist()):
            with archive.open(name) as sheet:
                corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
            width = reduce(lambda total, letter: total * 26 + letter - 64, corner[1], 0) if corner else 0
            if corner and width * int(corner[2]) > limits.MAX_SHEET_CELLS:
                cell = (corner[1] + corner[2]).decode()
                raise PolScaleError(
                    f"A sheet reaches to cell {cell}. Clear the unused cells, or save it as CSV."
                )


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
