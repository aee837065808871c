"""Whatever Chromium shows without the proxy, it shows through it. Chromium itself is asked what that is."""

import socket
import ssl
import threading
from contextlib import ExitStack, closing, suppress
from http.client import HTTPResponse, HTTPSConnection

import httpx
import psutil
import pytest
import trustme
from hyperframe.frame import GoAwayFrame, RstStreamFrame
from OpenSSL import SSL
from playwright.sync_api import expect

from personalizer.access.tunnels import Reason, add_tunnel, list_tunnels
from personalizer.history.store import Store
from personalizer.history.visitors import ME, add_visitor
from tests.support.browser import DESKTOP_SCREEN, require
from tests.support.origin import eventually
from tests.support.proxy import PHONE, Proxy
from tests.support.sloppy import BODY, CHUNK, CHUNKED, HTTP1, HTTP2, LENGTH, PAGE, RawSite, answer, head, length

# What a page can learn of an answer. Through the proxy, a failure may be a 502, and a control character a space.
FETCH = """async (url) => {
  const got = await fetch(url, {signal: AbortSignal.timeout(20000)}).catch((error) => error);
  const text = await got.text?.().catch((error) => error) ?? got;
  if (text.name === "TimeoutError") return "hangs";
  if (text instanceof Error || got.status === 502) return "fails";
  const status = got.status < 100 || got.status > 999 ? 500 : got.status;
  return [status, got.headers.get("x-note")?.replace(/[\\x00-\\x1f\\x7f]/g, " "), text];
}"""


@pytest.fixture
def raw(authority, site):
    """Opens raw sites. A named one has a host of the test's own."""
    with ExitStack() as stack:

        def opened(kind, named=False, authority=authority):
            host = site.host if named else "127.0.0.1"
            return stack.enter_context(closing(RawSite(kind != "plain" and authority, kind == "http2", host)))

        yield opened


@pytest.fixture
def kept(proxy):
    with closing(Store(proxy.home)) as store:
        yield store


def tunnels_to(store, site, visitor=ME):
    return [tunnel for tunnel in list_tunnels(store, visitor) if tunnel.host == site.host]


def cases_for(kind):
    return HTTP2 if kind == "http2" else HTTP1


@pytest.mark.parametrize("kind", ["plain", "tls", "http2"])
def test_a_script_gets_what_it_would_without_the_proxy(raw, tabs, desktop, kind):
    sloppy, outcomes = raw(kind), []
    for tab in (tabs(None, DESKTOP_SCREEN), desktop):
        tab.goto(sloppy.base)
        outcomes.append({name: tab.evaluate(FETCH, sloppy.serve(case)) for name, case in cases_for(kind).items()})
    direct, proxied = outcomes
    assert direct["well formed"] == [200, None, PAGE.decode()]
    assert {name: got for name, got in proxied.items() if got != direct[name]} == {}


@pytest.mark.parametrize("kind", ["plain", "tls", "http2"])
def test_a_sloppy_page_is_shown_with_one_request(raw, phone, kind):
    sloppy = raw(kind, named=True)
    names = ("103", "trailer", "equal lengths", "length with chunking", "short of its length", "no last chunk")
    for name in cases_for(kind).keys() & {*names, "longer than its length", "reset with an error"}:
        url = sloppy.serve(cases_for(kind)[name])
        assert phone.goto(url).status == 200, name
        expect(phone.locator("p")).to_have_text("Hello there.")
        assert sloppy.seen.count(url.removeprefix(sloppy.base)) == 1


@pytest.mark.parametrize("kind", ["plain", "tls"])
def test_a_streamed_page_that_is_cut_short_shows_what_came(raw, phone, kind):
    url = raw(kind, named=True).serve(answer(b"Cache-Control: no-transform", b"Content-Length: 9999"))
    phone.goto(url, wait_until="commit")
    eventually(lambda: phone.evaluate("document.body?.innerText") == "Hello there.")


