"""A crowd's own weights, from the store to a forecast."""

from personalizer.history.schema import CROWD
from personalizer.planning.extrinsic_utility import forecast
from personalizer.profile.cache import Profiles
from personalizer.training.refitting import stale_histories, train
from tests.support.histories import add_trail
from visitor_models.navigation.fitting import LEAST_TRAILS


def test_training_gives_a_crowd_weights_that_the_next_forecast_uses(store):
    for visitor in (CROWD, "other"):
        for end in range(4):
            add_trail(store, ["/", "/a", f"/{end}"], LEAST_TRAILS // 4, visitor=visitor)
    profiles = Profiles(store)
    before = forecast(profiles.get("me", "site.example"), ["site.example/"])
    assert not any([*train(store, stale_histories(store))])
    assert forecast(profiles.get("me", "site.example"), ["site.example/"]) != before
    assert profiles.get("other", "site.example").navigation.habits.network is None
