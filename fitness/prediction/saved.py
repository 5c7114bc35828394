"""A model as one .npz file: plain arrays and JSON, with no pickle and nothing about any one student."""

import io
import json
import zipfile
from collections.abc import Collection, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from fitness.language import UnusableInputError, refusal
from fitness.prediction.baseline import Baseline
from fitness.prediction.cases import TASKS
from fitness.prediction.estimate import KNOTS, WIDTH, Estimator
from fitness.prediction.evaluation import EVERYONE, OUTCOMES, PREDICTORS, TRIALS, Measure, Report
from fitness.prediction.model import METHODS, Ensemble, Model
from fitness.prediction.questions import FEATURES
from fitness.prediction.slots import COHORTS, READINGS, SLOTS, Floats
from fitness.standard.bands import BANDS
from fitness.standard.grades import GROUPS, SEXES
lazy from models.storage import from_arrays, to_arrays

MODEL_SUFFIXES = (".npz",)
FORMAT = "fitness-model"
FORMAT_VERSION = 1
LARGEST_FILE = 50 * 2**20  # bytes, packed or unpacked; a district's model is a few MB unpacked

_LARGEST_NUMBER = 1e6


def model_bytes(model: Model) -> bytes:
    meta = {"format": FORMAT, "format_version": FORMAT_VERSION, "task": model.task, "method": model.method}
    meta["report"] = asdict(model.report)
    arrays: dict[str, Any] = {
        "medians": model.baseline.medians,
        "spreads": model.baseline.spreads,
        "own_grades": model.baseline.own_grades.astype(float),
        "drift": np.array([model.baseline.drift]),
        "calibration": model.calibration,
    }
    if model.ensemble:
        meta["classifier"], trees = to_arrays(model.ensemble.classifier)
        meta["features"] = [FEATURES[column] for column in model.ensemble.columns]
        arrays |= trees | vars(model.ensemble.estimator)
    buffer = io.BytesIO()
    np.savez_compressed(buffer, meta=np.frombuffer(json.dumps(meta).encode(), np.uint8), **arrays)
    return buffer.getvalue()


def open_model(path: Path) -> Model:
    try:
        with path.open("rb") as stream:
            return read_model(stream.read(LARGEST_FILE), str(path))
    except OSError as error:
        raise refusal("prediction.cannot_open", file=str(path), reason=error.strerror) from error


def read_model(content: bytes, file: str) -> Model:
    """The model that `model_bytes` wrote. Anything else is refused."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _require(sum(member.file_size for member in archive.infolist()) <= LARGEST_FILE)
        with np.load(io.BytesIO(content), allow_pickle=False) as stored:
            arrays = {name: np.asarray(array) for name, array in stored.items()}
        meta = json.loads(arrays["meta"].tobytes())
        _require(meta["format"] == FORMAT)
        if meta["format_version"] != FORMAT_VERSION:
            raise refusal(
                "prediction.other_version", file=file, version=int(meta["format_version"]), own=FORMAT_VERSION
            )
        return _model(meta, arrays)
    except UnusableInputError:
        raise
    except Exception as error:  # zipfile, its codecs, numpy and json raise a dozen unrelated kinds for bad bytes
        raise refusal("prediction.not_a_model", file=file) from error


def _model(meta: Any, arrays: Mapping[str, Any]) -> Model:
    task, report = _one_of(meta["task"], TASKS), _report(meta["report"])
    baseline = Baseline(
        looks_back=int(task == "next-year"),
        medians=_numbers(arrays["medians"], len(GROUPS) + 1, len(SLOTS), gaps=True),
        spreads=_numbers(arrays["spreads"], len(COHORTS), len(SLOTS), gaps=True),
        own_grades=_numbers(arrays["own_grades"], len(GROUPS)) > 0,
        drift=float(_numbers(arrays["drift"], 1)[0]),
    )
    ensemble = _ensemble(meta, arrays, baseline) if report.predictor == "model" else None
    return Model(task, _one_of(meta["method"], METHODS), report, baseline, ensemble, _numbers(arrays["calibration"], 3))


def _ensemble(meta: Any, arrays: Mapping[str, Any], baseline: Baseline) -> Ensemble:
    classifier = from_arrays(meta["classifier"], arrays)
    columns = np.array([FEATURES.index(name) for name in meta["features"]])
    _require(classifier.n_features_in_ == len(columns))
    quantiles = _numbers(arrays["quantiles"], len(GROUPS) + 1, len(READINGS), len(KNOTS), gaps=True)
    gaps = np.isnan(quantiles)
    _require((gaps == gaps[:, :, :1]).all() and (gaps[:, : len(SLOTS), 0] <= np.isnan(baseline.medians)).all())
    covariances = _numbers(arrays["covariances"], len(COHORTS), WIDTH, WIDTH)
    _require(np.allclose(covariances, covariances.transpose(0, 2, 1)) and np.linalg.eigvalsh(covariances).min() > 0.01)
    return Ensemble(Estimator(quantiles, covariances), columns, classifier)


def _report(meta: Any) -> Report:
    measures = [
        Measure(
            _one_of(each["trial"], TRIALS),
            _one_of(each["predictor"], PREDICTORS),
            _one_of(each["sex"], (EVERYONE, *SEXES)),
            np.array(each["confusion"], np.uint32).reshape(len(BANDS), len(BANDS)).tolist(),
            *(float(each[name]) for name in ("log_loss", "low", "high")),
        )
        for each in meta["measures"]
    ]
    _require(all(each.records for each in measures))
    return Report(_one_of(meta["outcome"], OUTCOMES), int(meta["records"]), int(meta["students"]), measures)


def _numbers(array: Any, *shape: int, gaps: bool = False) -> Floats:
    _require(array.dtype == np.float64 and array.shape == shape)
    _require(((np.abs(array) <= _LARGEST_NUMBER) | (gaps & np.isnan(array))).all())
    return array


def _one_of(value: Any, choices: Collection[str]) -> str:
    _require(value in choices)
    return value


def _require(holds: object) -> None:
    if not holds:
        raise ValueError("not a model's content")
