"""A repository in Gitea, signed in. Each day brings a new issue, and a comment on the visitor's usual thread."""

import base64
import os
import shutil
from contextlib import contextmanager
from dataclasses import replace

from tests.benchmarks.week.apps.prose import chapter, paragraph
from tests.benchmarks.week.goals import Goal, Link, Passage
from tests.benchmarks.week.hosting import App, client_for, free_port, run, running, until

_SETTINGS = """
WORK_PATH = {state}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = {origin}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
"""
_USER, _PASSWORD = "visitor", "only-on-loopback"
_REPOSITORY = "/visitor/lantern"
# Gitea refuses to run as root.
_ACCOUNT = {"user": "nobody"} if os.geteuid() == 0 else {}
_ISSUES = [
    f"{fault} {occasion}"
    for occasion in ("on start", "after an upgrade", "with large files", "on a slow disk")
    for fault in ("Crash", "Wrong totals", "Blank window", "Lost settings", "Memory leak", "Garbled names")
]
_NEWS = ("Timeout", "Flicker", "Deadlock", "Typo", "Slow search", "Missing icon", "Stale cache")
_THREAD, _BUSY_THREAD = 14, 19
_CHAPTERS = "building testing packaging themes plugins backups syncing printing".split()


def _tab(name, path):
    return Link(name, f"{_REPOSITORY}/{path}", "overflow-menu a, .tippy-box a", ("overflow-menu > button",))


def _issue(number, title):
    link = Link(title, f"{_REPOSITORY}/issues/{number}", "a.issue-title", has_neighbours=True)
    return _tab("Issues", "issues"), link


def _file(name, path):
    return Link(name, f"{_REPOSITORY}/src/branch/main/{path}", "#repo-files-table a")


def _release(number):
    return Passage(f"Version {number}", "#release-list h4", is_section=True)


def _new_title(day):
    return f"{_NEWS[(day - 1) % len(_NEWS)]} in build {400 + day}"


