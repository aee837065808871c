"""The small network that turns a candidate's features into its chances."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from visitor_models.navigation.index import Floats
from visitor_models.navigation.ranker import FEATURES

# `python -m tests.benchmarks.fit_ranker` writes these.
WEIGHTS = Path(__file__).with_name("ranker.json")


class Network(NamedTuple):
    # For each feature: its mean and its standard deviation, where the weights were first fitted.
    scales: Floats
    # One row for each unit, its bias last.
    hidden: Floats
    output: Floats

    def chances(self, features: Floats) -> Floats:
        """Two rows: the chance that each candidate is the next page, and that it comes later than that."""
        return self.layers(self.scaled(features))[1]

    def scaled(self, features: Floats) -> Floats:
        return (features - self.scales[:, :1]) / self.scales[:, 1:]

    def layers(self, scaled: Floats) -> tuple[Floats, Floats]:
        """What the hidden units give, and the chances."""
        units = np.maximum(self.hidden[:, :-1] @ scaled + self.hidden[:, -1:], 0)
        # The logistic function, in a form that cannot overflow.
        return units, (1 + np.tanh((self.output[:, :-1] @ units + self.output[:, -1:]) / 2)) / 2

    def to_json(self) -> dict[str, list[Any]]:
        parts = {name: part.astype(float).round(4).tolist() for name, part in self._asdict().items()}
        return {"features": [*FEATURES], **parts}


def from_json(stored: Any) -> Network | None:
    """None unless these are weights for the present features: another version may have stored them."""
    if not isinstance(stored, dict) or stored.get("features") != [*FEATURES]:
        return None
    return Network(*(np.array(stored[name]) for name in Network._fields))


@cache
def shipped() -> Network:
    network = from_json(json.loads(WEIGHTS.read_bytes()))
    assert network, "the features have changed since the weights were fitted"
    return network
