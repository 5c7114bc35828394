import numpy as np

from models.trees.bin import MISSING, bin_features


def binned(column, weights=None):
    column = np.asarray(column, float)
    return bin_features(column[:, None], np.ones(len(column)) if weights is None else weights)


def test_few_distinct_values_get_a_bin_each():
    assert binned([7, np.nan, -1, 7, 2.5]).by_row[:, 0].tolist() == [3, MISSING, 1, 3, 2]


def test_every_value_lies_within_its_bin_and_bins_are_even():
    column = np.random.default_rng(0).lognormal(size=25_500)
    bins = binned(column)
    codes = bins.by_feature[0]
    assert (bins.lowest[0, codes] <= column).all()
    assert (column <= bins.highest[0, codes]).all()
    assert np.bincount(codes).tolist() == [0] + [100] * 255


def test_one_common_value_leaves_bins_for_the_others():
    codes = binned(np.append(np.zeros(9000), np.arange(1, 1001))).by_feature[0]
    assert len(set(codes)) > 240
    assert codes[0] not in codes[9000:]


def test_weights_bin_like_repeated_rows():
    random = np.random.default_rng(0)
    column, repeats = random.normal(size=2000), random.integers(0, 4, 2000)
    assert np.array_equal(binned(column, repeats.astype(float)).highest, binned(column.repeat(repeats)).highest)
