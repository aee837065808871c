"""What a page's schema.org and Open Graph markup say that it is."""

import json
from collections.abc import Iterator
from typing import Any

from turbohtml import Element

from personalizer.page.offers import Offer
from personalizer.page.source import Source

PRODUCT, ORDER, CHECKOUT = "Product", "Order", "CheckoutPage"

_PRODUCTS = {PRODUCT, "ProductGroup", "IndividualProduct", "ProductModel"}
# A review or a shelf marks up products too, and is not one.
_ABOUT_PRODUCTS = {"Article", "NewsArticle", "BlogPosting", "CollectionPage", "SearchResultsPage"}
_OPEN_GRAPH_PRODUCT = "meta[property='og:type']:is([content=product i], [content='product.item'])"
_JSON_LD = b"application/ld+json"
_MOST_SCRIPTS = 16
_LARGEST_SCRIPT = 256 * 1024
_MOST_ITEMS = 50


def declared_type(source: Source) -> str | None:
    """`ORDER`, `CHECKOUT`, or `PRODUCT` for a page that offers one product for sale."""
    items = [*_json_ld(source.data), *_microdata(source)]
    types = {kind for kind, _ in items}
    for kind in (ORDER, CHECKOUT):
        if kind in types:
            return kind
    if types & _ABOUT_PRODUCTS:
        return None
    offered = {name for kind, name in items if kind in _PRODUCTS}
    if offered:
        # JSON-LD and microdata may both describe the product, under names that differ.
        return PRODUCT if len(offered) <= 2 else None
    return PRODUCT if source.head.select_one(_OPEN_GRAPH_PRODUCT) else None


def _json_ld(data: bytes) -> Iterator[tuple[str, str]]:
    """Each top-level item's type and name. Scripts are gone from the parsed body, so these come from the bytes."""
    end = 0
    for _ in range(_MOST_SCRIPTS):
        if (found := data.find(_JSON_LD, end)) < 0 or (end := data.find(b"</", found)) < 0:
            return
        end = max(end, data.find(b"</script", end, found + _LARGEST_SCRIPT))
        script = data[data.find(b">", found) + 1 : end]
        if b"Product" in script or b'Order"' in script or b"CheckoutPage" in script:
            try:
                # Sites leave line breaks in strings, and only ASCII names are needed.
                yield from _items(json.loads(script.decode("latin-1"), strict=False))
            except ValueError, RecursionError:
                continue


def _items(value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, list):
        for item in value[:_MOST_ITEMS]:
            yield from _items(item)
    elif isinstance(value, dict):
        kinds = value.get("@type")
        for kind in kinds if isinstance(kinds, list) else [kinds]:
            kind = str(kind).rpartition("/")[2]
            if kind not in _PRODUCTS or "offers" in value or "hasVariant" in value:
                yield kind, str(value.get("name"))
        yield from _items([value[key] for key in ("@graph", "mainEntity") if key in value])


def _microdata(source: Source) -> Iterator[tuple[str, str]]:
    for number, node in enumerate(source.document.select("[itemtype]")[:_MOST_ITEMS]):
        kind = (node.attr("itemtype") or "").strip().rpartition("/")[2]
        is_top = node.attr("itemprop") in (None, "mainEntity")
        if is_top and (kind not in _PRODUCTS or node.select_one("[itemprop=offers], [itemprop=price]")):
            yield kind, str(number)


def marked_for_buyers(source: Source, offer: Offer) -> list[tuple[str, str, Element]]:
    """The `buy` button, and the first prices, availabilities and submit buttons, each with its kind and its text."""
    found = source.body.select("[itemprop=price], [itemprop=availability], input[type=submit]")[:8]
    buying = [("buy", "", offer.button)] if offer.button and offer.button.closest("body") else []
    return [*buying, *((node.attr("itemprop") or "", node.attr("value") or "", node) for node in found)]
