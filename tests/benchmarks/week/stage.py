"""All that one application's week runs on: the site, Proteus and its clock, the browsers, and the link."""

import base64
import fcntl
import hashlib
import shutil
from argparse import Namespace
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from playwright.sync_api import sync_playwright

from tests.benchmarks.week.hosting import App, Front, free_port
from tests.benchmarks.week.proxy import Proteus
from tests.benchmarks.week.report import FIRST_SCORED_DAY, save_side_by_side
from tests.benchmarks.week.timing import MobileLink
from tests.benchmarks.week.visitor import Visitor
from tests.support.browser import DESKTOP_SCREEN, PHONE_SCREEN, chromium_path

_LANDSCAPE = PHONE_SCREEN | {"viewport": {"width": 750, "height": 340}}
# Longer than the pause that ends a trail.
_BETWEEN_TRIPS = timedelta(minutes=20)


@dataclass
class Stage:
    app: App
    options: Namespace
    out: Path
    proteus: Proteus
    desktop: Visitor
    phone: Visitor
    plain: Visitor
    link: MobileLink
    # Every week that is running holds a share in this file's lock.
    turns: TextIO
    moment: datetime | None = None

    def begin(self, day, hour):
        self.moment = _moment(self.options, day, hour)
        return self.moment

    def next_trip(self):
        self.proteus.set_clock(self.moment)
        self.moment += _BETWEEN_TRIPS

    def is_scored(self, day):
        return day >= min(FIRST_SCORED_DAY, self.options.days)

    def films(self, day):
        return day == self.options.days or self.options.every_picture

    @contextmanager
    def alone(self):
        """Waits until no other week is at work, and keeps them waiting."""
        fcntl.flock(self.turns, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(self.turns, fcntl.LOCK_SH)

    def insist(self, trip, where):
        """A visitor who is lost on an unchanged page means that nothing can be measured."""
        if trip.lost:
            picture = save_side_by_side(self.out, "lost", None, trip)
            raise RuntimeError(f"{self.app.name}, {where}: the visitor is lost: {trip.lost}. See {picture}")
        return trip

    def record(self, day, goal, kind, trip, without=None, **more):
        if trip.pictures:
            above = without if without and without.pictures else None
            save_side_by_side(self.out, f"day {day}, {goal.name}", above, trip)
        return {
            "app": self.app.name,
            "day": day,
            "goal": goal.name,
            "kind": kind,
            "is_scored": self.is_scored(day),
            "plain": without and {name: getattr(without, name) for name in ("taps", "screens", "loading")},
            **{name: value for name, value in vars(trip).items() if name != "pictures"},
            **more,
        }


@contextmanager
def staged(app, out, options):
    with ExitStack() as stack:
        turns = stack.enter_context((options.out / "turns.lock").open("w"))
        fcntl.flock(turns, fcntl.LOCK_SH)
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="week-")))
        stack.enter_context(app.serving(scratch, port := free_port()))
        front, authority, certificate = stack.enter_context(Front(options.cache).serving(scratch, app.host, port))
        (scratch / "authority.pem").write_bytes(authority)
        proteus = Proteus(options.tree, scratch, app.host, front)
        proteus.set_clock(_moment(options, 1, 0))
        for command in options.first:
            proteus.run(*command)
        stack.callback(shutil.copytree, scratch / "proteus", out / "proteus", dirs_exist_ok=True)
        stack.enter_context(proteus.serving(scratch / "authority.pem"))
        link = MobileLink()
        to_site, to_proteus = (
            stack.enter_context(link.to(end) if options.timed else nullcontext(end)) for end in (front, proteus.port)
        )
        playwright = stack.enter_context(sync_playwright())
        launched = _launch(playwright, app.host, to_site, certificate, proteus.certificate())
        browser = stack.enter_context(closing(launched))
        cookies = [{"name": name, "value": value, "url": app.origin} for name, value in app.cookies().items()]

        def context(screen, proxy_port=None):
            proxy = proxy_port and {"server": f"http://127.0.0.1:{proxy_port}"}
            made = browser.new_context(proxy=proxy, locale="en-GB", **screen)
            made.set_default_timeout(120_000)
            made.add_cookies(cookies)
            return made

        screen = _LANDSCAPE if options.landscape else PHONE_SCREEN
        desktop = Visitor(context(DESKTOP_SCREEN, proteus.port), app, is_phone=False)
        phone = Visitor(context(screen, to_proteus), app, is_phone=True, count_fates=proteus.fates)
        plain = Visitor(context(screen), app, is_phone=True)
        yield Stage(app, options, out, proteus, desktop, phone, plain, link, turns)


def _moment(options, day, hour):
    """Every run starts on a Monday, far enough back to end in the past."""
    start = date.today() - timedelta(days=options.days)
    monday = start - timedelta(days=start.weekday())
    return datetime(monday.year, monday.month, monday.day, hour) + timedelta(days=day - 1)


def _launch(playwright, host, port, *certificates):
    """Chromium resolves only the application's name. It trusts by key, as it caches nothing from a bad certificate."""
    keys = (x509.load_pem_x509_certificate(pem).public_key() for pem in certificates)
    digests = (hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)) for key in keys)
    arguments = [
        f"--host-resolver-rules=MAP {host}:443 127.0.0.1:{port}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        f"--ignore-certificate-errors-spki-list={','.join(base64.b64encode(d.digest()).decode() for d in digests)}",
        "--disable-quic",
        "--disable-smooth-scrolling",
        "--disable-gpu",
    ]
    return playwright.chromium.launch(executable_path=chromium_path(), args=arguments)
