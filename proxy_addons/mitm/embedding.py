"""mitmproxy inside our own process, with only those of its addons that a proxy cannot do without."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from mitmproxy import master, options
from mitmproxy.addons import core, disable_h2c, next_layer, proxyserver, tlsconfig

from proxy_addons.mitm.messages import quicken_messages


class ListenError(Exception):
    """Its cause is the system's error."""


@asynccontextmanager
async def embedded(addons: list[object], confdir: str, **settings: object) -> AsyncIterator[int]:
    """Yields the port. `settings` are mitmproxy's options."""
    quicken_messages()
    proxy, listeners = master.Master(options.Options(confdir=confdir)), proxyserver.Proxyserver()
    proxy.addons.add(core.Core(), disable_h2c.DisableH2C(), listeners, *addons)
    proxy.addons.add(next_layer.NextLayer(), tlsconfig.TlsConfig())
    proxy.options.update(confdir=confdir, **settings)
    if not await listeners.setup_servers():
        raise ListenError from next(iter(listeners.servers)).last_exception
    running = asyncio.create_task(proxy.run())
    try:
        yield listeners.listen_addrs()[0][1]
    finally:
        await listeners.servers.update([])
        proxy.shutdown()
        await running
