"""What a shop's page offers, by its forms and its sums, whatever its address and language.

A product has a price beside a button that posts. A cart has lines, each with a quantity, a link and a price, and a
total that they add up to. A checkout asks for an address or a card, which alone proves nothing: see `Stage.ADDRESS`.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from turbohtml import Document, Element

from personalizer.core.shop_addresses import Stage

_SIGN = r"[$£¥฿₠-₿円元원]"
_CODE = r"zł|kč|kr|ft|lei|tl|rp|rs|руб|грн|лв|chf|eur|usd|gbp|cad|aud|sek|nok|dkk|pln|czk|huf|ron|inr|aed|sar"
_AMOUNT = r"\d{1,9}(?:[.,'\u00a0\u202f ]\d{3}){0,3}(?:[.,]\d{1,2})?(?!\d)"
PRICE = re.compile(rf"(?:{_SIGN}|\b(?:{_CODE})\.?)\s?({_AMOUNT})|({_AMOUNT})\s?(?:{_SIGN}|(?:{_CODE})\b)", re.I)
_CENTS = re.compile(r"[.,](\d\d?)$")

# What a site repeats on every page, such as a drawer with the cart or a form for its newsletter.
_AT_THE_SIDE = "nav, footer, dialog, [role=dialog], [role=banner], [hidden], [aria-hidden=true], template"
_SUBMIT = "button:not([type=button i], [type=reset i]), input:is([type=submit i], [type=image i])"
_TYPED = "textarea, input:not([type]), input:is([type=text i], [type=email i], [type=tel i], [type=password i])"
_QUANTITY = "select, input:not([type]), input:is([type=number i], [type=text i], [type=tel i])"
_DELIVERY = ", ".join(
    [
        *(f"[autocomplete*={token}]" for token in ("postal-code", "street-address", "address-line", "cc-")),
        *(f"input[name*={name} i]" for name in ("postcode", "postal", "zip")),
    ]
)
_MOST_FORMS, _MOST_LINES = 12, 60
_FEWEST_DELIVERY_FIELDS = 4
# How many elements up from a control its price may be, and how far into that element's text.
_LEVELS, _NEAR_CHARS = 6, 1_500
# On a longer line, an amount is part of a sentence.
_PRICE_TAG_CHARS = 48


class Offer(NamedTuple):
    stage: Stage | None = None
    # The button that buys a product.
    button: Element | None = None


def read_offer(document: Document) -> Offer:
    """Before the page is pruned, which takes its lists of quantities out."""
    forms = [form for form in document.select("form[method=post i]") if not form.closest(_AT_THE_SIDE)][:_MOST_FORMS]
    heading = next(filter(None, map(document.select_one, ("main h1", "h1:not(header *)", "h1"))), None)
    if (body := document.select_one("body")) and _is_cart(body, heading):
        return Offer(Stage.CART)
    if heading and (button := next(filter(None, (_buy_button(form, heading) for form in forms)), None)):
        return Offer(Stage.PRODUCT, button)
    if any(form.select_one(_DELIVERY) and len(form.select(_TYPED)) >= _FEWEST_DELIVERY_FIELDS for form in forms):
        return Offer(Stage.ADDRESS)
    return Offer()


def _text(box: Element) -> str:
    """Outside its table, a row's cells would run together."""
    return "\n".join([cell.to_text() for cell in box.select("th, td")]) if box.tag == "tr" else box.to_text()


def _around(node: Element) -> Iterator[Element]:
    return (holder for holder in islice((node, *node.ancestors), _LEVELS + 1) if isinstance(holder, Element))


def _buy_button(form: Element, heading: Element) -> Element | None:
    """The price is that of the page's own subject: on a shelf or in an order, it is beside a link to the product."""
    button = form.select_one(_SUBMIT)
    if not button or not all(map(_quantity, form.select(_TYPED))):
        return None
    is_priced, titled = False, set(heading.ancestors)
    for box in _around(form):
        if box not in titled and box.select_one(":is(h2, h3, h4) a[href], a[href] :is(h2, h3, h4)"):
            return None
        text = _text(box)
        if box in titled:
            if any(PRICE.search(_text(row)) for row in box.select("tr:has(a[href]):not(:has(table))")[:_MOST_LINES]):
                return None
            start = max(text.find(heading.to_text()[:20]), 0)
            return button if _has_price_tag(text[start : start + _NEAR_CHARS]) else None
        if not is_priced and (is_priced := _has_price_tag(text[:_NEAR_CHARS])) and box.select_one("a[href] img"):
            return None
    return None


def _has_price_tag(text: str) -> bool:
    lines = (line for line in map(str.strip, text.splitlines()) if 0 < len(line) <= _PRICE_TAG_CHARS)
    return any(any(_amounts(line)) for line in lines)


def _quantity(field: Element) -> int:
    """The small number that a field holds, or 0."""
    chosen = field.select_one("option[selected]") or field.select_one("option")
    value = (chosen.text if chosen else field.attr("value") or "").strip()
    return int(value) if value.isdecimal() and len(value) <= 3 else 0


def _amounts(text: str) -> list[int]:
    """In hundredths."""
    found = []
    for before, after in PRICE.findall(text):
        whole, cents, *_ = (*_CENTS.split(before or after), "")
        found.append(int(re.sub(r"\D", "", whole) + cents.ljust(2, "0")))
    return found


def _is_cart(body: Element, heading: Element | None) -> bool:
    lines: dict[Element, tuple[int, list[int]]] = {}
    titled = set(heading.ancestors) if heading else {body}
    for field in body.select(_QUANTITY)[:_MOST_LINES]:
        if (count := _quantity(field)) and not field.closest(_AT_THE_SIDE):
            for box in _around(field):
                if box in titled or len(text := _text(box)) > _NEAR_CHARS:
                    break
                if box.select_one("a[href]:not([href^='#'])") and (amounts := _amounts(text)):
                    lines[box] = count, amounts
                    break
    if not lines:
        return False
    # The lines are what the page is about: they follow its heading at once, and the total follows them.
    page, first, last = (" ".join(node.stripped_strings) for node in (body, next(iter(lines)), next(reversed(lines))))
    start = page.find(" ".join(heading.stripped_strings)) if heading else 0
    if not 0 <= page.find(first, max(start, 0)) - start <= _NEAR_CHARS:
        return False
    end = page.rfind(last) + len(last)
    # A line shows the price of one, or of all, or both.
    sums = {
        sum(amounts[place] * count**each for count, amounts in lines.values()) for place in (0, -1) for each in (0, 1)
    }
    return not (sums - {0}).isdisjoint(_amounts(page[end : end + _NEAR_CHARS]))