@pytest.mark.parametrize("kind", ["plain", "tls", "http2"])
def test_a_download_that_is_cut_short_fails(raw, desktop, proxy, kind):
    sloppy, attached = raw(kind, named=True), (b"content-disposition", b"attachment")
    if kind == "http2":
        cases = [[head(attached, length(9999)), BODY], [head(attached), (PAGE, False), lambda id: RstStreamFrame(id)]]
    else:
        line = b": ".join(attached)
        cases = [answer(line, b"Content-Length: 9999"), answer(line, CHUNKED, body=CHUNK)]
    desktop.goto(sloppy.base)
    for url in map(sloppy.serve, cases):
        assert desktop.evaluate(FETCH, url) == "fails"
        if kind != "http2":
            with pytest.raises(httpx.RemoteProtocolError):
                proxy.get(url)


@pytest.mark.parametrize("leaving", [lambda id: RstStreamFrame(id, 7), lambda id: GoAwayFrame(last_stream_id=id - 2)])
def test_a_request_that_the_site_did_not_take_is_the_browsers_to_repeat(raw, desktop, leaving):
    sloppy = raw("http2", named=True)

    def once(stream):
        sloppy.answers.clear()
        return leaving(stream)

    desktop.goto(sloppy.base)
    assert desktop.evaluate(FETCH, sloppy.serve([once])) == [200, None, PAGE.decode()]


def test_a_connection_that_the_site_had_given_up_is_not_retried_by_the_proxy(raw, proxy):
    def answers_once(peer):
        peer.sendall(answer(LENGTH))
        peer.recv(9999)

    sloppy = raw("plain")
    with proxy.client() as client:
        client.get(sloppy.serve(answers_once)).raise_for_status()
        with pytest.raises(httpx.RemoteProtocolError, match="without sending a response"):
            client.post(sloppy.base + "/pay")
    assert "/pay" not in sloppy.seen


def test_a_failure_is_named_counted_and_can_be_tunnelled(raw, phone, proxy, kept):
    sloppy, cause = raw("tls", named=True), "the site’s answer is malformed"
    before = proxy.health()["failed"].get(cause, 0)
    assert phone.goto(sloppy.serve(HTTP1["conflicting lengths"])).status == 502
    expect(phone.get_by_role("heading", level=1)).to_have_text("The site’s answer is malformed")
    assert proxy.health()["failed"][cause] == before + 1
    assert tunnels_to(kept, sloppy) == []
    sloppy.answers.clear()
    phone.get_by_role("link", name="Tunnel this site").click()
    phone.get_by_role("button", name="Tunnel this site").click()
    expect(phone.locator("p")).to_have_text("Hello there.")


def test_a_plain_site_is_offered_no_tunnel_and_its_address_stays_text(raw, proxy):
    sloppy = raw("plain")
    sloppy.close()
    page = proxy.get(sloppy.base + "/?a='&lt;b").text
    assert "The site could not be reached" in page
    assert "?a=&#39;&amp;lt;b" in page
    assert "Tunnel this" not in page


def test_trying_again_reaches_a_site_that_is_back(raw, phone):
    sloppy = raw("tls", named=True)
    secure = sloppy.context
    sloppy.context = HangsUp()
    assert phone.goto(sloppy.base).status == 502
    sloppy.context = secure
    phone.get_by_role("link", name="Try again").click()
    expect(phone.locator("p")).to_have_text("Hello there.")


class HangsUp:
    def wrap_socket(self, peer, _):
        peer.recv(9999)
        raise OSError


def test_a_chain_without_its_intermediate_is_left_to_the_browser(raw, phone, proxy, kept, authority):
    intermediate = authority.create_child_ca()
    sloppy = raw("tls", named=True)
    leaf = intermediate.issue_cert(sloppy.host)
    with leaf.cert_chain_pems[0].tempfile() as certificate, leaf.private_key_pem.tempfile() as key:
        sloppy.context.load_cert_chain(certificate, key)
    arrived = phone.goto(sloppy.base)
    assert (arrived.status, arrived.body()) == (200, PAGE)
    (tunnel,) = eventually(lambda: tunnels_to(kept, sloppy))
    assert (tunnel.reason, tunnel.device, tunnel.until - tunnel.time) == (Reason.SITE_TLS, "127.0.0.1", 3600)


