"""MediaWiki, with Vector 2022 on desktops and Minerva on phones. The front page's news changes each day."""

import os
import re
import shutil
from contextlib import contextmanager
from dataclasses import replace
from pydoc_data.topics import topics

from tests.benchmarks.week.apps.prose import bulletins, paragraph
from tests.benchmarks.week.goals import Goal, Link, Passage
from tests.benchmarks.week.hosting import App, client_for, run, running, until

_SETTINGS = """
$wgServer = "{origin}";
$wgArticlePath = "/wiki/$1";
$wgCacheDirectory = __DIR__;
$wgPingback = $wgUseInstantCommons = false;
$wgJobRunRate = 0;
$wgDefaultSkin = str_contains($_SERVER["HTTP_USER_AGENT"] ?? "", "Mobile") ? "minerva" : "vector-2022";
$wgRenderHashAppend = "!$wgDefaultSkin";
"""
_ARTICLES = {text.partition("\n")[0].replace('"', ""): text for text in topics.values() if re.match(r".+\n\*+\n", text)}
_SUBJECTS = {
    "Statements": ("Compound statements", "Assignment statements", "The import statement", "The with statement"),
    "Expressions": ("Calls", "Comparisons", "Operator precedence", "Lambdas"),
    "Data model": ("The standard type hierarchy", "Special method names", "Objects, values and types"),
    "Running programs": ("Execution model", "Exceptions", "Format string syntax"),
}
_INDEX = Link("Index of articles", "/wiki/Index_of_articles")
_BULLETINS, _TALK = Link("Bulletins", "/wiki/Bulletins"), Link("Talk:Village pump", "/wiki/Talk:Village_pump")
_SIGNERS = ("Alder", "Birch", "Cedar")
_LONG = (
    "Compound statements",
    "The standard type hierarchy",
    "Special method names",
    "Format string syntax",
    "Execution model",
    "Assignment statements",
    "The import statement",
    "Comparisons",
)


