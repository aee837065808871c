"""The real `proteus` command, in processes of its own."""

import os
import re
import sqlite3
import ssl
import subprocess
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import httpx
import psutil

from tests.support.origin import eventually

NAVIGATION = {
    "accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "upgrade-insecure-requests": "1",
    "sec-fetch-dest": "document",
    "sec-fetch-mode": "navigate",
}
DESKTOP = {**NAVIGATION, "user-agent": "Mozilla/5.0 (X11; Linux x86_64) Chrome/140.0.0.0 Safari/537.36"}
PHONE = {**NAVIGATION, "user-agent": "Mozilla/5.0 (Linux; Android 10; K) Chrome/140.0.0.0 Mobile Safari/537.36"}
COMMAND = [sys.executable, "-m", "proxy_addons.cli"]
# By a page's ticket: how to send another request as its visitor, through the proxy that served it.
GOT_BY = {}


def environment(home):
    # Workers ignore the current folder, and would run whichever copy of the project is installed.
    paths = (Path(__file__).parent / "offline", Path(__file__).parents[2])
    return os.environ | {"PROTEUS_HOME": str(home), "PYTHONPATH": os.pathsep.join(map(str, paths))}


def proteus(home, *arguments, check=True, **options):
    """Runs a command to its end."""
    options.setdefault("text", True)
    done = subprocess.run([*COMMAND, *map(str, arguments)], env=environment(home), capture_output=True, **options)
    assert "Traceback" not in str(done.stderr), done.stderr
    assert not check or done.returncode == 0, done.stderr
    return done


class Proxy:
    """`proteus serve`, on a free port."""

    def __init__(self, home, *arguments, listen="127.0.0.1", prefix=()):
        self.home = Path(home)
        self.home.mkdir(exist_ok=True)
        self._log = self.home.with_name(f"{self.home.name}-{id(self)}.log")
        self._log_read = 0
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*prefix, *COMMAND, "serve", "--listen", listen, "--port", "0", *map(str, arguments)],
                env=environment(home),
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        found = re.search(r"port (\d+)", self.process.stdout.readline())
        assert found, self.new_log()
        self.port = int(found[1])
        self.url = f"http://{listen}:{self.port}"

    def client(self, headers=None, auth=None, trust=None, **options):
        """An HTTP client behind this proxy. It trusts the proxy's authority, or else the file `trust`."""
        context = ssl.create_default_context(cafile=trust or self.home / "authority/mitmproxy-ca-cert.pem")
        proxy = httpx.Proxy(self.url, auth=auth)
        return httpx.Client(proxy=proxy, verify=context, headers=headers, trust_env=False, timeout=20, **options)

    def walk(self, urls, passes=1, headers=DESKTOP, auth=None):
        """Follows a trail, as a simulated visitor."""
        with self.client(headers, auth) as client:
            for _ in range(passes):
                for referrer, url in zip([None, *urls], urls, strict=False):
                    client.get(url, headers={"referer": referrer} if referrer else {}).raise_for_status()

    def teach(self, urls, passes=1, **options):
        """Walks, and waits until every visit is stored. Part of a walk teaches something else than the whole."""

        def stored():
            return self.query(f"SELECT count(*) FROM visits WHERE url IN ({','.join('?' * len(urls))})", *urls)[0][0]

        expected = stored() + passes * len(urls)
        self.walk(urls, passes, **options)
        eventually(lambda: stored() >= expected)

    def get(self, url, headers=PHONE, auth=None):
        with self.client(headers, auth) as client:
            response = client.get(url)
        if ticket := re.search(rb'"ticket":"(\w+)"', response.content):
            GOT_BY[ticket[1].decode()] = partial(self.get, headers=headers, auth=auth)
        return response

    def health(self):
        return self.get("http://proteus.internal/health", {}).json()

    def query(self, sql, *parameters):
        with closing(sqlite3.connect(self.home / "history.db")) as connection:
            return connection.execute(sql, parameters).fetchall()

    def visits(self, origin):
        """The paths recorded for a test's site, in order."""
        rows = self.query("SELECT url FROM visits WHERE url LIKE ? ORDER BY id", origin.base + "/%")
        return [url.removeprefix(origin.base) for (url,) in rows]

    def workers(self):
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if "proxy_addons.workers.worker" in child.cmdline()]

    def new_log(self):
        """What has been logged since the last call."""
        text = self._log.read_text()
        new, self._log_read = text[self._log_read :], len(text)
        return new

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=20)
        return self.process.returncode

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        if self.process.poll() is None:
            self.stop()
