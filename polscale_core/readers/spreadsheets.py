"""Workbooks and data frames as tables."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from datetime import datetime, time
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from polscale_core import limits
from polscale_core.corpus import Notice
from polscale_core.errors import PolScaleError
from polscale_core.readers.archives import package
from polscale_core.readers.contents import Table, parsing
from polscale_core.readers.decoding import decode
from polscale_core.readers.headers import distinct_names, table_from_grid


def read_workbook(data: bytes, expected: Collection[str] = ()) -> Iterator[Table | Notice]:
    """A table for each visible sheet that has cells."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with parsing("a workbook"):
        if data.startswith(b"PK"):
            _check_extent(package(data))
        workbook, sheets = CalamineWorkbook.from_filelike(io.BytesIO(data)), []
        has_merged = b"mimetype" not in data[:200]  # Those of an OpenDocument cannot be loaded.
        for sheet in workbook.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Hidden:
                yield Notice(sheet.name, "The sheet is hidden. To use it, unhide it.", skipped=True)
            elif sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
                sheets.append(workbook.get_sheet_by_name(sheet.name, load_merged_cells=has_merged))
        grids = {sheet.name: _grid(sheet, has_merged) for sheet in sheets if sheet.start is not None}
    if not grids:
        raise PolScaleError("The workbook is empty. Check that it was saved with its rows.")
    for name, grid in grids.items():
        if any(cell.strip() for cells in grid.values() for cell in cells):
            yield table_from_grid(grid.items(), expected, name if len(grids) > 1 else "")


def _grid(sheet: Any, has_merged: bool) -> dict[int, list[str]]:
    top, left = sheet.start
    grid = {number: list(map(_written, row)) for number, row in enumerate(sheet.to_python(), top + 1)}
    # A party's cell merged down over its speeches belongs to each of them. A merged speech is one speech.
    for (first, column), (last, _) in (has_merged and sheet.merged_cell_ranges) or ():
        if 0 <= (place := column - left) < len(grid.get(first + 1, ())) and len(grid[first + 1][place]) < 80:
            for number in range(first + 2, min(last + 1, top + len(grid)) + 1):
                grid[number][place] = grid[first + 1][place]
    return grid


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
    return Table(enumerate(rows, 1), "row", names)


def _written(value: object) -> str:
    """A cell as it would be in a CSV file."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return decode(value)
    if isinstance(value, list | tuple | np.ndarray):  # Sentences, or tokens.
        return " ".join(map(_written, value))
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)
