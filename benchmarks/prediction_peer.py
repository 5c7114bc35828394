"""Training and predicting as someone would script it with pandas and scikit-learn, for `benchmarks.prediction`.

The script is spared the scoring: it is handed each row's band. Its ensembles have the sizes of ours.

    train SHEET BANDS MODEL [unchecked]
    predict SHEET MODEL OUT
"""

import sys

import joblib
import pandas as pd
from sklearn import ensemble
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, log_loss
from sklearn.model_selection import cross_val_predict
from sklearn.tree import DecisionTreeClassifier

RESULTS = ["身高", "体重", "肺活量", "50米跑", "立定跳远", "坐位体前屈", "一分钟仰卧起坐", "引体向上"]
FOLDS = 3


def features(sheet: pd.DataFrame) -> pd.DataFrame:
    """Everything but the long run."""
    return sheet[RESULTS].fillna(-1).assign(sex=sheet["性别"] == "男", grade=sheet["年级"].factorize(sort=True)[0])


def stack() -> ensemble.StackingClassifier:
    boosted, bagged = (
        DecisionTreeClassifier(max_depth=3, min_samples_leaf=40),
        DecisionTreeClassifier(min_samples_leaf=30),
    )
    gradients = ensemble.HistGradientBoostingClassifier(
        max_iter=80, learning_rate=0.08, max_leaf_nodes=8, min_samples_leaf=60, early_stopping=False
    )
    bases = [
        ("adaboost", ensemble.AdaBoostClassifier(boosted, n_estimators=50, learning_rate=0.5)),
        ("bagging", ensemble.BaggingClassifier(bagged, n_estimators=40, max_samples=0.4)),
        ("gradient-boosting", gradients),
    ]
    return ensemble.StackingClassifier(bases, LogisticRegression(max_iter=1000), cv=FOLDS, n_jobs=-1)


def train(sheet: str, bands: str, model: str, unchecked: str = "") -> None:
    band = pd.read_csv(bands)["band"]
    table, band = features(pd.read_excel(sheet))[band >= 0], band[band >= 0]
    if not unchecked:
        held_out = cross_val_predict(stack(), table, band, cv=FOLDS, method="predict_proba")
        print(accuracy_score(band, held_out.argmax(axis=1)), log_loss(band, held_out))
    joblib.dump(stack().fit(table, band), model)


def predict(sheet: str, model: str, output: str) -> None:
    rows = pd.read_excel(sheet)
    chances = pd.DataFrame(joblib.load(model).predict_proba(features(rows)))
    pd.concat([rows[["学籍号", "姓名"]], chances.idxmax(axis=1), chances], axis=1).to_csv(output, index=False)


if __name__ == "__main__":
    (train if sys.argv[1] == "train" else predict)(*sys.argv[2:])
