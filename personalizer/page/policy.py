"""Content Security Policy: letting our script run, report and show the dock, and nothing else."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from turbohtml import Element

# The proxy's own process needs `allow`, and none of what reading a page takes.
if TYPE_CHECKING:
    from personalizer.page.source import Source

_SCRIPT_DIRECTIVES = ("script-src-elem", "script-src", "default-src")
# Each with those that it falls back on.
_ORIGIN_DIRECTIVES = (("connect-src", "default-src"), ("frame-src", "child-src", "default-src"))
# Browsers ignore a malformed nonce or hash, such as a template's placeholder.
_SWITCHES_OFF_INLINE = re.compile(r"'(?:(?:nonce|sha256|sha384|sha512)-[\w+/-]+={0,2}|strict-dynamic)'", re.I | re.A)
_WORD = re.compile(r"[^\t\n\f\r ]+")
_WELL_FORMED = re.compile(r"[\t\n\f\r -~]*")


def _directives(policy: str) -> dict[str, list[str]]:
    """Of two directives with one name, browsers obey the first. They ignore one that is not printable ASCII."""
    directives: dict[str, list[str]] = {}
    for words in filter(None, map(_WORD.findall, filter(_WELL_FORMED.fullmatch, policy.split(";")))):
        directives.setdefault(words[0].lower(), words[1:])
    return directives


def forbids_scripts(headers: Iterable[str]) -> bool:
    """Whether a sandbox keeps every script from running."""
    for policy in (policy for header in headers for policy in header.split(",")):
        flags = _directives(policy).get("sandbox")
        if flags is not None and "allow-scripts" not in map(str.lower, flags):
            return True
    return False


def restricts_styles(headers: Iterable[str], source: Source) -> bool:
    """Whether an inline style could be refused, and reported to the site."""
    policies = [*headers, *(tag.attr("content") or "" for tag in policy_tags(source))]
    for directives in (_directives(policy) for header in policies for policy in header.split(",")):
        named = [sources for name, sources in directives.items() if name.startswith("style-src")]
        if not all(map(_allows_inline, named or filter(None, [directives.get("default-src")]))):
            return True
    return False


def policy_tags(source: Source) -> list[Element]:
    return source.head.select("head > meta[http-equiv=content-security-policy i][content]")


def allow(header: str, script_hash: str, origin: str) -> str:
    """The policies of one header or `<meta>` tag, with the inline script of this hash and this origin let in."""
    return ",".join(_allow(policy, script_hash, origin) for policy in header.split(","))


def _allow(policy: str, script_hash: str, origin: str) -> str:
    directives = _directives(policy)
    changed: dict[str, list[str]] = {}
    name = next((name for name in _SCRIPT_DIRECTIVES if name in directives), None)
    # A hash beside a bare 'unsafe-inline' would switch the site's own inline scripts off.
    if name and not _allows_inline(directives[name]):
        changed["script-src" if name == "default-src" else name] = _with(directives[name], f"'{script_hash}'")
    for names in _ORIGIN_DIRECTIVES:
        name = next((name for name in names if name in directives), None)
        if name and "*" not in directives[name]:
            # Only host and scheme sources mean anything to these.
            sources = [s for s in directives[name] if not s.startswith("'") or s.lower() == "'self'"]
            changed[names[0]] = _with(sources, origin)
    # The rest stays as the site wrote it, so that each browser reads it as it did before.
    parts = policy.split(";")
    for position, part in enumerate(parts):
        if (name := next(iter(_directives(part)), "")) in changed:
            parts[position] = " ".join([" " * bool(position) + name, *changed.pop(name)])
    if changed and not parts[-1].strip():
        parts.pop()
    return ";".join([*parts, *(" ".join([f" {name}", *sources]) for name, sources in changed.items())])


def _allows_inline(sources: list[str]) -> bool:
    return "'unsafe-inline'" in map(str.lower, sources) and not any(map(_SWITCHES_OFF_INLINE.fullmatch, sources))


def _with(sources: list[str], source: str) -> list[str]:
    return [*(s for s in sources if s.lower() != "'none'"), source]
