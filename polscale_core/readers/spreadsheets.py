"""Workbooks and data frames as tables."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from datetime import datetime, time
from functools import reduce

import pandas as pd

from polscale_core import limits
from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.readers.archives import package
from polscale_core.readers.contents import Table
from polscale_core.readers.failures import parsing
from polscale_core.readers.headers import distinct_names, table_from_grid


def read_workbook(name: str, data: bytes, expected: Collection[str] = ()) -> Iterator[Table | Notice]:
    """A table for each visible sheet that has cells."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with parsing("a workbook"):
        if data.startswith(b"PK"):
            _check_extent(package(data))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        is_open_document = b"mimetype" in data[:200]
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=not is_open_document)
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        sheets = [sheet for sheet in sheets if sheet.start is not None]
    for hidden in (each for each in workbook.sheets_metadata if each.visible == SheetVisibleEnum.Hidden):
        yield Notice(f"{name}, {hidden.name}", "The sheet is hidden. To use it, unhide it.", skipped=True)
    if not sheets:
        raise PolScaleError("The workbook is empty. Check that it was saved with its rows.")
    for sheet in sheets:
        with parsing("a workbook"):
            values = sheet.to_python()
        grid = [list(map(_written, row)) for row in values]
        top, left = sheet.start or (0, 0)
        # A party's cell merged down over its speeches belongs to each of them. A merged speech is one speech.
        for (first, column), (last, _) in [] if is_open_document else sheet.merged_cell_ranges or []:
            if top <= first < top + len(grid) and 0 <= column - left < len(grid[0]):
                value = grid[first - top][column - left]
                for cells in grid[first - top + 1 : last - top + 1] if len(value) < 80 else ():
                    cells[column - left] = value
        if any(cell.strip() for cells in grid for cell in cells):
            title = name if len(sheets) == 1 else f"{name}, {sheet.name}"
            yield table_from_grid(title, enumerate(grid, top + 1), expected)


def _check_extent(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in a far corner could exhaust the memory."""
    for name in filter(re.compile(r"xl/worksheets/[^/]+xml").fullmatch, archive.namelist()):
        with archive.open(name) as sheet:
            corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
        width = reduce(lambda total, letter: total * 26 + letter - 64, corner[1], 0) if corner else 0
        if corner and width * int(corner[2]) > limits.MAX_SHEET_CELLS:
            cell = (corner[1] + corner[2]).decode()
            raise PolScaleError(f"A sheet reaches to cell {cell}. Clear the unused cells, or save it as CSV.")


def table_from_frame(frame: pd.DataFrame) -> Table:
    if frame.index.name or frame.index.nlevels > 1 or frame.index.inferred_type == "string":
        frame = frame.rename_axis(frame.index.name or "label") if frame.index.nlevels == 1 else frame
        frame = frame.reset_index(allow_duplicates=True)
    names = distinct_names(map(str, frame.columns))
    rows = (dict(zip(names, map(_written, row), strict=True)) for row in frame.itertuples(False, None))
    return Table.of("table", enumerate(rows, 1), header=names)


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
