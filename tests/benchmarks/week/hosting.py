"""Installing an application once, running it on loopback, and putting HTTPS in front of it."""

import asyncio
import fcntl
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

import httpx
import trustme

_START_SECONDS = 180
_CADDYFILE = """{{
    admin off
    auto_https off
    servers {{
        protocols h1 h2
    }}
}}
https://:{port} {{
    bind 127.0.0.1
    tls {pem} {pem}
    encode gzip
    reverse_proxy 127.0.0.1:{app_port}
}}
"""


class Installed:
    """A subclass gives `name`, and `install(data)`, which fills `self.folder`. Later runs only read that."""

    def __init__(self, cache):
        self.folder = cache / self.name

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


class App(Installed):
    """A subclass also gives `host`, `site_words`, and these:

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
        super().__init__(cache)
        self.origin = f"https://{self.host}"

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


class Front(Installed):
    """Caddy serves each application as a public site would be: over HTTP/2, compressed, on lasting connections."""

    name = "caddy"

    def install(self, data):
        run("micromamba", "create", "-y", "-p", self.folder / "env", "-c", "conda-forge", "caddy=2")

    @contextmanager
    def serving(self, scratch, host, app_port):
        """Yields its own port, its authority's certificate and the host's."""
        authority, port, log = trustme.CA(), free_port(), scratch / "caddy.log"
        leaf = authority.issue_cert(host)
        leaf.private_key_and_cert_chain_pem.write_to_path(pem := scratch / "site.pem")
        (scratch / "Caddyfile").write_text(_CADDYFILE.format(port=port, pem=pem, app_port=app_port))
        with running([self.folder / "env/bin/caddy", "run"], log, cwd=scratch, env={"HOME": str(scratch)}) as process:
            until(lambda: "serving initial configuration" in log.read_text(), process, log)
            yield port, authority.cert_pem.bytes(), leaf.cert_chain_pems[0].bytes()


@contextmanager
def listening(handler):
    """Serves connections on loopback, in a thread of its own. Yields the port."""
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        server = runner.run(asyncio.start_server(handler, "127.0.0.1", 0))
        loop = runner.get_loop()
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        try:
            yield server.sockets[0].getsockname()[1]
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            server.close()
