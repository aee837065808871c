"""Which device the setup page is for, and its PAC file."""

import json
from typing import NamedTuple
from urllib.parse import urlencode

from flask import request

from proxy_addons.access.machine import EMULATOR_HOST, PATH, authority

PLATFORMS = {"android": "Android", "ios": "iPhone or iPad", "emulator": "Android emulator", "desktop": "Computer"}
# The names in an address of the fields of `Asked`.
_PARAMETERS = ("for", "touch", "password", "key")

_PAC = """\
function FindProxyForURL(url, host) {
  if (host === %s || host === "localhost") return "DIRECT";
  return %s;
}
"""


def pac_file(host: str, port: int) -> str:
    """While the proxy cannot be reached, the device connects directly."""
    return _PAC % (json.dumps(host), json.dumps(f"PROXY {authority(host, port)}; DIRECT"))


class Asked(NamedTuple):
    """What the page's address says. Its links and forms carry that on."""

    # The kind of device whose steps were asked for.
    platform: str = ""
    # Set by the page's script on a tablet.
    touch: str = ""
    # Set for a visitor with a password on the proxy's own machine.
    password: str = ""
    # The dashboard's sign-in code that `serve` printed. The page only hands it on, and never makes one.
    key: str = ""

    @classmethod
    def of_request(cls) -> Asked:
        return cls(*(request.args.get(name, "")[:64] for name in _PARAMETERS))

    def link(self, **changes: str) -> str:
        values = zip(_PARAMETERS, self._replace(**changes), strict=True)
        query = urlencode({name: value for name, value in values if value}, errors="replace")
        return f"{PATH}?{query}" if query else PATH


def platform_of(user_agent: str, host: str, asked: Asked) -> str:
    """Tablets ask for desktop pages: an iPad as a Macintosh, and an Android tablet as Linux."""
    if asked.platform in PLATFORMS:
        return asked.platform
    if "Android" in user_agent or (asked.touch and "Linux" in user_agent):
        return "emulator" if host == EMULATOR_HOST else "android"
    is_ios = "iPhone" in user_agent or "iPad" in user_agent or (asked.touch and "Macintosh" in user_agent)
    return "ios" if is_ios else "desktop"


def usual_name(platform: str, user_agent: str) -> str:
    if platform == "ios":
        return "iPad" if "iPad" in user_agent or "Macintosh" in user_agent else "iPhone"
    if platform == "android":
        return "Android phone" if "Mobile" in user_agent else "Android tablet"
    return PLATFORMS[platform]
