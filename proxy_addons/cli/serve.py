"""`proteus serve`"""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from proxy_addons.cli.common import UpstreamCa, qr_code, stop_signal

if TYPE_CHECKING:
    from personalizer.history.store import Store
    from proxy_addons.access.whereabouts import Whereabouts


def serve(
    listen: Annotated[str, typer.Option(metavar="HOST", help="The address to listen on. Default: all.")] = "",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8080,
    upstream_ca: UpstreamCa = None,
    workers: Annotated[int, typer.Option(min=1, max=256, metavar="N", help="How many processes rewrite pages.")] = 1,
) -> None:
    """Run the proxy."""
    import asyncio
    import os
    from contextlib import nullcontext
    from importlib import import_module

    from personalizer.core.settings import data_folder
    from proxy_addons.access.whereabouts import Whereabouts
    from proxy_addons.web.services import Services
    from proxy_addons.workers.logs import set_up_logging
    from proxy_addons.workers.pool import ONE_THREAD

    async def run() -> None:
        stop, services = stop_signal(), Services.open(data_folder(), upstream_ca, workers)
        # The workers start while mitmproxy is being imported, which takes about as long.
        services.pool.start()
        await asyncio.to_thread(import_module, "proxy_addons.server")
        from proxy_addons.access.machine import loopback_address
        from proxy_addons.server import password_port, running_proxy

        inward = loopback_address(listen)
        async with (
            running_proxy(services, listen, port) as bound,
            # Otherwise the main port asks everyone.
            password_port(services.gate, inward, bound)
            if inward and not services.store.shared
            else nullcontext() as asking,
        ):
            found = Whereabouts(listen, bound, asking)
            found.save(services.settings.home)
            invitation = await asyncio.to_thread(_invitation, services.store, found, inward)
            print(f"Proteus is listening on port {bound}.\n{invitation}", flush=True)
            await stop.wait()

    set_up_logging()
    os.environ.update(ONE_THREAD)
    asyncio.run(run())


def _invitation(store: Store, found: Whereabouts, inward: str | None) -> str:
    """`inward` is the loopback address that the proxy listens on, if any."""
    import contextlib
    import time

    from personalizer.access.pairing import new_code
    from personalizer.access.sign_ins import SETUP_LINK_SECONDS, new_link_code
    from personalizer.core.errors import StoreError
    from personalizer.history.visitors import ME
    from proxy_addons.access.machine import home_address, is_loopback, setup_url

    host, code, key = home_address(found.listen), "", ""
    # Output that is not a terminal ends up in a log, where no secret belongs.
    if sys.stdout.isatty() and not store.shared:
        with contextlib.suppress(StoreError):
            code = "" if is_loopback(host) else new_code(store, ME)
            key = new_link_code(store, ME, time.time(), SETUP_LINK_SECONDS) if inward else ""
    if is_loopback(host):
        lines = ["Only this machine can reach it."]
    else:
        url = setup_url(host, found.port, code)
        lines = [f"{qr_code(url)}To set up a phone, scan this or open {url}"]
        if store.shared:
            lines.append("It will need a password, which `proteus visitor add NAME` gives.")
        elif code:
            lines.append(f"That pairs one device for {ME}, within ten minutes. `proteus pair` gives another code.")
        else:
            lines.append("That page asks for a pairing code, which `proteus pair` gives.")
    if inward:
        url = setup_url(inward, found.port) + (key and f"?key={key}")
        lines.append(f"To set up this machine's own browser, open {url}")
    if key:
        lines.append("That also signs one browser in to your dashboard, within a day.")
    if found.password_port:
        lines.append(f"Anyone else on this machine uses port {found.password_port}, which asks for a password.")
    return "\n".join(lines)
