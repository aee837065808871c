"""The row's offers, encrypted so that they can travel with their page. The rules that this file keeps:

- Only the dock's frame gets a key, and each visitor has another for each origin.
- Every seal has the same length and a nonce of its own, so a site learns nothing from one, or from comparing two.
- A seal opens only together with its page view's ticket.
"""

import hmac
import json
import secrets
from base64 import b64encode

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from personalizer.core.addresses import origin_of
from personalizer.core.dock_sheet import row_of
from personalizer.core.plan import Plan
from personalizer.history.store import Store
from personalizer.history.visitors import installation_secret

# proxy_addons/browser/dock_view.js takes a seal apart by the first.
_NONCE_BYTES, _TEXT_BYTES = 12, 1024


class Seals:
    def __init__(self, store: Store) -> None:
        self._secret = installation_secret(store, "seals")

    def key(self, visitor: str, origin: str) -> bytes:
        return hmac.digest(self._secret, json.dumps([visitor, origin]).encode(), "sha256")

    def seal(self, plan: Plan, visitor: str, url: str, ticket: str) -> str | None:
        """None if there is no offer, or for a plain HTTP page, in which browsers let no frame decrypt."""
        if not (plan.of("shortcut") and url.startswith("https:")):
            return None
        text = json.dumps([link._asdict() for link in row_of(plan.of("shortcut"))], separators=(",", ":"))
        # A frame that finds nothing inside waits for the proxy's answer.
        padded = (text if len(text) <= _TEXT_BYTES else "null").encode().ljust(_TEXT_BYTES)
        cipher, nonce = AESGCM(self.key(visitor, origin_of(url))), secrets.token_bytes(_NONCE_BYTES)
        return b64encode(nonce + cipher.encrypt(nonce, padded, ticket.encode())).decode()
