"""What several commands share."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    import asyncio

    from rich.progress import Progress

    from personalizer.core.settings import Settings
    from personalizer.history.store import Store

Visitor = Annotated[str, typer.Option("--visitor", metavar="NAME", help="Whose history to use.")]
UpstreamCa = Annotated[
    Path | None, typer.Option("--upstream-ca", metavar="FILE", help="A private authority to trust for sites.")
]


def open_home() -> tuple[Settings, Store]:
    from personalizer.core.settings import data_folder, load_settings
    from personalizer.history.store import Store

    home = data_folder()
    return load_settings(home), Store(home)


def progress() -> Progress:
    """Shown on a terminal only, and gone when the work is done."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def printable(text: str) -> str:
    """Text from a site, without the characters that would steer a terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)


# A scanner needs dark on light, whatever the terminal's own colours are. The blocks drawn are the light part.
_WHITE_ON_BLACK = "\x1b[97;40m{}\x1b[0m"


def qr_code(text: str) -> str:
    """Whole lines. Empty where the output cannot carry block characters."""
    import segno

    if "utf" not in sys.stdout.encoding.lower():
        return ""
    drawn = io.StringIO()
    segno.make(text, micro=False).terminal(drawn, border=2, compact=True)
    line_form = _WHITE_ON_BLACK if sys.stdout.isatty() else "{}"
    return "".join(line_form.format(line) + "\n" for line in drawn.getvalue().splitlines())


def stop_signal() -> asyncio.Event:
    """Set on Ctrl-C or SIGTERM."""
    import asyncio
    import signal

    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    return stop
