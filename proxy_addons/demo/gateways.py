"""The demo's servers. Two are gateways, which let a browser that has no proxy set stand in for a phone that has.

    browser -> SiteGateway -> proxy -> the same server, which gives the proxy the plain site
    browser -> OwnGateway  -> proxy, as `proteus.internal`

Each has a port of its own, so the dock's frame is on another origin than the page, as it is on a phone.
No body is changed. Headers are, only to say that a frame of the demo page is a phone's whole screen.
"""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import httpx

from personalizer.core.errors import ProteusError
from personalizer.core.fetching import AGENT
from proxy_addons import OWN_HOST
from proxy_addons.demo.site import pages, templates
from proxy_addons.web.dashboard import LARGEST_FORM

LOOPBACK = "127.0.0.1"
_VIA_PROXY = "x-demo"
# Each describes one connection, or is written by the server itself.
_NOT_PASSED = ("host", "connection", "keep-alive", "content-length", "transfer-encoding", "date", "server")
_ANCESTORS = re.compile(r"frame-ancestors(?: 'none')?")


@dataclass
class Wiring:
    """What the servers need of a running demo. It is filled in as the parts start."""

    start_again: Callable[[], object]
    # The origins of the three servers.
    page: str = ""
    site: str = ""
    own: str = ""
    # None while the proxy is starting or stopping.
    proxy: httpx.HTTPTransport | None = None
    # Signs the visitor in to the dashboard.
    cookie: str = field(default="", repr=False)


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def parse_request(self) -> bool:
        """A site that points a name of its own at this machine is not answered."""
        if not super().parse_request():
            return False
        if self.headers.get("host", "").partition(":")[0] not in (LOOPBACK, "localhost"):
            self.send_error(421)
            return False
        return True

    def answer(self, status: int, body: bytes, headers: list[tuple[str, str]]) -> None:
        # A page sends its last report as it is left, and does not wait.
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in [*headers, ("content-length", str(len(body)))]:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def show(self, html: str | None) -> None:
        headers = [("content-type", "text/html; charset=utf-8"), ("cache-control", "no-cache")]
        self.answer(200 if html else 404, (html or "Not found.").encode(), headers)

    def show_site(self) -> None:
        self.show(pages().get(urlsplit(self.path).path))

    def forward(self, origin: str, changed: dict[str, str]) -> None:
        wiring, length = self.server.wiring, self.headers.get("content-length", "0")
        if not length.isdecimal() or int(length) > LARGEST_FORM:
            return self.send_error(413)
        headers = {name.lower(): value for name, value in self.headers.items() if name.lower() not in _NOT_PASSED}
        headers |= {"sec-ch-ua-mobile": "?1", **changed}
        encoded = {name.encode("latin-1"): value.encode("latin-1") for name, value in headers.items()}
        body = self.rfile.read(int(length))
        if not (proxy := wiring.proxy) or not self.path.startswith("/"):
            return self.send_error(503)
        try:
            request = httpx.Request(self.command, origin + self.path, headers=encoded, content=body)
            with closing(proxy.handle_request(request)) as response:
                body = b"".join(response.iter_raw())
        except httpx.TransportError, httpx.InvalidURL:
            return self.answer(502, b"", [])
        passed = [(name, value) for name, value in response.headers.multi_items() if name not in _NOT_PASSED]
        # A policy must name every frame above its page, and here that includes the demo page.
        framed = [(name, _ANCESTORS.sub(f"frame-ancestors {wiring.page}", value)) for name, value in passed]
        return self.answer(response.status_code, body, framed)

    def log_message(self, format: str, *args: object) -> None:
        pass


class DemoPage(_Handler):
    """The page with the two phones, and the plain site for the left one."""

    def do_GET(self) -> None:
        wiring = self.server.wiring
        if self.path != "/demo":
            self.show_site()
        elif f"http://{self.headers['host']}" != wiring.page:
            # By the name `localhost` it would not be allowed to frame the dock.
            self.answer(303, b"", [("location", f"{wiring.page}/demo")])
        else:
            self.show(templates.get_template("compare.html").render(site=wiring.site, own=wiring.own))

    def do_POST(self) -> None:
        if self.headers.get("origin") != self.server.wiring.page:
            return self.send_error(403)
        self.server.wiring.start_again()
        return self.answer(303, b"", [("location", "/demo")])


class SiteGateway(_Handler):
    def do_GET(self) -> None:
        # The portal and the dashboard fetch pages themselves.
        if _VIA_PROXY in self.headers or self.headers.get("user-agent", "").endswith(AGENT):
            self.show_site()
        else:
            is_framed = self.headers.get("sec-fetch-dest", "iframe") == "iframe"
            self.forward(
                self.server.wiring.site, {_VIA_PROXY: "1"} | ({"sec-fetch-dest": "document"} if is_framed else {})
            )


class OwnGateway(_Handler):
    def do_GET(self) -> None:
        wiring, own = self.server.wiring, f"http://{OWN_HOST}"
        changed = {"cookie": "; ".join([wiring.cookie, *self.headers.get_all("cookie", [])])}
        for name in ("origin", "referer"):
            if (value := self.headers.get(name, "")) == wiring.own or value.startswith(f"{wiring.own}/"):
                changed[name] = own + value.removeprefix(wiring.own)
        self.forward(own, changed)

    def do_POST(self) -> None:
        self.do_GET()


class _Server(ThreadingHTTPServer):
    wiring: Wiring


@contextmanager
def serving(handler: type[_Handler], wiring: Wiring, port: int = 0) -> Iterator[str]:
    """Yields the server's origin."""
    try:
        server = _Server((LOOPBACK, port), handler)
    except OSError as error:
        raise ProteusError(f"Cannot use port {port}: {error.strerror}. Choose another with --port.") from error
    server.wiring = wiring
    with server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://{LOOPBACK}:{server.server_port}"
        finally:
            server.shutdown()
