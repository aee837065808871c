"""A page between the site's headers and its last byte. The rules that this file keeps:

- It is held only for as long as nobody would notice. If it has ended by then, `rewriting` has it edited in its bytes.
- Otherwise it streams with the script in its head, or else as it came: the choice is made before any byte is sent.
- A page that streams is counted exactly once, and the worker hears of it before the browser hears of its end.
"""

import logging
import time
from collections.abc import Iterator
from functools import partial

from mitmproxy import http

from personalizer.core import codings
from personalizer.core.errors import SWITCHED_OFF, UneditableError
from personalizer.core.page_view import PageView
from personalizer.page import policy
from personalizer.page.head import HeadEditor
from personalizer.page.viewport import may_need_reflow
from proxy_addons.addons import page_headers
from proxy_addons.addons.notes import Preparing
from proxy_addons.web.services import Services
from proxy_addons.workers.health import Health
from proxy_addons.workers.jobs import Count, Declined, NotePassed, ReadStreamed
from proxy_addons.workers.pool import TOO_LATE, Worker

logger = logging.getLogger(__name__)

# As shares of `deadline_ms`: how long a page is held for its end, and how long for what its script needs.
_HOLD, LONGEST_HOLD = 1 / 50, 1 / 5
# The wait for a slow site hides a longer hold.
_SHARE_OF_THE_WAIT = 0.025
_LOOK_AGAIN_SECONDS = 0.002
_LARGEST_COPY = codings.LARGEST_PAGE // 2
A_BUG = Declined("a bug in Proteus", is_fault=True)


def note_passed(view: PageView, declined: Declined, worker: Worker, health: Health) -> None:
    """For a page whose visit the worker has been told of."""
    health.passed[declined.reason] += 1
    health.passed_by_fault += declined.is_fault
    worker.tell(NotePassed(view, declined.reason))


class HeldPage:
    """A `Relay`."""

    def __init__(
        self, flow: http.HTTPFlow, view: PageView, preparing: Preparing, worker: Worker, services: Services
    ) -> None:
        assert flow.response
        self.view, self._request, self._response = view, flow.request, flow.response
        self._preparing, self._worker, self._health = preparing, worker, services.health
        self._scripts, deadline = services.scripts, services.settings.deadline_ms / 1000
        self._longest_hold = deadline * LONGEST_HOLD
        self._hold = min(max(deadline * _HOLD, (time.time() - view.time) * _SHARE_OF_THE_WAIT), self._longest_hold)
        self._since: float | None = None
        # What has been held: its size as it came, the part that has not been unpacked, and the part that has.
        self._size, self._packed, self._start = 0, b"", b""
        self._unpacker = codings.Unpacker(page_headers.coding(flow.response))
        # Set while the page streams with the script.
        self._stream: _Stream | None = None
        self.ticket: str | None = None
        # Until the worker has been told of the page.
        self._copy: bytearray | None = None

    def hold(self, body: bytes, since: float) -> float:
        self._since, self._size, self._packed = since, self._size + len(body), self._packed + body
        held = time.monotonic() - since
        try:
            if self._size > codings.LARGEST_PAGE:
                raise UneditableError(codings.TOO_LARGE)
            if held < self._hold:
                return self._hold - held
            if not (declined := self._open()):
                return 0
            if declined is TOO_LATE and held < self._longest_hold:
                return _LOOK_AGAIN_SECONDS
        except UneditableError as error:
            declined = Declined(str(error))
        except Exception:
            logger.exception("A page was passed on unchanged because of a bug in Proteus.")
            declined = A_BUG
        self._start = self._packed = b""
        self._worker.tell(Count(self.view))
        note_passed(self.view, declined, self._worker, self._health)
        self.note_sent()
        return 0

    def _open(self) -> Declined | None:
        """Makes ready to stream with the script. It is `TOO_LATE` while the worker's answer or the head is awaited."""
        if not self._preparing.done():
            return TOO_LATE
        if isinstance(opening := self._preparing.result(), Declined):
            return opening
        response, (policies, trial_policies) = self._response, page_headers.policies(self._response)
        if opening.is_switched_off:
            return Declined(SWITCHED_OFF)
        if policy.forbids_scripts(policies) or self.view.original is not None:
            return Declined("it came slowly, and may run no script")
        self._unpack_start()
        script = self._scripts.for_page(self.view.client.phone, not opening.backs_off and may_need_reflow(self._start))
        allow = partial(policy.allow, script_hash=script.hash, origin=self._scripts.origin(self.view.url))
        editor = HeadEditor(script.element(opening.data), page_headers.media_type(response)[1], allow)
        if (start := editor.start(self._start)) is None:
            return TOO_LATE
        coding = page_headers.reply_coding(self._request, response)
        headers = page_headers.edited(response, [*map(allow, policies)], [*map(allow, trial_policies)], coding)
        can_chunk = self._request.http_version != "HTTP/1.0" and response.is_http11
        if headers.pop("content-length", None) and can_chunk:
            headers["transfer-encoding"] = "chunked"
        self._stream = _Stream(start, self._unpacker, editor, codings.Packer(coding))
        response.headers, self._copy, self._start = headers, bytearray(self._start[:_LARGEST_COPY]), b""
        self.ticket = str(opening.data["ticket"])
        self._health.streamed += 1
        return None

    def _unpack_start(self) -> None:
        pieces, self._packed = self._unpacker.pieces(self._packed), b""
        start = bytearray(self._start)
        for piece in pieces:
            start += piece
            if len(start) > codings.LARGEST_PAGE:
                raise UneditableError(codings.TOO_LARGE)
        self._start = bytes(start)

    def pieces(self, data: bytes) -> Iterator[bytes]:
        if self._stream is None:
            yield data
            return
        for unpacked, packed in self._stream.pieces(data):
            self.note_sent()
            if self._copy is not None:
                self._copy += unpacked
                if len(self._copy) >= _LARGEST_COPY:
                    self.hand_over()
            yield packed

    def end(self) -> bytes:
        self.hand_over()
        stream, self._stream = self._stream, None
        return stream.end() if stream else b""

    def hand_over(self) -> None:
        """Has the worker learn from as much of a streamed page as has come, unless it has been told already."""
        if self._copy is not None:
            charset = page_headers.media_type(self._response)[1]
            self._worker.tell(ReadStreamed(self.view, bytes(self._copy), charset))
            self._copy = None

    def has_frames(self) -> bool:
        return self._copy is not None and b"<iframe" in self._copy.lower()

    def note_sent(self) -> None:
        """The browser is about to get the first byte of the body."""
        if self._since is not None:
            self._health.added_seconds.append(time.monotonic() - self._since)
            self._since = None


class _Stream:
    def __init__(self, start: bytes, unpacker: codings.Unpacker, editor: HeadEditor, packer: codings.Packer) -> None:
        self._start, self._unpacker, self._editor, self._packer = start, unpacker, editor, packer
        self._is_damaged = False

    def pieces(self, data: bytes) -> Iterator[tuple[bytes, bytes]]:
        """Each piece as the site wrote it, and as it is sent. The first call's data is in the start already."""
        if start := self._start:
            self._start = b""
            yield from ((b"", self._packer.pack(piece)) for piece in codings.sliced(start))
        elif not self._is_damaged:
            try:
                for piece in self._unpacker.pieces(data):
                    yield piece, self._packer.pack(self._editor.feed(piece))
            except UneditableError:
                # A browser, too, shows a page up to where its compression is damaged.
                self._is_damaged = True

    def end(self) -> bytes:
        return self._packer.end(self._editor.end())
