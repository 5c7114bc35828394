import io
import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest

import fitness
from fitness.prediction.saved import LARGEST_FILE, model_bytes, read_model


def unpacked(model):
    arrays = dict(np.load(io.BytesIO(model_bytes(model)), allow_pickle=False))
    return json.loads(arrays.pop("meta").tobytes()), arrays


def packed(meta, arrays):
    buffer = io.BytesIO()
    np.savez_compressed(buffer, meta=np.frombuffer(json.dumps(meta).encode(), np.uint8), **arrays)
    return buffer.getvalue()


def test_a_saved_model_predicts_as_before(school, strangers, model, next_year_model):
    for each in (model, next_year_model, fitness.train(school.head(40)), fitness.train(school.head(2))):
        loaded = read_model(model_bytes(each), "model.npz")
        pd.testing.assert_frame_equal(fitness.predict(strangers, loaded), fitness.predict(strangers, each))
        assert loaded.report == each.report


def test_the_file_does_not_depend_on_who_the_students_are(school, model):
    renamed = school.assign(
        name="某某", student_id="1", class_name="9班", school="别校", student=school["student"] + 77
    )
    (meta, arrays), (other_meta, others) = unpacked(model), unpacked(fitness.train(renamed))
    assert meta == other_meta
    assert all(np.array_equal(arrays[name], others[name], equal_nan=True) for name in arrays)
    assert not {model.report.records, model.report.students} & {size for each in arrays.values() for size in each.shape}


def test_foreign_files_are_refused(model):
    content, plain = model_bytes(model), io.BytesIO()
    np.savez(plain, weights=np.array([{"a": 1}]))
    huge = packed({}, {"zeros": np.zeros(LARGEST_FILE + 1, np.uint8)})
    for foreign in (b"", b"PK", content[: len(content) // 2], pickle.dumps(1), plain.getvalue(), packed([], {}), huge):
        with pytest.raises(fitness.UnusableInputError, match="不是本程序保存的模型"):
            read_model(foreign, "model.npz")


def test_a_missing_or_spoilt_part_is_refused(model):
    meta, arrays = unpacked(model)
    spoilt = [packed(meta | {name: None}, arrays) for name in meta]
    for name in ("medians", "spreads", "drift", "calibration", "quantiles", "covariances", "model.0.left"):
        spoilt.append(packed(meta, {other: each for other, each in arrays.items() if other != name}))
        spoilt += [packed(meta, arrays | {name: each}) for each in (arrays[name][1:], arrays[name] + np.inf)]
    spoilt.append(packed(meta, arrays | {"covariances": -arrays["covariances"]}))
    spoilt.append(packed(meta, arrays | {"quantiles": arrays["quantiles"] * np.nan}))
    for content in spoilt:
        with pytest.raises(fitness.UnusableInputError):
            read_model(content, "model.npz")


def test_a_flipped_byte_is_refused_or_harmless(model):
    content = model_bytes(model)
    for place in np.random.default_rng(0).integers(len(content), size=150):
        flipped = content[:place] + bytes([content[place] ^ 0xFF]) + content[place + 1 :]
        try:
            loaded = read_model(flipped, "model.npz")
        except fitness.UnusableInputError:
            continue
        assert loaded.report == model.report


@pytest.mark.parametrize("header", [b"{'descr': ('|u1',", b"{'descr': '|u1' 'shape'::}", b"  {}\n {}"])
def test_an_array_with_a_garbled_header_is_refused(header):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("meta.npy", b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header)
    with pytest.raises(fitness.UnusableInputError, match="已经损坏"):
        read_model(buffer.getvalue(), "model.npz")


def test_a_newer_format_is_named(model):
    meta, arrays = unpacked(model)
    with pytest.raises(fitness.UnusableInputError, match="格式版本是 2"):
        read_model(packed(meta | {"format_version": 2}, arrays), "model.npz")
