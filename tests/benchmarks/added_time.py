"""The time that the proxy adds to a page, against the time that trafilatura takes to extract it.

Each page is extracted, fetched directly, and fetched through `proteus serve` as a phone, in turn, over kept-alive
loopback connections. The difference includes all of mitmproxy's own work. The pages are on one site, whose history
grows, and then each on a site of its own. All is done again with a store of simulated visits, in which that one site
is the busiest.
"""

import gzip
import http.client
import time
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import trafilatura

from personalizer.history.store import Store
from tests.benchmarks.dashboard import simulate
from tests.benchmarks.data import arguments, described_pages
from tests.support.launchers import training_every
from tests.support.origin import Origin, Reply
from tests.support.pages import PROSE, document, menu, section
from tests.support.proxy import PHONE, Proxy


def milliseconds(function, *values):
    started = time.perf_counter()
    function(*values)
    return (time.perf_counter() - started) * 1000


def fetch(connection, url):
    connection.request("GET", url, headers={**PHONE, "accept-encoding": "gzip, deflate, br, zstd"})
    connection.getresponse().read()


def page_of(size):
    part = section("Travel") + f"<article><h2>Tides</h2>{f'<p>{PROSE * 3}</p>' * 4}</article>"
    return document(f"{menu()}<main><h1>A page</h1>{part * max(size // len(part), 1)}</main>").encode()


def simulated_home(folder, visits):
    (home := Path(folder, str(visits))).mkdir()
    with closing(Store(home)) as store:
        if visits:
            simulate(store, "me", visits)
    return home


def timings(proxy, origin, bodies, compress=False, own_sites=False):
    """The milliseconds of each extraction, and those that the proxy added to each page."""
    direct, proxied = (http.client.HTTPConnection("127.0.0.1", server.port) for server in (origin, proxy))
    extractions, added = [], []
    for number, body in enumerate(bodies):
        path, base = f"/page/{number}", f"http://own{number}.example:{origin.port}" if own_sites else origin.base
        origin.pages[path] = Reply(gzip.compress(body), {"Content-Encoding": "gzip"}) if compress else Reply(body)
        if own_sites:
            # The direct connection is open already, so the proxy's must be too.
            proxied.close()
            proxied.request("GET", f"{base}/favicon.ico")
            proxied.getresponse().read()
        extractions.append(milliseconds(trafilatura.extract, body))
        fetch(direct, path)
        added.append(-milliseconds(fetch, direct, path) + milliseconds(fetch, proxied, base + path))
    return extractions, added


def report(title, extractions, added):
    reference, worst = median(extractions), quantiles(added, n=100, method="inclusive")[98]
    print(
        f"  {title:<18} median {median(added):6.2f} ms = {median(added) / reference:.3f} of "
        f"trafilatura's {reference:.1f} ms, 99th percentile {worst:.1f} ms",
        flush=True,
    )


def main():
    options = arguments(__doc__, visits=500_000, every=1)
    bodies = [body for _, body, _ in described_pages(options.data, "labelled")][:: options.every]
    trafilatura.extract(bodies[0])
    with TemporaryDirectory() as folder, closing(Origin(host="www.site0.example")) as origin:
        for visits in dict.fromkeys((0, options.visits)):
            with Proxy(simulated_home(folder, visits), prefix=training_every(3600)) as proxy:
                print(f"With {visits:,} visits:", flush=True)
                report("Real pages", *timings(proxy, origin, bodies))
                report("Each its own site", *timings(proxy, origin, bodies, own_sites=True))
                report("Gzipped", *timings(proxy, origin, bodies[::3], compress=True))
                for size, count in ((5_000, 40), (500_000, 8), (5_000_000, 2)):
                    report(f"{size // 1000:,} KB", *timings(proxy, origin, [page_of(size)] * count))
                print(proxy.health(), proxy.new_log())


if __name__ == "__main__":
    main()
