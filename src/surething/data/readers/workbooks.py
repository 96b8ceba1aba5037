"""Excel and OpenDocument workbooks."""

import zipfile
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook

from surething.core.errors import InputError, listing, unknown
from surething.data.columns import Table
from surething.data.labels import as_text, fold
from surething.data.limits import check_limit
from surething.data.readers.grid import HEAD, from_rows
from surething.data.readers.request import Request


def read_workbook(path: Path, request: Request) -> Table:
    """Read the sheet that was asked for, or else the only one that holds the data."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        check_limit("bytes of a workbook or statistics file", size, str(path), "Save the sheet as CSV.")
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        names = [name for name in book.sheet_names if request.sheet is None or fold(name) == fold(request.sheet)]
        if not names:
            raise unknown("sheet", request.sheet or "", book.sheet_names, str(path))
        merges = path.suffix.lower() != ".ods"
        sheet = _data_sheet([book.get_sheet_by_name(name, load_merged_cells=merges) for name in names], path, request)
        source = f"{path}, sheet {sheet.name!r}" if len(book.sheet_names) > 1 else str(path)
        rows = _cells(sheet)
        # A cell merged down a column stands for each of its rows.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
    return from_rows(enumerate(rows, 1), source, request, "row", ".")


def _cells(sheet: CalamineSheet, rows: int | None = None) -> list[list[str]]:
    return [list(map(as_text, row)) for row in sheet.to_python(skip_empty_area=False, nrows=rows)]


def _data_sheet(sheets: list[CalamineSheet], path: Path, request: Request) -> CalamineSheet:
    def merit(sheet: CalamineSheet) -> tuple[int, bool, bool]:
        return max(map(request.matches, _cells(sheet, HEAD)), default=0), sheet.height > 1, sheet.width > 1

    merits = [merit(sheet) for sheet in sheets]
    best = [sheet for sheet, found in zip(sheets, merits, strict=True) if found == max(merits)]
    if len(best) > 1 and best[0].height:
        raise InputError(
            f"{path}: the sheets {listing(sheet.name for sheet in best)} could each hold the data. Save one on its "
            f'own, or name it in a study file: sheet = "{best[0].name}".'
        )
    return best[0]
