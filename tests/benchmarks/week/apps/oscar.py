"""django-oscar's sample shop, signed in. Each day brings an order and a new book."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
from contextlib import contextmanager
from pathlib import Path

from bs4 import BeautifulSoup

from tests.benchmarks.week.apps.prose import paragraph
from tests.benchmarks.week.goals import Goal, Link, Passage
from tests.benchmarks.week.hosting import App, client_for, free_port, run, running, until

_PACKAGES = (
    "django-oscar[sorl-thumbnail]==4.2.* whoosh setuptools django-environ whitenoise pycountry easy-thumbnails "
    "factory-boy"
).split()
_SETTINGS = """
import os
from settings import *

MIDDLEWARE = [name for name in MIDDLEWARE if "debug_toolbar" not in name]
ALLOWED_HOSTS = ["*"]
LOGGING = {"version": 1}
_templates = TEMPLATES[0]["OPTIONS"]
_templates.update(debug=False, loaders=[("django.template.loaders.cached.Loader", _templates["loaders"])])
WHITENOISE_MAX_AGE, WHITENOISE_AUTOREFRESH = 86400, False
DATABASES["default"]["NAME"] = os.environ["SHOP_STATE"] + "/db.sqlite"
DATABASES["default"]["OPTIONS"] = {"transaction_mode": "IMMEDIATE", "timeout": 60}
HAYSTACK_CONNECTIONS["default"]["PATH"] = os.environ["SHOP_STATE"] + "/index"
"""
_BOOKS = "/en-gb/catalogue/category/books"
_ESSENTIAL = f"{_BOOKS}/non-fiction/essential-programming_6/"
_HACKING, _FICTION = f"{_BOOKS}/non-fiction/hacking_7/", f"{_BOOKS}/fiction_3/"
_BOOK_LINKS = ".product_pod h3 a"
_ACCOUNT = Link("Account", "/en-gb/accounts/profile/", menus=("#top_page .navbar-toggler",), names=("Profile",))
_ORDERS = Link("Order History", "/en-gb/accounts/orders/")


def _category(name, address):
    return Link(name, address, ".side_categories a")


def _books_on(page):
    """The order of a category's books is the search index's, so goals name them by place."""
    return [
        Link(link.get_text(strip=True), link["href"], _BOOK_LINKS, names=(link["title"],), has_neighbours=True)
        for link in BeautifulSoup(page.raise_for_status().text, "html.parser").select(_BOOK_LINKS)
    ]


def _description(book):
    return _category("Hacking", _HACKING), book, Passage("Product Description", "h2", is_section=True)


class Oscar(App):
    controls = f"{App.controls}, .pagination"
    subject = "h1, #product_gallery img, .product_main, #add_to_basket_form, .basket-items"
    name, host, site_words = "oscar", "shop.example", {"oscar", "sandbox"}
    front_page = "/en-gb/catalogue/"

    def install(self, data):
        with tarfile.open(data / "apps/oscar-sandbox.tar.xz") as tar:
            tar.extractall(self.folder, filter="data")
        (self.folder / "sandbox/week_settings.py").write_text(_SETTINGS)
        (state := self.folder / "state").mkdir()
        run("uv", "venv", "--python", sys.executable, self.folder / "venv")
        run("uv", "pip", "install", "--compile-bytecode", "--python", self.folder / "venv", *_PACKAGES)
        catalogues = sorted(self.folder.glob("sandbox/fixtures/books.*.csv"))
        for command in (
            ["migrate"],
            ["loaddata", "fixtures/child_products.json"],
            ["oscar_import_catalogue", *catalogues],
            ["oscar_import_catalogue_images", "fixtures/images.tar.gz"],
            ["oscar_populate_countries", "--initial-only"],
            ["loaddata", "fixtures/pages.json", "fixtures/ranges.json", "fixtures/offers.json"],
            ["update_index", "catalogue"],
            ["collectstatic", "--noinput"],
        ):
            run(self.folder / "venv/bin/python", "-m", "django", *command, **self._options(state))
        # A list's first view makes its thumbnails, which takes long.
        with self._running(state, free_port()) as client:
            for address in (_ESSENTIAL, f"{_ESSENTIAL}?page=2", _HACKING, _FICTION):
                client.get(address).raise_for_status()

    def _options(self, state):
        sandbox = self.folder / "sandbox"
        names = {"DJANGO_SETTINGS_MODULE": "week_settings", "SHOP_STATE": str(state), "PYTHONPATH": str(sandbox)}
        return {"cwd": sandbox, "env": os.environ | names}

    @contextmanager
    def _running(self, state, port):
        command = [self.folder / "venv/bin/python", "-P", Path(__file__).with_name("oscar_server.py"), str(port)]
        self._log, options = state.with_name("oscar.log"), self._options(state)
        with running(command, self._log, stdin=subprocess.PIPE, text=True, **options) as self._server:
            self._session = self._await(r"Session (\w+)")[1]
            with client_for(port) as client:
                until(lambda: client.get(self.front_page).raise_for_status(), self._server, self._log)
                yield client

    @contextmanager
    def serving(self, scratch, port):
        with self._running(shutil.copytree(self.folder / "state", scratch / "state"), port) as client:
            self._hacking, self._fiction = _books_on(client.get(_HACKING)), _books_on(client.get(_FICTION))
            yield

    def _await(self, pattern):
        return until(lambda: re.search(pattern, self._log.read_text()), self._server, self._log)

    def cookies(self):
        return {"sessionid": self._session}

    def begin(self, day):
        print(day, paragraph(f"book {day}"), file=self._server.stdin, flush=True)
        self._await(f"Day {day} has begun")

    def habits(self, day):
        number = str(100_005 + day)
        lists = ("Order History", "Orders", "Order")
        newest = Link(number, f"/en-gb/accounts/orders/{number}/", names=(f"Order {number}",), newest_of=lists)
        second = Link("next", f"{_ESSENTIAL}?page=2", names=("Essential programming, page 2",))
        essential = _category("Essential programming", _ESSENTIAL)
        return [
            Goal("order history", (_ACCOUNT, _ORDERS, Passage("Order History"))),
            Goal("newest order", (_ACCOUNT, _ORDERS, newest, Passage(f"Order #{number}"))),
            Goal("usual category's second page", (essential, second, Passage("Essential programming")), changes=True),
            Goal("usual book's description", _description(self._hacking[6])),
        ]

    def one_offs(self):
        addresses = Link("Address Book", "/en-gb/accounts/addresses/")
        clothing = _category("Clothing", "/en-gb/catalogue/category/clothing_1/")
        fiction = _category("Fiction", _FICTION)
        novel = self._fiction[3]
        return [
            Goal("another book's description", _description(self._hacking[12])),
            Goal("address book", (_ACCOUNT, addresses, Passage("Address Book"))),
            Goal("another category", (clothing, Passage("Clothing"))),
            Goal("a novel", (fiction, novel, Passage(novel.names[0]))),
        ]
