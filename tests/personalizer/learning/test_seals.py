import random
from base64 import b64decode

import pytest
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from personalizer.core.plan import Edit, Plan
from personalizer.learning.seals import Seals

ORIGIN = "https://zoo.example"
PLAN = Plan((Edit("shortcut", "Walrus", url=f"{ORIGIN}/walrus"),))


def test_seals_are_all_as_long_and_never_alike(store):
    seals, chance = Seals(store), random.Random(1)
    plans = [
        Plan((Edit("shortcut", "ü" * chance.randrange(48), url=f"{ORIGIN}/{'a' * chance.randrange(600)}"),) * count)
        for count in (1, 2, 3) * 20
    ]
    made = [seals.seal(plan, "me", f"{ORIGIN}/", "ticket") for plan in plans * 2]
    assert len(set(made)) == len(made)
    assert len(set(map(len, made))) == 1


def test_a_seal_opens_only_for_its_visitor_origin_and_ticket(store):
    sealed = b64decode(Seals(store).seal(PLAN, "me", f"{ORIGIN}/", "ticket"))

    def opened(visitor="me", origin=ORIGIN, ticket=b"ticket"):
        return AESGCM(Seals(store).key(visitor, origin)).decrypt(sealed[:12], sealed[12:], ticket)

    assert b"/walrus" in opened()
    for wrong in ({"visitor": "guest"}, {"origin": "https://m.zoo.example"}, {"ticket": b"another"}):
        with pytest.raises(InvalidTag):
            opened(**wrong)