class Gitea(App):
    items = "li, tr, .flex-item, .timeline-item, .repo-file-item"
    controls = f"{App.controls}, #issue-filters, .pagination"
    subject = "h1, .timeline-item.first, .file-view, .repo-button-row .primary"
    name, host, site_words = "gitea", "forge.example", set("gitea git with cup tea visitor lantern".split())
    front_page = _REPOSITORY
    paragraphs, comments = ".file-view.markup p", ".comment-body .markup p"
    thread = _issue(_BUSY_THREAD, _ISSUES[_BUSY_THREAD - 1])

    def install(self, data):
        run("micromamba", "create", "-y", "-p", self.folder / "env", "-c", "conda-forge", "gitea=1.25")
        (state := self.folder / "state").mkdir()
        options = self._configure(state, port := free_port())
        run(*self._command(state), "migrate", **options)
        account = ("--username", _USER, "--password", _PASSWORD, "--email", f"{_USER}@{self.host}")
        run(*self._command(state), "admin", "user", "create", *account, "--must-change-password=false", **options)
        with self._running(state, port):
            self._fill()

    def _fill(self):
        self._post("/user/repos", name="lantern", description="A small desk tool", auto_init=True)
        for number, title in enumerate(_ISSUES, 1):
            self._post(f"/repos{_REPOSITORY}/issues", title=title, body=paragraph(title))
            for place in range(5 if number in (_THREAD, 17) else number % 2):
                self._comment(number, paragraph(f"{title} {place}"))
        paths = ["docs/install.md", "docs/usage.md", "docs/faq.md", "src/notes.md", "tests/notes.md", "CHANGELOG.md"]
        parts = ("Overview", "Details", "Limits")
        texts = {path: "".join(f"## {part}\n\n{paragraph(path + part)}\n\n" for part in parts) for path in paths}
        self._commit("Add the manual", texts)
        for minor in range(4):
            self._post(
                f"/repos{_REPOSITORY}/releases",
                tag_name=f"v1.{minor}",
                name=f"Version 1.{minor}",
                body=paragraph(minor),
            )

    def _command(self, state):
        return [self.folder / "env/bin/gitea", "--config", state / "app.ini"]

    def _configure(self, state, port):
        (state / "app.ini").write_text(_SETTINGS.format(state=state, port=port, origin=self.origin))
        if _ACCOUNT:
            run("chown", "-R", _ACCOUNT["user"], state)
        path = f"{self.folder / 'env/bin'}:{os.defpath}"
        return {"cwd": state, "env": {"HOME": str(state), "PATH": path}, **_ACCOUNT}

    @contextmanager
    def _running(self, state, port):
        log, options = state.with_name("gitea.log"), self._configure(state, port)
        with running([*self._command(state), "web"], log, **options) as process, client_for(port) as self._client:
            until(lambda: self._client.get("/api/healthz").is_success, process, log)
            yield

    def serving(self, scratch, port):
        scratch.chmod(0o711)
        return self._running(shutil.copytree(self.folder / "state", scratch / "state"), port)

    def _post(self, path, **fields):
        self._client.post(f"/api/v1{path}", json=fields, auth=(_USER, _PASSWORD)).raise_for_status()

    def _commit(self, message, texts):
        files = [
            {"operation": "create", "path": path, "content": base64.b64encode(text.encode()).decode()}
            for path, text in texts.items()
        ]
        self._post(f"/repos{_REPOSITORY}/contents", files=files, message=message)

    def _comment(self, number, text):
        self._post(f"/repos{_REPOSITORY}/issues/{number}/comments", body=text)

    def cookies(self):
        answer = self._client.post("/user/login", data={"user_name": _USER, "password": _PASSWORD})
        assert answer.is_redirect, "Gitea refused the visitor's password."
        return {cookie.name: cookie.value for cookie in answer.cookies.jar}

    def begin(self, day):
        self._post(f"/repos{_REPOSITORY}/issues", title=_new_title(day), body=paragraph(f"issue {day}"))
        self._comment(_THREAD, f"Tried build {400 + day}. {paragraph(f'comment {day}')}")

    def habits(self, day):
        comment = Passage(f"Tried build {400 + day}", self.comments)
        issues, issue = _issue(len(_ISSUES) + day, _new_title(day))
        newest = issues, replace(issue, newest_of=("Issues", "Issue"))
        manual = (
            _file("docs", "docs"),
            _file("usage.md", "docs/usage.md"),
            Passage("Details", ".markup h2", is_section=True),
        )
        releases = (_tab("Releases", "releases"), _release("1.3"))
        return [
            Goal("usual issue's new comment", (*_issue(_THREAD, _ISSUES[_THREAD - 1]), comment), changes=True),
            Goal("newest issue", (*newest, Passage(_new_title(day)))),
            Goal("usual file", manual),
            Goal("releases", releases),
        ]

    def one_offs(self):
        last_word = Passage(paragraph(f"{_ISSUES[16]} 4")[:40], self.comments)
        changelog = (_file("CHANGELOG.md", "CHANGELOG.md"), Passage("Limits", ".markup h2", is_section=True))
        return [
            Goal("another issue", (*_issue(20, _ISSUES[19]), Passage(_ISSUES[19]))),
            Goal("another file", changelog),
            Goal("an old release", (_tab("Releases", "releases"), _release("1.1"))),
            Goal("another thread's end", (*_issue(17, _ISSUES[16]), last_word)),
        ]

    def extend(self):
        self._commit("Add the handbook", {f"handbook/{name}.md": chapter(name.title()) for name in _CHAPTERS})

    def long_pages(self):
        return [(_file("handbook", "handbook"), _file(f"{name}.md", f"handbook/{name}.md")) for name in _CHAPTERS]

    def comment(self, text):
        self._comment(_BUSY_THREAD, text)
