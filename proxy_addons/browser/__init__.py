"""The injected script: ES modules, joined into one inline script when a worker starts, so that users need no Node.

Each module becomes a function that returns its exports, so it keeps a scope of its own. That means the same as the
modules do as long as none is in a cycle and no export is assigned to. So only these forms are taken, at a line's start:

    import { one, another } from "./module.js";
    import TEXT from "./sheet.css";
    import HASH from "./script.js.hash";
    import "./module.js";
    export const|function|async function name

Anything else is refused, here or by the linter.
"""

import json
import re
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files

from personalizer.page.script import Script, Scripts, compact_style
from proxy_addons import OWN_HOST

# A site's script may give any of these names to something of its own, so the joined script keeps the browser's.
_GLOBALS = (
    "self AbortController Blob CSS CSSStyleSheet DOMRect Date Element Error HTMLAnchorElement HTMLElement InputEvent "
    "IntersectionObserver JSON Map Math MutationObserver Node NodeFilter Number Object Promise Reflect ResizeObserver "
    "Set String Text URL URLSearchParams WeakMap WeakSet clearInterval clearTimeout customElements encodeURIComponent "
    "fetch getComputedStyle getSelection history navigation navigator performance queueMicrotask "
    "requestAnimationFrame screen setInterval setTimeout visualViewport"
).split()
_IMPORT = re.compile(r'^import (?:(\{\s*\w+(?:,\s*\w+)*,?\s*\}|\w+) from )?"\./([\w.]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|function|async function) (\w+))", re.MULTILINE)
_OTHER_FORM = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def scripts(own_host: str = OWN_HOST) -> Scripts:
    """`own_host` is where a browser reaches the proxy's own pages. One that has no proxy set needs a gateway's."""
    sensing, editing, reflowing = (joined(_read(f"{name}.js")) for name in ("sensing", "editing", "reflowing"))
    return Scripts(sensing, editing, reflowing, own_host)


@cache
def frame_script() -> Script:
    return joined(_read("dock_frame.js"))


@cache
def joined(entry: str) -> Script:
    """The module with this source, behind all that it imports."""
    sources = {"entry.js": entry}
    order: TopologicalSorter[str] = TopologicalSorter()
    unread = ["entry.js"]
    for name in unread:
        imported = [file for _, file in _IMPORT.findall(sources[name])]
        order.add(name, *imported)
        for file in imported:
            if file not in sources:
                sources[file] = _read(file)
                unread.append(file)
    body = "\n".join(f"const {_variable(name)} = {_value(name, sources[name])};" for name in order.static_order())
    kept = ", ".join(sorted({*re.findall(r"\w+", body)}.intersection(_GLOBALS)))
    return Script.from_source(f'(() => {{\n"use strict";\nconst {{{kept}}} = window;\n{body}\n}})();')


def _read(name: str) -> str:
    """Beside each script lies, as it were, a file with the hash of its joined code."""
    if name.endswith(".hash"):
        return joined(_read(name.removesuffix(".hash"))).hash
    return files(__name__).joinpath(name).read_text("utf-8")


def _variable(name: str) -> str:
    return "$" + name.replace(".", "_")


def _value(name: str, source: str) -> str:
    """An expression for a hash, for a style sheet's text, or for a module's exports."""
    if name.endswith(".hash"):
        return json.dumps(source)
    if name.endswith(".css"):
        return json.dumps(compact_style(source))
    code = _EXPORT.sub(
        "", _IMPORT.sub(lambda line: f"const {line[1]} = {_variable(line[2])};" if line[1] else "", source)
    )
    if line := _OTHER_FORM.search(code):
        raise ValueError(f"{name} cannot be joined because of this line: {line[0]}")
    return f"(() => {{\n{code}\nreturn {{{', '.join(_EXPORT.findall(source))}}};\n}})()"
