"""Time to a goal: a simulated mobile link, and a stopwatch that reads the page's own clock.

The link lies between the phone's browser and whatever it talks to: the site, or Proteus. Proteus stands beside the
site, with no delay between them. The link has no loss, no slow start and no name lookups.
A trip starts with a warm cache and no open connection. Through Proteus each costs a round trip more, for CONNECT.
"""

import asyncio
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Error

from tests.benchmarks.week.hosting import listening

ROUND_TRIP_SECONDS, BITS_A_SECOND = 0.1, 5e6
_PACKET_BYTES = 8192
_DRAWN = Path(__file__).with_name("drawn.js").read_text()


class MobileLink:
    """Relays at full speed until it is slowed. All its connections share each direction's rate."""

    def __init__(self):
        self._is_slow, self._ends = False, {}
        self._free_at = {"up": 0.0, "down": 0.0}

    @contextmanager
    def slowed(self):
        """Connections are cut first, since none would have stayed open between two trips."""
        for end, loop in list(self._ends.items()):
            loop.call_soon_threadsafe(end.close)
        time.sleep(ROUND_TRIP_SECONDS)
        self._is_slow = True
        try:
            yield
        finally:
            self._is_slow = False

    def to(self, port):
        """A context that yields the port of the link's near end."""

        async def relay(from_near, to_near):
            self._ends[to_near] = asyncio.get_running_loop()
            with suppress(OSError, asyncio.CancelledError):
                # TCP's handshake
                await asyncio.sleep(ROUND_TRIP_SECONDS * self._is_slow)
                from_far, to_far = await asyncio.open_connection("127.0.0.1", port)
                await asyncio.gather(self._carry(from_near, to_far, "up"), self._carry(from_far, to_near, "down"))
            del self._ends[to_near]

        return listening(relay)

    async def _carry(self, source, sink, way):
        under_way = asyncio.Queue()

        async def deliver():
            while packet := await under_way.get():
                await asyncio.sleep(packet[0] - time.monotonic())
                if not sink.is_closing():
                    sink.write(packet[1])
            sink.close()

        delivering = asyncio.create_task(deliver())
        with suppress(OSError):
            while data := await source.read(_PACKET_BYTES):
                sent = max(self._free_at[way], time.monotonic()) + self._is_slow * 8 * len(data) / BITS_A_SECOND
                self._free_at[way] = sent
                under_way.put_nowait((sent + self._is_slow * ROUND_TRIP_SECONDS / 2, data))
                # Other connections take their turns meanwhile.
                await asyncio.sleep(sent - time.monotonic() - _PACKET_BYTES * 8 / BITS_A_SECOND)
        under_way.put_nowait(None)
        await delivering


class Stopwatch:
    """Runs from a tap until what it brought was drawn, however long after that the benchmark comes to ask."""

    def __init__(self, page):
        self._page, self._is_on, self._started = page, False, None

    def switch_on(self):
        self._page.add_init_script(_DRAWN)
        self._is_on = True

    def start(self):
        self._started = time.time() if self._is_on else None

    def stop(self, is_dock=False):
        """The seconds since the start. Only a visitor who goes on to use the dock has had to wait for it."""
        started, self._started = self._started, None
        if started is None:
            return 0.0
        moments = [self._page.evaluate("weekDrawn().page")]
        for frame in self._page.frames if is_dock else ():
            with suppress(Error):
                moments.append(frame.evaluate("weekDrawn().dock"))
        return max(max(moments) / 1000 - started, 0.0)
