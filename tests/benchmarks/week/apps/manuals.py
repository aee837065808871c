"""VitePress's manual, as VitePress renders it and as Docsify draws it. Its changelog grows each day."""

import json
import re
import shutil
import tarfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.benchmarks.week.apps.prose import bulletins, paragraph
from tests.benchmarks.week.goals import Goal, Link, Passage
from tests.benchmarks.week.hosting import App, run

# Stands for the changelog's entries in the built files, since a build for each day would take a minute.
_ENTRIES = "ENTRIESOFTHECHANGELOG"
_LONG = {
    "/guide/markdown": "Markdown Extensions",
    "/reference/site-config": "Site Config",
    "/reference/default-theme-config": "Default Theme Config",
    "/guide/routing": "Routing",
    "/guide/deploy": "Deploy Your VitePress Site",
    "/guide/using-vue": "Using Vue in Markdown",
    "/guide/data-loading": "Build-Time Data Loading",
    "/guide/extending-default-theme": "Extending the Default Theme",
}
_DOCSIFY_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<title>Handbook</title><link rel="stylesheet" href="assets/theme.css"></head><body><div id="app"></div>
<script>window.$docsify = {
  name: "Handbook", loadSidebar: true, auto2top: true, alias: {"/.*/_sidebar.md": "/_sidebar.md"}
}</script>
<script src="assets/docsify.min.js"></script></body></html>
"""


class _Files(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def end_headers(self):
        is_lasting = self.path.startswith("/assets/") and "changelog" not in self.path
        self.send_header("Cache-Control", "max-age=86400" if is_lasting else "no-cache")
        super().end_headers()

    def log_message(self, *_):
        pass


class _Manual(App):
    def _unpack(self, data, package):
        """Returns the folder of Markdown, and the title and path of each page by part of the manual."""
        with tarfile.open(data / "apps/vitepress-docs.tar.xz") as tar:
            tar.extractall(self.folder, filter="data")
        run("npm", "install", "--prefix", self.folder, "--no-audit", "--no-fund", "--ignore-scripts", package)
        source = self.folder / "docs/en"
        parts = {"guide": [], "reference": []}
        for file in sorted(source.glob("*/*.md")):
            file.write_text(text := re.sub(r"(?m)^.*(<<<|@include).*\n", "", file.read_text()))
            title = re.search(r"(?m)^# ([^<\n]+)", text)[1].strip()
            parts[file.parent.name].append((title, f"/{file.parent.name}/{file.stem}"))
        parts["guide"].append(("Changelog", "/guide/changelog"))
        return source, parts

    @contextmanager
    def serving(self, scratch, port):
        self._site = site = shutil.copytree(self.folder / "site", scratch / "site")
        self._changing = {file: file.read_text() for file in site.rglob("*changelog*")}
        with ThreadingHTTPServer(("127.0.0.1", port), partial(_Files, directory=site)) as server:
            # A browser that drops a connection is no error.
            server.handle_error = lambda *_: None
            threading.Thread(target=server.serve_forever).start()
            try:
                yield
            finally:
                server.shutdown()

    def begin(self, day):
        entries = "".join(f"<h2>Version 2.{past}</h2><p>{paragraph(past)}</p>" for past in range(day + 5, 0, -1))
        for file, text in self._changing.items():
            file.write_text(text.replace(_ENTRIES, entries))

    def habits(self, day):
        version = Passage(f"Version 2.{day + 5}", "h2", is_section=True)
        return [
            self._goal("usual reference page", "Runtime API", "/reference/runtime-api"),
            self._goal("usual guide", "Routing", "/guide/routing"),
            self._goal("usual section", "Markdown Extensions", "/guide/markdown", "Line Numbers"),
            Goal("changelog", (*self._way("Changelog", "/guide/changelog"), version)),
        ]

    def one_offs(self):
        return [
            self._goal("another guide", "Asset Handling", "/guide/asset-handling"),
            self._goal("another reference page", "Sidebar", "/reference/default-theme-sidebar"),
            self._goal("another section", "Markdown Extensions", "/guide/markdown", "Custom Containers"),
            self._goal("a new page's section", "Site Config", "/reference/site-config", "Theming"),
        ]

    def long_pages(self):
        return [self._way(title, path) for path, title in _LONG.items()]

    def _goal(self, name, title, path, section=None):
        passage = Passage(section, "h2", self._entry(section, path), is_section=True) if section else Passage(title)
        return Goal(name, (*self._way(title, path), passage))

    def _entry(self, section, path):
        return None


class VitePress(_Manual):
    subject = "h1, .VPHero .actions, .vp-doc h1 + p"
    name, host, site_words = "vitepress", "manual.example", {"vite", "press"}
    paragraphs = ".vp-doc > div > p"

    def install(self, data):
        source, parts = self._unpack(data, "vitepress@1.6")
        (source / "guide/changelog.md").write_text(f"# Changelog\n\n<div v-html=\"'{_ENTRIES}'\"></div>\n")
        shutil.move(self.folder / "docs/public", source)
        sidebar = {
            f"/{part}/": [{"text": part.title(), "items": [{"text": title, "link": path} for title, path in pages]}]
            for part, pages in parts.items()
        }
        nav = [
            {"text": "Guide", "link": "/guide/what-is-vitepress"},
            {"text": "Reference", "link": "/reference/site-config"},
        ]
        config = {"title": "VitePress", "srcDir": "en", "outDir": "../site", "ignoreDeadLinks": True}
        config["themeConfig"] = {"nav": nav, "sidebar": sidebar}
        (self.folder / "docs/.vitepress").mkdir()
        (self.folder / "docs/.vitepress/config.mjs").write_text(f"export default {json.dumps(config)}")
        run(self.folder / "node_modules/.bin/vitepress", "build", "docs", cwd=self.folder)

    def _way(self, title, path):
        first = Link("What is VitePress?", "/guide/what-is-vitepress.html", ".VPHero a")
        if path.startswith("/reference/"):
            menus = (".VPNavBarHamburger",)
            first = Link("Reference", "/reference/site-config.html", ".VPNav a", menus, ("Reference", "Site Config"))
        link = Link(title, f"{path}.html", ".VPSidebar a", (".VPLocalNav .menu",), has_neighbours=True)
        return (first,) if first.address == link.address else (first, link)

    def _entry(self, section, path):
        return Link(section, f"{path}.html", "a.outline-link", (".VPLocalNavOutlineDropdown > button",))


class Docsify(_Manual):
    name, host, site_words = "docsify", "handbook.example", {"handbook"}
    drawn, paragraphs = ".sidebar-nav li li a", ".markdown-section > p"

    def install(self, data):
        source, parts = self._unpack(data, "docsify@4")
        site, library = shutil.copytree(source, self.folder / "site"), self.folder / "node_modules/docsify/lib"
        for file in site.glob("*/*.md"):
            file.write_text(re.sub(r"(?s)\A---\n.*?\n---\n", "", file.read_text()))
        shutil.copy(site / "guide/what-is-vitepress.md", site / "README.md")
        (site / "guide/changelog.md").write_text(f"# Changelog\n\n<div>{_ENTRIES}</div>\n")
        lists = (
            f"- {part.title()}\n" + "".join(f"  - [{title}]({path}.md)\n" for title, path in pages)
            for part, pages in parts.items()
        )
        (site / "_sidebar.md").write_text("".join(lists))
        (site / "index.html").write_text(_DOCSIFY_PAGE)
        (site / "assets").mkdir()
        shutil.copy(library / "docsify.min.js", site / "assets")
        theme = re.sub(r"@import url\(.*?\);", "", (library / "themes/vue.css").read_text())
        (site / "assets/theme.css").write_text(theme)

    def extend(self):
        (self._site / "news").mkdir()
        with (self._site / "_sidebar.md").open("a") as sidebar:
            sidebar.write("- News\n  - [Bulletins](/news/bulletins.md)\n")

    def publish(self, day):
        for number, title in (out := bulletins(day)):
            (self._site / f"news/{number}.md").write_text(f"# {title}\n\n{paragraph(title)}\n")
        items = "".join(f"- [{title}](/news/{number}.md)\n" for number, title in out)
        (self._site / "news/bulletins.md").write_text(f"# Bulletins\n\n{items}")
        number, title = out[0]
        newest = Link(title, f"/#/news/{number}", ".markdown-section li a", newest_of=("Bulletins", "Bulletin"))
        return Goal("newest bulletin", (*self._way("Bulletins", "/news/bulletins"), newest, Passage(title)))

    def _way(self, title, path):
        return (
            Link(title, f"/#{path}", ".sidebar-nav > ul > li > ul > li > a", (".sidebar-toggle",), has_neighbours=True),
        )
