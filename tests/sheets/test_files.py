"""Formats and encodings, and files that cannot be used."""

import io
import random
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest

import fitness
from fitness.cli import main
from fitness.sheets import limits

ROWS = [["学号", "姓名", "性别", "身高\n(cm)", "1000米"], ["00123", "王喆, 小", "男", "170.5", "4.30"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_csv_as_excel_and_wps_save_it(encoding, delimiter, newline, tmp_path, read):
    lines = [
        "高一, 体测",
        *(delimiter.join(f'"{cell}"' if set(cell) & set(",\n") else cell for cell in row) for row in ROWS),
    ]
    (tmp_path / "a.csv").write_bytes(newline.join(lines).encode(encoding))
    assert read((tmp_path / "a.csv",), "student_id", "name", "height", "run_1000m") == [
        ("00123", "王喆, 小", 170.5, 270)
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_few_chinese_names_under_english_headers_decode_rightly(encoding, tmp_path, read):
    rng = random.Random(1)
    for _ in range(40):
        names = [
            "".join(rng.choices("王李张刘陈杨赵黄周吴伟芳娜敏静丽强磊军洋勇艳杰涛明超秀霞平刚", k=rng.choice((2, 3))))
            for _ in range(rng.randint(2, 5))
        ]
        (tmp_path / "a.csv").write_text(
            "name,sex,grade,height\n" + "".join(f"{name},M,s1,170\n" for name in names), encoding
        )
        assert read((tmp_path / "a.csv",), "name") == names


def test_a_dataframe_is_read_like_a_file():
    frame = pd.DataFrame({"学号": [123.0, None], "性别": ["男", "女"], "长跑": [4.3, pd.Timedelta(seconds=230)]})
    table = fitness.score(frame, grade="高一")
    assert table[["学籍号", "1000米跑", "800米跑"]].astype(object).fillna("").to_numpy().tolist() == [
        ["123", "4'30", ""],
        ["", "", "3'50"],
    ]
    pd.testing.assert_frame_equal(fitness.score(table), table)
    pd.testing.assert_frame_equal(fitness.score(fitness.read(frame, grade="高一")), table)


def workbook_bytes(rows=(), **cells):
    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    for address, value in cells.items():
        workbook.active[address] = value
    workbook.save(buffer)
    return buffer.getvalue()


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


UNUSABLE = {
    "empty": (b"", "空文件"),
    "an empty workbook": (workbook_bytes(), "空文件"),
    "only a byte-order mark": (b"\xef\xbb\xbf", "空文件"),
    "cut short": (workbook_bytes(ROWS)[:2000], "损坏或不完整"),
    "protected": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "密码"),
    "a picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + random.Random(0).randbytes(3000), "不是 Excel"),
    "a document": (zipped(document="text"), "不是 Excel"),
    "a web page": (b"<html><table><tr><td>1</td></tr></table></html>", "不是 Excel"),
    "a blank form": (workbook_bytes(ROWS[:1]), "空白表"),
    "no column that we know": (workbook_bytes([["商品", "价格"], ["苹果", 3]]), "没有认得出"),
    "only a roster": (workbook_bytes([["学号", "姓名"], [2026001, "甲"]]), "只有名单"),
    "an unclosed quote": ('姓名,身高\n"甲,170\n乙,160\n'.encode(), "引号"),
    "a stray cell": (workbook_bytes(ROWS, XFD1048576="x"), "XFD1048576"),
    "a stray cell far down": (workbook_bytes(ROWS, Z1048576=1), "Z1048576"),
}


@pytest.mark.parametrize("kind", UNUSABLE)
def test_an_unusable_file_gets_one_message_and_no_output(kind, tmp_path, capsys):
    content, cause = UNUSABLE[kind]
    (tmp_path / "高一.xlsx").write_bytes(content)
    assert main(["score", str(tmp_path / "高一.xlsx"), "-o", str(tmp_path / "out.csv")]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert "高一.xlsx" in message
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("name", ["split_track.xls", "初一1班.xlsx"])
def test_a_damaged_workbook_is_read_or_refused_but_never_crashes(name, cases, tmp_path):
    whole, rng, refused = (cases / name).read_bytes(), random.Random(3), 0
    for attempt in range(120):
        damaged = bytearray(whole[: rng.randrange(8, len(whole))] if attempt % 3 == 0 else whole)
        for _ in range(attempt % 3 * 4):
            damaged[rng.randrange(8, len(damaged))] = rng.randrange(256)
        (tmp_path / name).write_bytes(damaged)
        try:
            fitness.score(tmp_path / name, grade="初一", sex="男")
        except fitness.UnusableInputError:
            refused += 1
    assert refused > 40


def test_blank_formatted_rows_and_a_near_stray_cell_are_harmless(book, read):
    def spoil(workbook):
        workbook.active["XFD1048576"].number_format = "0.00"
        workbook.active["AZ60000"] = "x"

    assert read((book(ROWS, edit=spoil),), "name") == ["王喆, 小"]


def test_a_file_past_the_size_limits_is_refused(tmp_path):
    with (tmp_path / "a.csv").open("wb") as stream:
        stream.truncate((limits.MAX_FILE_MB << 20) + 1)
    with pytest.raises(fitness.UnusableInputError, match=f"{limits.MAX_FILE_MB} MB"):
        fitness.load(tmp_path / "a.csv")
    (tmp_path / "a.csv").write_text("姓名,身高\n" + "\n" * limits.MAX_ROWS + "甲,170", encoding="utf-8")
    with pytest.raises(fitness.UnusableInputError, match="行"):
        fitness.load(tmp_path / "a.csv")

    bomb = bytearray(workbook_bytes(ROWS))
    unpacked_size = bomb.index(b"PK\x01\x02") + 24
    bomb[unpacked_size : unpacked_size + 4] = ((limits.MAX_UNPACKED_MB << 20) + 1).to_bytes(4, "little")
    (tmp_path / "a.xlsx").write_bytes(bomb)
    with pytest.raises(fitness.UnusableInputError, match="解压"):
        fitness.load(tmp_path / "a.xlsx")


def test_many_files_keep_their_order_and_their_refusals(tmp_path):
    for number in range(70):
        (tmp_path / f"高一{number + 10}班.csv").write_text(f"性别,身高\n男,{110 + number}\n", encoding="utf-8")
    # In a process of its own, since files are shared out only where no other thread runs.
    command = [sys.executable, "-m", "fitness", "score", tmp_path, "-o", tmp_path.with_suffix(".csv")]
    subprocess.run(command, check=True, capture_output=True)
    assert list(pd.read_csv(command[-1])["身高"]) == list(range(110, 180))
    (tmp_path / "高一50班.csv").write_bytes(b"")
    refused = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (refused.returncode, refused.stderr.splitlines()[-1][:16]) == (2, "“高一50班.csv”是空文件，")
