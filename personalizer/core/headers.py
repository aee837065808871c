"""What HTTP headers say of a page view: what was asked for, by what device, and how the site answered.

Headers are looked up in lower case. This module imports nothing heavy: the proxy's own process uses it.
"""

import re
import time
from collections.abc import Iterable, Mapping
from email.utils import mktime_tz, parsedate_tz
from enum import Enum, auto
from typing import NamedTuple

type Headers = Mapping[str, str]

_PHONE = re.compile(r"Mobi|iPhone|iPod")
_PURPOSES = ("sec-purpose", "purpose", "x-purpose", "x-moz")
_SCRIPT_HEADERS = ("hx-request", "x-turbo-request-id", "turbo-frame", "x-pjax")
_MAX_AGE = re.compile(r"(?<![\w-])max-age\s*=\s*\"?(-?\d{1,12})")
_EXPIRES = re.compile(r";\s*expires\s*=([^;]*)")
_NO_INDEX = re.compile(r"\b(?:noindex|none)\b", re.IGNORECASE)


class Purpose(Enum):
    PAGE = auto()
    # Browsers send no `Sec-Fetch-*` to plain-HTTP sites, and a service worker's requests hide it.
    PAGE_OR_FRAME = auto()
    OTHER = auto()


def purpose(method: str, headers: Headers) -> Purpose:
    if method != "GET" or "range" in headers:
        return Purpose.OTHER
    if destination := headers.get("sec-fetch-dest"):
        if destination == "document":
            return Purpose.PAGE
        navigates = headers.get("sec-fetch-mode") == "navigate" or "upgrade-insecure-requests" in headers
        return Purpose.PAGE_OR_FRAME if destination == "empty" and navigates else Purpose.OTHER
    accept = headers.get("accept", "")
    if "text/html" not in accept or is_by_script(headers):
        return Purpose.OTHER
    # Only a navigation asks for an upgrade, or lists these types. A script's request has a referrer.
    navigates = "upgrade-insecure-requests" in headers or ("xhtml" in accept and "*/*" in accept)
    return Purpose.PAGE_OR_FRAME if navigates or "referer" not in headers else Purpose.OTHER


def is_navigation(headers: Headers) -> bool:
    """Whether a request of any method loads a page."""
    return purpose("GET", headers) is not Purpose.OTHER


def is_by_script(headers: Headers) -> bool:
    return headers.get("x-requested-with") == "XMLHttpRequest" or any(name in headers for name in _SCRIPT_HEADERS)


def is_prefetch(headers: Headers) -> bool:
    return any(headers.get(name, "").startswith(("prefetch", "preview")) for name in _PURPOSES)


def is_reload(headers: Headers) -> bool:
    """Also true of the request that follows a form's redirect. The script tells the two apart."""
    return headers.get("cache-control") == "max-age=0"


def is_phone(headers: Headers) -> bool:
    return headers.get("sec-ch-ua-mobile") == "?1" or is_phone_agent(headers.get("user-agent", ""))


def is_phone_agent(agent: str) -> bool:
    return bool(_PHONE.search(agent)) and "iPad" not in agent


class Reached(Enum):
    # By a link that the page before was seen to have.
    SEEN_LINK = auto()
    # By a link, as far as a referrer or a browser's history tells. A form can look the same.
    LINK = auto()
    # From a form, or as a search from the address bar.
    FORM = auto()
    # Typed, from a bookmark, mail or another site, by a redirect, or in a way that nothing tells.
    OTHER = auto()


class Answer(NamedTuple):
    # Whether the request had cookies or credentials.
    signed_in: bool = False
    # Whether the answer says `no-store` or `noindex`, and whether it says `private`.
    unlisted: bool = False
    private: bool = False
    # Whether the answer has an explicit, positive freshness, is not `private`, and sets no cookie.
    fresh: bool = False
    # The names of the cookies that the answer added, removed or gave another value.
    changed_cookies: tuple[str, ...] = ()
    # Where the answer redirects to, if it does.
    location: str = ""

    def is_personal(self, noindex: bool = False, canonical: bool = False) -> bool:
        """`noindex` and `canonical` are what the page's markup says."""
        return self.signed_in and (self.unlisted or noindex or (self.private and not canonical))


def read_answer(
    request: Mapping[str, str], response: Mapping[str, str], set_cookies: Iterable[str] = (), location: str = ""
) -> Answer:
    """Headers are looked up in lower case. `set_cookies` are apart, since they cannot be joined by commas."""
    caching = response.get("cache-control", "").lower()
    names_canonical = "canonical" in response.get("link", "")
    is_stale = any(word in caching for word in ("private", "no-store", "no-cache")) or "set-cookie" in response
    sent = dict(_cookie(pair) for pair in re.split(r";|, (?=[^;=]+=)", request.get("cookie", "")))
    changed = [name for name, value in map(_cookie_set, set_cookies) if value != sent.get(name, "")]
    return Answer(
        signed_in=bool(request.get("cookie") or request.get("authorization")),
        unlisted="no-store" in caching or says_noindex(response.get("x-robots-tag", "")),
        private="private" in caching and not names_canonical,
        fresh=not is_stale and _freshness(caching, response) > 0,
        changed_cookies=tuple(changed),
        location=location,
    )


def says_noindex(rules: str) -> bool:
    return bool(_NO_INDEX.search(re.sub(r"max-[\w-]+\s*:\s*\w+", "", rules)))


def _freshness(caching: str, response: Mapping[str, str]) -> float:
    """In seconds, by RFC 9111, section 4.2.1."""
    if found := _MAX_AGE.search(caching):
        return int(found[1])
    expires, date = _moment(response.get("expires", "")), _moment(response.get("date", ""))
    return expires - (date or time.time()) if expires else 0


def _moment(text: str) -> float | None:
    try:
        return mktime_tz(parsed) if (parsed := parsedate_tz(text)) else None
    except OverflowError, ValueError:
        return None


def _cookie(pair: str) -> tuple[str, str]:
    name, _, value = pair.partition("=")
    return name.strip(), value.strip().strip('"')


def _cookie_set(header: str) -> tuple[str, str]:
    """A cookie that is removed has no value."""
    name, value = _cookie(header.partition(";")[0])
    attributes = header.lower()
    age, expires = _MAX_AGE.search(attributes), _EXPIRES.search(attributes)
    ends = _moment(expires[1]) if expires else None
    is_removed = int(age[1]) <= 0 if age else ends is not None and ends < time.time()
    return name, "" if is_removed else value
