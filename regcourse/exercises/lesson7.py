"""Your own data: gaps, text columns, and a score to beat."""

from collections.abc import Callable

import numpy as np
from numpy import nan

from ..inputs import Matrix, Vector
from .exercise import Exercise
from .lesson1 import COUNT, PERCENTAGE, SHARE_WRONG


def fill_gaps(train: Vector, test: Vector) -> tuple[Vector, Vector]:
    """Both columns, with each NaN replaced by the median of the training values."""
    median = np.nanmedian(train)
    return np.where(np.isnan(train), median, train), np.where(np.isnan(test), median, test)


def filled_with(choose: Callable) -> Callable:
    """A version of fill_gaps that takes its filler from choose(this column, train, test)."""
    return lambda train, test: [np.where(np.isnan(v), choose(v, train, test), v) for v in (train, test)]


FILL_GAPS = Exercise(
    fill_gaps,
    cases=[
        ([1, nan, 2, 9], [nan, 7, 8]),
        ([4, -1, 0, 30], [5, nan, nan]),
        ([nan, 0.5, -3, nan, 0, 8, 2.2, 40], [-6, 0]),
    ],
    returns=("train", "test"),
    mistakes={
        "The gaps are still there. Nothing is == NaN, not even NaN, and np.median gives NaN if it meets one.": [
            lambda train, test: (train, test),
            filled_with(lambda own, train, test: np.median(train)),
        ],
        "The test gaps are filled from the test values. Which rows should the median come from?": [
            filled_with(lambda own, train, test: np.nanmedian(own))
        ],
        "The median comes from all the rows together, so the test rows leak into training.": [
            filled_with(lambda own, train, test: np.nanmedian(np.append(train, test)))
        ],
        "The gaps are filled with the mean, which one extreme value can drag far away. Use the median.": [
            filled_with(lambda own, train, test: np.nanmean(train))
        ],
        "The gaps are filled with 0, which may be far from every real value.": [filled_with(lambda *columns: 0)],
        "The rows with gaps are dropped. Keep them, and fill them in.": [
            lambda train, test: (train[~np.isnan(train)], test[~np.isnan(test)])
        ],
    },
)


def one_hot(values: np.ndarray, categories: np.ndarray) -> Matrix:
    """One row per value and one column per category, with 1 where they match and 0 elsewhere."""
    return np.column_stack([values == category for category in categories]).astype(float)


ONE_HOT = Exercise(
    one_hot,
    cases=[
        (["red", "blue", "red"], ["red", "blue"]),
        (["cat", "fox", "dog", "cat"], ["dog", "hen", "cat"]),
        (["sea", "seal"], ["seal", "ant", "sea", "eel"]),
        (["yes", "no", "yes"], ["yes"]),
    ],
    mistakes={
        "Rows and columns are swapped. Each category should be a column.": [lambda v, c: one_hot(v, c).T],
        "The columns are in alphabetical order. Keep the order of categories.": [lambda v, c: one_hot(v, np.sort(c))],
        "The columns come from the values. They should come from categories, so that train and test get the same.": [
            lambda v, c: one_hot(v, np.unique(v))
        ],
        "A value that is not among the categories gets a 1. Its row should be all zeros.": [
            lambda v, c: one_hot(np.where(np.isin(v, c), v, c[0]), c),
            lambda v, c: one_hot(np.where(np.isin(v, c), v, c[-1]), c),
        ],
        "That is one number per value, which puts the categories in a rank. Each needs its own column.": [
            lambda v, c: np.argmax(one_hot(v, c), axis=1)
        ],
    },
)


def baseline_accuracy(y_train: Vector, y_test: Vector) -> float:
    """The test accuracy of always guessing the commonest training label."""
    labels, counts = np.unique(y_train, return_counts=True)
    guess = labels[np.argmax(counts)]
    return float(np.mean(y_test == guess))


BASELINE_ACCURACY = Exercise(
    baseline_accuracy,
    cases=[
        ([1, 1, 0], [0, 0, 0, 1]),
        ([1, 0, 0, 0, 1], [0, 0, 1]),
        ([0, 1, 1, 1, 0, 1], [1, 1, 1, 0, 1, 1, 0]),
        ([0, 0, 1, 0], [1, 1, 1, 1, 0]),
    ],
    mistakes={
        "The guess is the commonest test label, which a model could not know. Where should it come from?": [
            lambda train, test: baseline_accuracy(test, test)
        ],
        "The guess is scored on the training labels. Which labels should it be scored on?": [
            lambda train, test: baseline_accuracy(train, train)
        ],
        "It guesses the same label whatever y_train holds. Which label is the commonest there?": [
            lambda train, test: np.mean(test == 1),
            lambda train, test: np.mean(test == 0),
        ],
        SHARE_WRONG + " Is your guess the rarest label?": [lambda train, test: 1 - baseline_accuracy(train, test)],
        PERCENTAGE: [lambda train, test: 100 * baseline_accuracy(train, test)],
        COUNT: [lambda train, test: len(test) * baseline_accuracy(train, test)],
    },
)
