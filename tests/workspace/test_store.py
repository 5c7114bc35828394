import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from fitness.language import UnusableInputError
from fitness.sheets.reading import Source
from fitness.workspace.store import FILE_NAME, Store


@pytest.fixture
def folder(teacher, tmp_path):
    teacher.upload()
    teacher.correct("钱二", "standing_jump", "205")
    return tmp_path / "data"


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps a user's data folder private by other means")
def test_only_its_owner_can_read_it(folder):
    assert [each.stat().st_mode & 0o777 for each in (folder, folder / FILE_NAME)] == [0o700, 0o600]


def test_a_kill_in_the_middle_of_a_write_loses_nothing_confirmed(folder, another_teacher):
    script = """
import os, pathlib, sys
from fitness.workspace.store import Store
store = Store(pathlib.Path(sys.argv[1]))
with store.change():
    store.run("DELETE FROM corrections")
    store.run("UPDATE files SET content = zeroblob(8000000)")  # more than SQLite holds back in memory
    os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", script, folder], check=False).returncode == 9
    assert (folder / FILE_NAME).stat().st_size > 1_000_000
    assert another_teacher(folder).column("standing_jump")["钱二"] == 205


def test_a_full_disk_refuses_the_step_and_keeps_the_rest(folder, teacher):
    teacher.workspace.store.run("PRAGMA max_page_count = 1")
    with pytest.raises(UnusableInputError, match="磁盘已满"):
        teacher.upload("高一2班.csv", teacher.boys * 500)
    assert list(teacher.season.files) == ["高一1班.csv"]
    assert teacher.column("standing_jump")["钱二"] == 205


def test_a_read_only_workspace_says_so(folder, teacher):
    teacher.workspace.store.run("PRAGMA query_only = ON")
    with pytest.raises(UnusableInputError, match="只读"):
        teacher.correct("钱二", "standing_jump", "215")
    assert teacher.column("standing_jump")["钱二"] == 205


def test_a_backup_restores_elsewhere(folder, teacher, another_teacher):
    other = another_teacher()
    other.upload("高二1班.csv")
    other.workspace.restore(Source("backup", teacher.workspace.store.backup()))
    assert list(other.season.files) == ["高一1班.csv"]
    assert other.column("total") == teacher.column("total")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda backup: b"",
        lambda backup: b"PK\x03\x04" * 100,
        lambda backup: backup[: len(backup) // 2],
        lambda backup: backup.replace(b"3800", b"3801"),
        lambda backup: backup.replace(b'"maps"', b'"mops"'),
    ],
)
def test_a_bad_backup_replaces_nothing(folder, teacher, spoil):
    before = teacher.season
    with pytest.raises(UnusableInputError, match="不是本程序的备份"):
        teacher.workspace.restore(Source("backup", spoil(teacher.workspace.store.backup())))
    assert teacher.season is before


def test_a_later_format_is_refused_and_left_untouched(folder, another_teacher):
    with closing(sqlite3.connect(folder / FILE_NAME)) as db:
        db.execute("PRAGMA user_version = 2")
    content = (folder / FILE_NAME).read_bytes()
    with pytest.raises(UnusableInputError, match="第 2 版"):
        Store(folder)
    with pytest.raises(UnusableInputError, match="第 2 版"):
        another_teacher().workspace.restore(Source("backup", content))
    assert (folder / FILE_NAME).read_bytes() == content


def test_another_file_in_its_place_is_left_untouched(tmp_path):
    (tmp_path / FILE_NAME).write_text("someone's notes, long enough to be looked at" * 30)
    with pytest.raises(UnusableInputError, match="已损坏"):
        Store(tmp_path)
    assert (tmp_path / FILE_NAME).read_text().startswith("someone's notes")


def test_delete_all_leaves_no_name_on_the_disk(folder, teacher):
    def on_disk():
        return b"".join(each.read_bytes() for each in folder.iterdir())

    assert "钱二".encode() in on_disk()
    teacher.workspace.erase()
    assert "钱二".encode() not in on_disk()
    assert teacher.season.results.everyone.empty