def test_an_unverified_site_gets_no_request_from_the_proxy(raw, proxy, authority_file):
    forged = raw("tls", named=True, authority=trustme.CA())
    first = proxy.get(forged.base)
    assert (first.status_code, first.headers["refresh"]) == (502, "1")
    with proxy.client(trust=authority_file) as client, pytest.raises(httpx.ConnectError, match="VERIFY_FAILED"):
        client.get(forged.base)
    assert forged.seen == []


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
@pytest.mark.parametrize("need", [ssl.CERT_REQUIRED, ssl.CERT_OPTIONAL])
def test_a_site_that_wants_a_client_certificate_gets_the_devices(raw, proxy, kept, authority, version, need):
    guarded = raw("tls", named=True)
    guarded.context.verify_mode, guarded.context.maximum_version = need, version
    authority.configure_trust(guarded.context)
    context = ssl.create_default_context(cafile=proxy.home / "authority/mitmproxy-ca-cert.pem")
    authority.configure_trust(context)
    authority.issue_cert("robin.example").configure_cert(context)
    with httpx.Client(proxy=proxy.url, verify=context, trust_env=False, timeout=20, headers=PHONE) as client:
        assert "asks for a client certificate" in client.get(guarded.base).text
        assert guarded.seen == []
        assert client.get(guarded.base).content == PAGE
    assert [tunnel.reason for tunnel in eventually(lambda: tunnels_to(kept, guarded))] == [Reason.CLIENT_CERTIFICATE]


def test_a_site_may_ask_for_the_certificate_once_it_has_seen_the_path(proxy, kept, site, authority):
    context = SSL.Context(SSL.TLS_SERVER_METHOD)
    context.set_max_proto_version(SSL.TLS1_2_VERSION)
    context.set_session_id(b"site")
    # A resumed session would ask for nothing.
    context.set_options(SSL.OP_NO_TICKET)
    context.set_session_cache_mode(SSL.SESS_CACHE_OFF)
    authority.issue_cert(site.host).configure_cert(context)

    def ask_late():
        with suppress(SSL.Error), closing(SSL.Connection(context, listener.accept()[0])) as peer:
            peer.set_accept_state()
            peer.recv(9999)
            peer.set_verify(SSL.VERIFY_PEER | SSL.VERIFY_FAIL_IF_NO_PEER_CERT)
            peer.renegotiate()
            peer.do_handshake()
            peer.recv(1)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=ask_late, daemon=True).start()
        assert "goes straight to the site" in proxy.get(f"https://{site.host}:{listener.getsockname()[1]}").text
    assert [tunnel.reason for tunnel in eventually(lambda: tunnels_to(kept, site))] == [Reason.CLIENT_CERTIFICATE]


def test_an_http1_client_gets_all_of_a_sloppy_http2_answer(raw, proxy):
    """The proxy takes the first protocol that the client offers, and the site takes the second."""
    sloppy, names = raw("http2", named=True), ("longer than its length", "short of its length", "trailer")
    context = ssl.create_default_context(cafile=proxy.home / "authority/mitmproxy-ca-cert.pem")
    context.set_alpn_protocols(["http/1.1", "h2"])
    with closing(HTTPSConnection("127.0.0.1", proxy.port, timeout=20, context=context)) as client:
        client.set_tunnel(sloppy.host, sloppy.port)
        for name in names:
            client.request("GET", sloppy.serve(HTTP2[name]).removeprefix(sloppy.base))
            assert client.getresponse().read() == PAGE, name


