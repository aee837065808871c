"""What an address's looks can tell: its trackers, a parameter that is always a secret, a search, or plain words.

Looks cannot tell a secret from a page's id, so they never admit an address that has either. `remembering` does that.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote, unquote_plus

from personalizer.core.acting import Effect, effect_of, words_in
from personalizer.core.addresses import LONGEST_URL, parts_of, path_and_query, route_of, site_of
from personalizer.core.shop_addresses import names_an_order

_CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")

# Without these, an address still leads to the same page. A short `sid` is a story's id, and a long one a session's.
_TRACKER = re.compile(
    r"(?:utm_\w+|mc_[ce]id|mkt_tok|_ga|_gl|_hs\w+|(?:fb|g|d|ms|y|tt|tw)clid|[gw]braid|igshid|srsltid|ref_src|"
    r"(?:php|j|asp)sess(?:ion)?id\w*|cfid|cftoken)(?:=.*)?|(?:sess(?:ion)?_?(?:id)?|\w{0,3}sid)=(?=.*\d)\w{20,}",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";\w*sessionid=[^/]*|/\(S\(\w+\)\)(?=/|$)", re.IGNORECASE)

# Parameters also turn up inside paths, and inside other parameters.
_PARAMETER = re.compile(r"[;&/?#]([\w.\[\]-]+)=([^;&?#]*)")
_SECRET_NAME = re.compile(
    r"token|secret|passw|passcode|credential|signature|csrf|xsrf|nonce|jwt|saml|hmac|(?:php|j|asp)sess|"
    r"(?:^|[\W_])(?:sig|pwd|otp|auth|ssn|iban|cvv|cvc)$|(?:api|access|auth|private).?key|card.?n",
    re.IGNORECASE,
)
# With a short value, these parameters may name a key of music, or a session of a conference.
_SECRET_IF_LONG = re.compile(r"(?:key|ticket|session|sess_?id|session_?id)$", re.IGNORECASE)
_LONG_VALUE = re.compile(r"[^\W_]{12}")
_SIGNED_CLAIM = re.compile(r"eyJ[\w-]{8,}\.[\w-]{8,}")
_MAIL = re.compile(r"\w@[\w-]+\.[a-z]{2}", re.IGNORECASE)

_SEARCH = r"search|suche|recherche|busca|busqueda|ricerca|zoek|szukaj|hledat|pesquisa|poisk|arama|keyword|query"
_SEARCH_NAME = re.compile(rf"(?:^|[\W_])q$|kw$|(?<!re)(?:{_SEARCH})", re.IGNORECASE)
_LIKELY_SEARCH_NAME = re.compile(r"s|k|wd|word|terms?|text|find|for|what|where|near|from|to", re.IGNORECASE)
_SEARCH_FOLDER = re.compile(
    rf"/(?:(?:\w+[_-])?(?:{_SEARCH})\w*|s|q|sch|find|results?|lookup|dir|directions|sok|haku|cerca|поиск|搜索|検索|검색)"
    r"(?:\.\w+)?(?:/|$)",
    re.IGNORECASE,
)
# What follows such a folder is a key, even if it is made of words.
_KEY_FOLDER = re.compile(
    r"/[\w-]*(?:reset|verif|confirm|activat|invit|magic|token|unsubscribe|share|join|sign-?in|log-?in)[\w-]*/.",
    re.IGNORECASE,
)

_PIECE = re.compile(r"[^\W_]+")
_YEAR = re.compile(r"(?<!\d)(?:199[5-9]|20\d\d)(?!\d)")
# One word, two or three run together in camel case, or an abbreviation; with a digit or two at one end at most.
_WORD_SHAPE = re.compile(r"\d{0,3}|\d{1,2}[a-z]+|(?:[A-Z]?[a-z]+|(?:[A-Z]?[a-z]{3,}){2,3}|[A-Z]{1,5})\d{0,2}")
# Pairs of letters that words in the Latin alphabet seldom have. Half of the pairs in random letters are such.
_ODD_PAIR = re.compile(
    r"(?=q[^u]|[jv][^aeiouy]|x[^aeiouyptc]|[^aeiouynlrsctdz]z|[^aeiouynrsc]q|[^aeiouynrdb]j|[^aeiouyn]x|"
    r"[^aeiouynlrd]v|[^aeiouystdhzlr]w|[bcfgkpz][dgmbf](?<!bb|ff|gg|gm)|[bfgkhwz][cpk]|h[dgfbh]|w[dgfbwmt]|"
    r"[dt][kpbfg](?<!dg)|[mp][ckg]|[bcdfgkmpw]h(?<![cgkpw]h)|z[^aeiouyzlw]|[iy]y|y[hkqjxz]|uu|uw|iw|[fm][nd](?<!mn))"
)
_LONGEST_WORD = 24
_MOST_DIGITS_A_STEP, _MOST_DIGITS = 4, 7


@lru_cache(maxsize=16_384)
def storable_url(url: str) -> str | None:
    """The address without credentials, trackers, session ids and any fragment but a route. None if never stored."""
    if len(url) > LONGEST_URL or _CONTROL.search(url) or not site_of(url):
        return None
    scheme, host, path, query = parts_of(url)
    pairs = [pair for pair in query.split("&") if pair and not _TRACKER.fullmatch(pair)]
    rest = _PATH_SESSION.sub("", path) + ("?" + "&".join(pairs) if pairs else "") + route_of(url)
    return None if _holds_a_secret(host + rest) or names_an_order(url) else f"{scheme}://{host}{rest}"


def _holds_a_secret(address: str) -> bool:
    spelled = unquote(unquote(address))
    if _SIGNED_CLAIM.search(spelled) or _MAIL.search(spelled.partition("?")[2]):
        return True
    return any(
        _SECRET_NAME.search(name) or (_SECRET_IF_LONG.search(name) and _LONG_VALUE.search(value))
        for name, value in _PARAMETER.findall(spelled)
        if value
    )


@lru_cache(maxsize=16_384)
def search_terms(url: str) -> tuple[str, ...]:
    """The terms of an address that says outright that it is a search."""
    path, query = path_and_query(url)
    # Drupal names its pages by `q=node/12`.
    terms = [value for name, value in query if _SEARCH_NAME.search(name) and value and "/" not in value]
    if folder := _SEARCH_FOLDER.search(path):
        terms += filter(_is_phrase, path[folder.end() :].split("/"))
    return tuple(terms)


def likely_search_terms(url: str, phrases: bool = True) -> list[str]:
    """What someone may well have typed into an address. A site's own links can look the same.

    With `phrases`, any words with spaces between them count.
    """
    path, query = path_and_query(url)
    folder = _SEARCH_FOLDER.search(path)
    terms = [value for name, value in query if folder or _LIKELY_SEARCH_NAME.fullmatch(name)]
    if phrases:
        terms += filter(_is_phrase, [*path.split("/"), *(value for _, value in query)])
        terms += [step for step in path[folder.end() :].split("/") if not any(_odd_pieces(step))] if folder else []
    return [term for term in terms if any(map(str.isalpha, term))]


def _is_phrase(text: str) -> bool:
    return len(words_in(text)) > 1 and len(unquote_plus(text).split()) > 1


@lru_cache(maxsize=4096)
def is_plain(url: str) -> bool:
    """Whether an address has no query, and only words and small numbers."""
    path, _ = path_and_query(url)
    digits = [sum(map(str.isdigit, _YEAR.sub("", step))) for step in path.split("/")]
    return not (
        "?" in url
        or odd_parts(url)
        or max(digits) > _MOST_DIGITS_A_STEP
        or sum(digits) > _MOST_DIGITS
        or _KEY_FOLDER.search(path)
        or _MAIL.search(path)
        or likely_search_terms(url)
    )


def odd_parts(url: str) -> frozenset[str]:
    """The parts of an address that could be its secret: all but its words and small numbers, and its query's values."""
    path, query = path_and_query(url)
    labels = parts_of(url).authority.rpartition(site_of(url))[0]
    key = _KEY_FOLDER.search(path)
    parts = [*_odd_pieces(path), *(piece for piece in _odd_pieces(labels) if len(piece) >= 10)]
    parts += [path[key.end() - 1 :].partition("/")[0]] if key else []
    parts += [value or name for name, value in query if len(value) > 3 or (not value and any(_odd_pieces(name)))]
    return frozenset(part.casefold() for part in parts)


def _odd_pieces(text: str) -> Iterator[str]:
    return (piece for piece in _PIECE.findall(text) if not (_YEAR.fullmatch(piece) or _is_word(piece)))


def _is_word(piece: str) -> bool:
    if not piece.isascii():
        # Secret keys are made of ASCII, so this piece is a word unless it has many digits.
        return sum(map(str.isdigit, piece)) <= _MOST_DIGITS_A_STEP
    if len(piece) > _LONGEST_WORD or not _WORD_SHAPE.fullmatch(piece):
        return False
    letters = piece.lower().strip("0123456789")
    if len(letters) <= 3 or letters in ("html", "shtml", "aspx"):
        return True
    # A compound may have one odd pair, where its words meet.
    is_speakable = not re.search(r"[^aeiouy]{5}|[aeiou]{4}", letters) and re.search(r"[aeiouy]", letters)
    return bool(is_speakable) and len(_ODD_PAIR.findall(letters)) <= (len(letters) >= 7)


def is_safe_to_open(url: str) -> bool:
    """Whether an address may be offered, as far as its looks tell."""
    return storable_url(url) is not None and effect_of(url) is not Effect.ACTS
