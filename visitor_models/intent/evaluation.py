"""Judging the models: on days that follow their training window, or in five folds where there are no dates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import StratifiedKFold

from visitor_models.intent.ensemble import FOLDS, Learner, fit_ensemble
from visitor_models.intent.examples import WANTED_VISITS, Examples, window
from visitor_models.intent.features import Flags, Floats, Integers
from visitor_models.measures import auc

_CALIBRATION_BINS = 10


class Split(NamedTuple):
    train: Examples
    test: Examples
    # Whether the training window had to reach further back than its days.
    widened: bool = False


def five_folds(examples: Examples) -> Iterator[Split]:
    for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(examples.bought, examples.bought):
        yield Split(examples.where(train), examples.where(test))


def days_to_test(examples: Examples, longest_window: int, wanted: int) -> list[int]:
    """The last `wanted` days that have enough before them to learn from, and more until both outcomes occur."""
    assert examples.day is not None
    all_days: Integers = np.unique(examples.day)
    chosen: list[int] = []
    for day in all_days[all_days >= all_days[0] + longest_window][::-1].tolist():
        has_enough = len(chosen) >= wanted and all(examples.where(examples.day > day).visits())
        if has_enough or min(examples.where(examples.day < day).visits()) < FOLDS:
            break
        chosen.insert(0, day)
    return chosen


def sliding(examples: Examples, days: int, tested: Sequence[int], refit: bool = True) -> Iterator[Split]:
    """Each tested day, with the `days` before it. Without `refit`, the first window serves them all."""
    assert examples.day is not None
    for group in [[day] for day in tested] if refit else [list(tested)]:
        train, widened = window(examples, group[0], days, WANTED_VISITS)
        yield Split(train, examples.where(np.isin(examples.day, group)), widened)


@dataclass(frozen=True, slots=True)
class Predictions:
    bought: Flags
    chances: Floats
    # By the paper's rule, P > 0.5 among balanced classes: a chance above the usual one.
    said_bought: Flags

    @classmethod
    def made(cls, learner: Learner, split: Split) -> Predictions:
        model = fit_ensemble(split.train, learner)
        chances = model.chances(split.test.moments)
        return cls(split.test.bought, chances, chances > model.usual)

    @classmethod
    def pooled(cls, parts: Sequence[Predictions]) -> Predictions:
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in cls.__slots__))

    def figures(self) -> dict[str, object]:
        matrix = confusion_matrix(self.bought, self.said_bought, labels=[False, True])
        order = np.argsort(self.chances, kind="stable")
        misses = np.array_split((self.chances - self.bought)[order], _CALIBRATION_BINS)
        shares = {
            "auc": auc(self.bought, self.chances),
            "accuracy": matrix.trace() / matrix.sum(),
            "recall": matrix[1, 1] / matrix[1].sum(),
            "brier": np.mean((self.chances - self.bought) ** 2),
            "calibration_error": sum(abs(miss.sum()) for miss in misses) / len(order),
        }
        counts = dict(zip(("tn", "fp", "fn", "tp"), matrix.ravel().tolist(), strict=True))
        return {name: round(float(share), 4) for name, share in shares.items()} | {"confusion_matrix": counts}