def test_a_request_with_a_trailer_is_refused_and_does_not_hang(raw, proxy):
    waiting = raw("plain")
    url = waiting.serve(lambda peer: peer.makefile("rb").read())
    with socket.create_connection(("127.0.0.1", proxy.port), 20) as peer:
        peer.sendall(f"POST {url} HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nX-Sum: 1\r\n\r\n".encode())
        assert peer.makefile("rb").read().startswith(b"HTTP/1.1 400")


def connected(proxy, site):
    peer = socket.create_connection(("127.0.0.1", proxy.port), 20)
    peer.sendall(f"CONNECT {site.host}:{site.port} HTTP/1.1\r\n\r\n".encode())
    assert b" 200 " in peer.recv(999)
    return peer


def test_one_abandoned_handshake_counts_for_nothing_and_three_in_a_row_tunnel(proxy, kept, site):
    def abandon():
        context, hello = ssl.create_default_context(), ssl.MemoryBIO()
        context.set_ciphers("ECDHE+CHACHA20")
        with pytest.raises(ssl.SSLWantReadError):
            context.wrap_bio(ssl.MemoryBIO(), hello, server_hostname=site.host).do_handshake()
        with connected(proxy, site) as peer:
            peer.sendall(hello.read())
            peer.recv(1)
            peer.shutdown(socket.SHUT_WR)
            peer.makefile("rb").read()
        proxy.get(site.url())

    proxy.get(site.url())
    abandon()
    abandon()
    assert tunnels_to(kept, site) == []
    abandon()
    assert [tunnel.reason for tunnel in eventually(lambda: tunnels_to(kept, site))] == [Reason.HANDSHAKE]


@pytest.mark.parametrize("way", ["plain", "connect", "tls", "tunnel"])
def test_a_client_that_half_closes_gets_its_answer(raw, proxy, kept, authority, way):
    slow, has_closed = raw("tls" if way in ("tls", "tunnel") else "plain", named=True), threading.Event()
    url = slow.serve(lambda peer: has_closed.wait(20) and peer.sendall(answer(LENGTH)))
    context = ssl.create_default_context(cafile=proxy.home / "authority/mitmproxy-ca-cert.pem")
    if way == "tunnel":
        add_tunnel(kept, ME, slow.host)
        # A new password makes the proxy read the store at once.
        proxy.get("http://proteus.internal/check", auth=(slow.host, add_visitor(kept, slow.host)))
        authority.configure_trust(context := ssl.create_default_context())
    peer = socket.create_connection(("127.0.0.1", proxy.port), 20) if way == "plain" else connected(proxy, slow)
    with peer.dup() as wire, context.wrap_socket(peer, server_hostname=slow.host) if slow.context else peer as peer:
        target = url if way == "plain" else url.removeprefix(slow.base)
        peer.sendall(f"GET {target} HTTP/1.1\r\nHost: {slow.host}:{slow.port}\r\n\r\n".encode())
        wire.shutdown(socket.SHUT_WR)
        eventually(lambda: slow.seen)
        has_closed.set()
        # Not to the end of the connection, which OpenSSL would answer with an alert that can no longer be sent.
        (reply := HTTPResponse(peer)).begin()
        assert reply.read() == PAGE


def test_the_limit_of_open_files_takes_one_line(home, plain_site):
    require(hasattr(psutil.Process, "rlimit"), "a system that can limit another process")
    plain_site.pages["/"] = "Hello"
    with Proxy(home) as proxy:
        assert proxy.get(plain_site.url(), {}).text == "Hello"
        process = psutil.Process(proxy.process.pid)
        process.rlimit(psutil.RLIMIT_NOFILE, (process.num_fds() + 10,) * 2)
        with ExitStack() as stack:
            for _ in range(30):
                stack.enter_context(socket.create_connection(("127.0.0.1", proxy.port), 20))
            log = eventually(proxy.new_log)
        eventually(lambda: proxy.get(plain_site.url(), {}).text == "Hello")
        (line,) = (log + proxy.new_log()).splitlines()
        assert "limit of open files" in line
