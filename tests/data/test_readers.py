import gzip

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from surething import InputError
from surething.data.loading import load
from surething.data.readers import delimited
from surething.data.tables import read_table

SAVED = {
    "semicolons": lambda text: text.replace(",", ";").encode(),
    "tabs and Windows lines": lambda text: text.replace(",", "\t").replace("\n", "\r\n").encode(),
    "old Mac lines": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "Windows code page": lambda text: text.encode("cp1252"),
    "title rows": lambda text: ("Experiment 1,,,,\nsaved in May; by Ann\n\n" + text).encode(),
    "separator hint": lambda text: ("sep=;\n" + text.replace(",", ";")).encode(),
    "empty rows": lambda text: text.replace("\n", "\n\n,,,,\n").encode(),
    "trailing commas": lambda text: text.replace("\n", ",\n").encode(),
    "quoted and padded": lambda text: "\n".join(
        '"' + line.replace(",", '", "') + '"' for line in text.splitlines()
    ).encode(),
    "header in capitals": lambda text: text.replace(text.split()[0], text.split()[0].upper()).encode(),
    "header again": lambda text: (text + text.splitlines()[0]).encode(),
    "gzipped": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("way", SAVED)
def test_each_way_of_saving_gives_the_same_counts(way, large, study_of, table, cells, monkeypatch):
    table = table.replace("good", "gütig")
    expected = cells(study_of(table))
    monkeypatch.setattr(delimited, "_WORTH_ARROW", 0 if large else 10**9)
    assert cells(study_of(SAVED[way](table))) == expected


@pytest.mark.parametrize("large", [False, True])
def test_errors_count_lines_as_an_editor_does(large, study_of, table, monkeypatch):
    monkeypatch.setattr(delimited, "_WORTH_ARROW", 0 if large else 10**9)
    with pytest.raises(InputError, match="line 9: count is '-8'"):
        study_of("Title\n" + table.replace("1,action,,withdraw,8", "\n1,action,,withdraw,-8"))


def test_decimal_commas_and_numbers_that_could_be_either(study_of):
    text = "condition;a;proportion;n\na;x;0,25;{0}\na;y;0,75;{0}\n"
    assert study_of(text.format("400")).groups[0].values.tolist() == [[100, 300]]
    with pytest.raises(InputError, match=r"could mean 1\.2 or 1200"):
        study_of(text.format("1.200"))
    assert study_of(text.format("1.200"), decimal=",").groups[0].values.tolist() == [[300, 900]]


def test_frames(layouts, cells):
    expected, frame = cells(load(layouts / "trials.csv")), pd.read_csv(layouts / "trials.csv")
    polars = pl.read_csv(layouts / "trials.csv")
    for other in (frame, frame.astype("category"), frame.set_index("participant"), polars, polars.lazy()):
        assert cells(load(other)) == expected


def test_a_workbook_with_notes_a_title_and_merged_cells(tmp_path, table, study_of, cells):
    book = Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Data")
    for line in ["Experiment 1", "", *table.splitlines()]:
        sheet.append([int(cell) if cell.isdecimal() else cell for cell in line.split(",")])
    sheet.merge_cells("A4:A9")
    book.save(path := tmp_path / "book.xlsx")
    assert cells(load(path)) == cells(study_of(table))
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(InputError, match="could each hold the data"):
        load(path)
    assert cells(load({"data": path, "sheet": "data"})) == cells(study_of(table))


def test_a_folder_of_files_whose_columns_differ(tmp_path, cells):
    (tmp_path / "007.csv").write_text("condition,a,rt\na,x,1\n")
    (tmp_path / "7.csv").write_text("B;A;Condition\nu;y;b then a\nv;x;b then a\n")
    (tmp_path / "notes.txt").write_text("Run in May.")
    assert load(tmp_path).groups[0].values.sum() == 3
    assert "notes.txt" in load(tmp_path).notes[0]
    assert [key[0] for key in cells(load(tmp_path / "{participant}.csv"))] == ["007", "7", "7"]


@pytest.mark.parametrize("ending", ["csv", "csv.gz", "xlsx", "sav", "dta", "parquet", "jsonl", "toml"])
def test_a_damaged_file_is_refused(tmp_path, ending):
    (path := tmp_path / f"data.{ending}").write_bytes(b"\x1f\x8b\x00PK\x03\x04" + bytes(range(256)))
    with pytest.raises(InputError, match=path.name):
        load(path)


@given(
    st.lists(st.sampled_from([*',;"\n\r\t\0= é1', "condition", "a", "then", "told", "count", "-", "x"]), max_size=40)
)
def test_no_text_ends_in_a_traceback(tmp_path_factory, pieces):
    (path := tmp_path_factory.getbasetemp() / "any.csv").write_bytes(("condition,a\n" + "".join(pieces)).encode())
    try:
        assert load(path).account
    except InputError as error:
        assert "any.csv" in str(error)


def test_read_table_keeps_text_and_line_numbers(tmp_path):
    (path := tmp_path / "cases.csv").write_text("Cases\nsmoke;xray\n007;None\n\n;no\n")
    frame = read_table(path, expect=["smoke", "xray"])
    assert frame.astype(object).fillna("-").to_dict("index") == {
        3: {"smoke": "007", "xray": "None"},
        5: {"smoke": "-", "xray": "no"},
    }
