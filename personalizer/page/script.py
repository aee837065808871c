"""The injected script, as the renderer needs it."""

import json
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Self

from turbohtml.clean import minify_css, minify_js


@dataclass(frozen=True, slots=True)
class Script:
    """The code is the same on every page, so its hash is too. What differs travels in an attribute."""

    code: bytes
    hash: str

    @classmethod
    def from_source(cls, source: str) -> Self:
        # JavaScript reads the same escapes as Python writes.
        code = minify_js(source).encode("ascii", "backslashreplace")
        if b"</script" in code.lower() or b"<!--" in code:
            raise ValueError("the script would end its own element")
        return cls(code, "sha256-" + b64encode(sha256(code).digest()).decode())

    def element(self, data: Mapping[str, object]) -> bytes:
        text = json.dumps(data, separators=(",", ":")).replace("&", "&amp;").replace("'", "&#39;").replace("<", "&lt;")
        return b"<script data-proteus-ui=\"script\" data-plan='%s'>%s</script>" % (text.encode(), self.code)


@dataclass(frozen=True, slots=True)
class Scripts:
    # For a page that is not changed, as on desktops.
    sensing: Script
    # The same, and all that carries out a plan.
    editing: Script
    # The same again, and reflow, for a page that was made only for desktops.
    reflowing: Script
    # Where they report.
    host: str

    def for_page(self, phone: bool, reflows: bool) -> Script:
        return self.sensing if not phone else self.reflowing if reflows else self.editing

    def origin(self, page_url: str) -> str:
        """On the page's own scheme, so that a report is never mixed content."""
        return f"{page_url.partition(':')[0].lower()}://{self.host}"


def compact_style(source: str) -> str:
    return minify_css(source)
