import csv
import io
from pathlib import Path

import pandas as pd
import pytest

from surething import InputError
from surething.data.output import csv_text, write_file, write_folder, writing
from surething.data.tables import read_table


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("[!.]*") if path.is_file()}


def test_a_new_run_replaces_only_its_own_files(tmp_path):
    write_folder(tmp_path, {"a.csv": "1", "figures/b.svg": "1"})
    (tmp_path / "mine.txt").write_text("keep")
    write_folder(tmp_path, {"a.csv": "2"})
    assert contents(tmp_path) == {"a.csv": "2", "mine.txt": "keep"}


@pytest.mark.parametrize("name", ["mine.txt", "a.csv"])
def test_foreign_and_edited_files_are_never_replaced(tmp_path, name):
    write_folder(tmp_path, {"a.csv": "1", "b.csv": "1"})
    (tmp_path / name).write_text("keep")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="did not write"):
        write_folder(tmp_path, {"b.csv": "2", name: "2"})
    assert contents(tmp_path) == before


def test_a_failure_halfway_leaves_the_earlier_run(tmp_path, monkeypatch):
    write_folder(tmp_path, {"a.csv": "1", "b.csv": "1"})
    replace = Path.replace

    def failing(path, target):
        if path.parts[-2:] == ("new", "b.csv"):
            raise PermissionError(13, "in use")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(InputError, match="in use"):
        write_folder(tmp_path, {"a.csv": "2", "b.csv": "2"})
    assert contents(tmp_path) == {"a.csv": "1", "b.csv": "1"}


def test_one_file_is_whole_or_absent(tmp_path):
    with pytest.raises(KeyboardInterrupt), writing(tmp_path / "a.csv") as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())
    write_file(tmp_path / "a.csv", "1")
    with pytest.raises(InputError, match="--overwrite"):
        write_file(tmp_path / "a.csv", "2")
    write_file(tmp_path / "a.csv", "3", overwrite=True)
    assert contents(tmp_path) == {"a.csv": "3"}


@pytest.mark.parametrize("shape", [list, pd.DataFrame])
def test_formulas_stay_text_and_read_back(tmp_path, shape):
    labels = ["=1+1", "@sum", "-x", "-1.5", "<script>"]
    text = csv_text(shape([{"label": label, "value": -1.5} for label in labels]))
    assert [row[0] for row in csv.reader(io.StringIO(text))][1:] == ["'=1+1", "'@sum", "'-x", "-1.5", "<script>"]
    write_file(tmp_path / "a.csv", text)
    assert read_table(tmp_path / "a.csv")["label"].tolist() == labels
