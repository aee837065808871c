"""Where the proxy listens, so that other commands can point to it. Each `serve` on a data folder leaves a note."""

import contextlib
import json
import os
from pathlib import Path
from typing import NamedTuple

import psutil

_FOLDER_NAME = "listening"


class Whereabouts(NamedTuple):
    listen: str = ""
    port: int = 8080
    password_port: int | None = None

    def save(self, home: Path) -> None:
        """As this process's note, in place of those of proxies that have stopped. A full disk must not stop it."""
        with contextlib.suppress(OSError):
            own = home / _FOLDER_NAME / f"{os.getpid()}.json"
            own.parent.mkdir(0o700, exist_ok=True)
            own.touch(0o600)
            own.write_text(json.dumps(self._asdict()))
            for note in _notes(home):
                if not _is_running(note):
                    note.unlink()

    @classmethod
    def load(cls, home: Path) -> Whereabouts:
        """Of this process if it is a proxy, or else the latest that still runs, or else the latest."""

        def rank(note: Path) -> tuple[bool, bool, int]:
            return int(note.stem) == os.getpid(), _is_running(note), note.stat().st_mtime_ns

        try:
            return cls(**json.loads(max(_notes(home), key=rank).read_text()))
        except OSError, ValueError, TypeError:
            return cls()


def _notes(home: Path) -> list[Path]:
    return [note for note in (home / _FOLDER_NAME).glob("*.json") if note.stem.isdecimal()]


def _is_running(note: Path) -> bool:
    try:
        return bool(psutil.Process(int(note.stem)).status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False