def _wikitext(text):
    parts = []
    for part in text.split("\n\n")[1:]:
        if heading := re.fullmatch(r"\n?(.+)\n([=~-])\2+", part):
            marks = "==" if heading[2] == "=" else "==="
            parts.append(f"{marks} {heading[1].replace('"', '')} {marks}")
        else:
            parts.append(f"<pre>{part}</pre>" if part.startswith("  ") else f"<nowiki>{part.strip()}</nowiki>")
    return "\n\n".join(parts)


def _bullets(titles):
    return "\n".join(f"* [[{title}]]" for title in titles)


def _front_page(day, further_sections):
    sections = {
        "Welcome": f"{paragraph('welcome')} See the [[{_INDEX.text}]].",
        "Featured article": "\n\n".join(paragraph(f"featured {day} {place}") for place in range(2)),
        "Did you know": "\n".join(f"* {paragraph(f'fact {day} {place}')}" for place in range(2)),
        "News": "\n".join(f"* {paragraph(f'news {past}')}" for past in (day, day - 1)),
        **{subject: _bullets(titles) for subject, titles in _SUBJECTS.items()},
        "How to help": paragraph("help"),
        **further_sections,
    }
    return "__NOTOC__\n" + "\n\n".join(f"== {heading} ==\n{text}" for heading, text in sections.items())


def _article(title):
    subject = next((subject for subject, titles in _SUBJECTS.items() if title in titles), "")
    return Link(
        title, f"/wiki/{title.replace(' ', '_')}", ".mw-parser-output li > a", has_neighbours=True, under=subject
    )


def _section(heading):
    return Passage(heading, ".mw-headline", is_section=True)


class MediaWiki(App):
    subject = "h1, .mw-parser-output > p:first-of-type"
    name, host, site_words = "mediawiki", "wiki.example", {"py", "wiki"}
    front_page = "/wiki/Main_Page"
    paragraphs, comments = ".mw-parser-output > p", ".mw-parser-output li"
    thread = (_TALK,)

    def install(self, data):
        """Debian's packages are only unpacked, since installing them would start a web server."""
        run("apt-get", "download", "mediawiki", "mediawiki-classes", cwd=self.folder)
        for package in self.folder.glob("*.deb"):
            run("dpkg", "--extract", package, self.folder)
            package.unlink()
        (self._code / "LocalSettings.php").unlink()
        (state := self.folder / "state").mkdir()
        database = ("--dbtype=sqlite", f"--dbpath={state}", f"--confpath={state}", "--scriptpath=")
        account = ("--pass=only-on-loopback", "PyWiki", "Keeper")
        run("php", self._code / "maintenance/install.php", *database, "--skins=Vector,MinervaNeue", *account)
        with (state / "LocalSettings.php").open("a") as settings:
            settings.write(_SETTINGS.format(origin=self.origin))
        self._use(state)
        pages = {title: _wikitext(text) for title, text in _ARTICLES.items()}
        self._write(pages | {_INDEX.text: _bullets(sorted(_ARTICLES))})

    @property
    def _code(self):
        return self.folder / "usr/share/mediawiki"

    def _use(self, state):
        self._state = state
        settings = state / "LocalSettings.php"
        settings.write_text(settings.read_text().replace(str(self.folder / "state"), str(state)))
        self._environment = os.environ | {"MW_CONFIG_FILE": str(settings)}

    def _write(self, pages):
        for title, text in pages.items():
            (self._state / f"{title}.txt").write_text(text)
        command = ("php", self._code / "maintenance/importTextFiles.php", "--overwrite")
        run(*command, *(f"{title}.txt" for title in pages), cwd=self._state, env=self._environment)

    @contextmanager
    def serving(self, scratch, port):
        self._use(shutil.copytree(self.folder / "state", scratch / "state"))
        self._further_sections, self._talk = {}, []
        command = ["php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{port}", "-t", self._code]
        log = scratch / "mediawiki.log"
        with running(command, log, env=self._environment) as process, client_for(port) as client:
            until(lambda: client.get(self.front_page).raise_for_status(), process, log)
            yield

    def begin(self, day):
        self._write({"Main Page": _front_page(day, self._further_sections)})

    def habits(self, day):
        news = (_section("News"), _article("Execution model"), Passage("Execution model"))
        return [
            Goal("news, then the usual article", news, changes=True),
            Goal("usual section", (_article("Compound statements"), _section("The with statement")), changes=True),
            Goal("article in the index", (_INDEX, _article("String Methods"), Passage("String Methods"))),
            Goal("section by the index", (_INDEX, _article("Naming and binding"), _section("Resolution of names"))),
        ]

    def one_offs(self):
        return [
            Goal("another article", (_article("Lambdas"), Passage("Lambdas"))),
            Goal("another section", (_article("Compound statements"), _section("The for statement"))),
            Goal("another article in the index", (_INDEX, _article("Slicings"), Passage("Slicings"))),
            Goal("a new article's section", (_article("Comparisons"), _section("Identity comparisons"))),
        ]

    def extend(self):
        self._further_sections = {"Community": f"Read the [[{_BULLETINS.text}]], or ask at [[{_TALK.text}]]."}
        self._write({title: paragraph(title) for _, title in bulletins(0)})

    def publish(self, day):
        titles = [title for _, title in bulletins(day)]
        self._write({titles[0]: paragraph(titles[0]), _BULLETINS.text: _bullets(titles)})
        newest = replace(_article(titles[0]), newest_of=("Bulletins", "Bulletin"))
        return Goal("newest bulletin", (_BULLETINS, newest, Passage(titles[0])))

    def long_pages(self):
        return [(_article(title),) for title in _LONG]

    def comment(self, text):
        """Signed as MediaWiki signs, at the end of the comment's last line."""
        name, hour = _SIGNERS[len(self._talk) % len(_SIGNERS)], len(self._talk) % 24
        signature = f"[[User:{name}|{name}]] ([[User talk:{name}|talk]]) {hour:02}:15, 4 January 2027 (UTC)"
        self._talk.append(f"* {text} {signature}")
        self._write({_TALK.text: "\n".join(self._talk)})
