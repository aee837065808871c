"""Weights that are fitted to one crowd."""

import json
import random

import numpy as np

from visitor_models.navigation.fitting import LEAST_TRAILS, adapted
from visitor_models.navigation.habits import Habits
from visitor_models.navigation.network import from_json, shipped
from visitor_models.navigation.trails import Trail


def stories(count):
    """Every trail ends on one of six pages, by a way that no other takes."""
    chance = random.Random(1)
    ends = [f"end {n}" for n in range(6)]
    return [Trail([f"start {n // 30}", f"story {n}", f"more {n}", chance.choice(ends)], n) for n in range(count)]


def test_a_crowds_own_weights_give_it_truer_chances():
    trails = stories(300)

    def error(network):
        routes = Habits(trails, network).forecast(["start 9"])
        return abs(1 - sum(route.probability for route in routes if route.pages[-1].startswith("end")))

    assert error(adapted(trails)) < min(error(shipped()), 0.25)


def test_a_crowd_with_too_little_to_learn_from_keeps_the_shipped_weights():
    assert adapted(stories(LEAST_TRAILS - 1)) is None
    assert adapted([Trail(["/"], n) for n in range(LEAST_TRAILS)]) is None


def test_stored_weights_are_used_only_with_the_features_that_they_were_fitted_to():
    stored = json.loads(json.dumps(shipped().to_json()))
    assert all(map(np.array_equal, from_json(stored), shipped(), strict=True))
    assert from_json(stored | {"features": stored["features"][1:]}) is from_json(None) is None
