"""Installing an application once, running it on loopback, and putting HTTPS in front of it."""

import asyncio
import fcntl
import shutil
import socket
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

import httpx
import trustme

_START_SECONDS = 180


class App:
    """A subclass gives `name`, `host`, `site_words`, and these:

    install(data)           fills `self.folder`, which later runs only read
    serving(scratch, port)  a context in which a fresh copy of the application answers on that port
    begin(day)              makes the day's changes to the content
    habits(day), one_offs() the visitor's goals

    For the further goals it may also give:

    extend()                adds the content that only they need
    publish(day)            adds the day's item to a public list, and returns the goal of opening it
    long_pages()            the links that lead to each of some long pages, whose text is in `paragraphs`
    thread, comment(text)   the links that lead to a thread, and a way to add to it, whose text is in `comments`
    """

    front_page = "/"
    # A selector for the last thing that a page draws. A script may pause for longer than a page takes to settle.
    drawn = "body"
    # Selectors for what no edit may reorder, push away or hide. They are the benchmark's, and unknown to Proteus.
    items = "li, tr"
    controls = "select, form button, [type=submit]"
    subject = "h1"
    thread = ()

    def __init__(self, cache):
        self.folder = cache / self.name
        self.origin = f"https://{self.host}"

    def install_once(self, data):
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with self.folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (self.folder / "installed").exists():
                print(f"Installing {self.name} in {self.folder}", flush=True)
                shutil.rmtree(self.folder, ignore_errors=True)
                self.folder.mkdir()
                self.install(data)
                (self.folder / "installed").touch()

    def cookies(self):
        """Those of a visitor who has signed in."""
        return {}

    def extend(self):
        pass

    def publish(self, day):
        return None

    def long_pages(self):
        return []


def run(*command, **options):
    if not shutil.which(command[0]):
        raise RuntimeError(f"This needs `{command[0]}` on the PATH.")
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    if done.returncode:
        raise RuntimeError(f"`{' '.join(map(str, command))}` failed:\n{done.stdout[-3000:]}")


@contextmanager
def running(command, log, **options):
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(20)
            process.kill()


def until(condition, process, log):
    """Waits for something that a process should bring about. A refused connection counts as not yet."""
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if result := condition():
                return result
        time.sleep(0.2)
    raise RuntimeError(f"{process.args[0]} stopped or hung:\n{log.read_text()[-3000:]}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def client_for(port, **options):
    return httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120, **options)


@contextmanager
def https_front(host, port):
    """Relays TLS connections to a plain port. Yields its own port, its authority's certificate and the host's."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    leaf = authority.issue_cert(host)
    leaf.configure_cert(context)

    async def copy(source, sink):
        with suppress(OSError):
            while data := await source.read(65536):
                sink.write(data)
                await sink.drain()
        sink.close()

    async def relay(from_client, to_client):
        with suppress(OSError, asyncio.CancelledError):
            from_app, to_app = await asyncio.open_connection("127.0.0.1", port)
            await asyncio.gather(copy(from_client, to_app), copy(from_app, to_client))

    with listening(relay, ssl=context) as front:
        yield front, authority.cert_pem.bytes(), leaf.cert_chain_pems[0].bytes()


@contextmanager
def listening(handler, **options):
    """Serves connections on loopback, in a thread of its own. Yields the port."""
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        server = runner.run(asyncio.start_server(handler, "127.0.0.1", 0, **options))
        loop = runner.get_loop()
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        try:
            yield server.sockets[0].getsockname()[1]
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            server.close()
