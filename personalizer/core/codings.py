"""Content codings, for whole bodies and for streams, with a limit on what either may expand to at once."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from functools import partial

import brotli

from personalizer.core.errors import UneditableError

LARGEST_PAGE = 8 * 2**20
TOO_LARGE = f"it is larger than {LARGEST_PAGE >> 20} MiB"
PIECE_BYTES = 128 * 1024
# Middle levels. zstd packs a page as tightly as the others, in a quarter of the time.
_ZSTD_LEVEL, _BROTLI_LEVEL, _ZLIB_LEVEL = 3, 4, 5
_DAMAGE = (zlib.error, brotli.error, zstd.ZstdError)
_DAMAGED = "its compression is damaged"


def _gunzip(data: bytes, limit: int) -> tuple[bytes, bool]:
    decoder = zlib.decompressobj(zlib.MAX_WBITS | 32)
    return decoder.decompress(data, limit), decoder.eof and not decoder.unused_data


def _unbrotli(data: bytes, limit: int) -> tuple[bytes, bool]:
    decoder = brotli.Decompressor()
    return decoder.process(data, output_buffer_limit=limit), decoder.is_finished()


def _unzstd(data: bytes, limit: int) -> tuple[bytes, bool]:
    decoder, parts = zstd.ZstdDecompressor(), []
    # Servers that flush as they go write several frames.
    for _ in range(1000):
        parts.append(decoder.decompress(data, limit))
        limit -= len(parts[-1])
        if not (decoder.eof and decoder.unused_data and limit):
            break
        decoder, data = zstd.ZstdDecompressor(), decoder.unused_data
    return b"".join(parts), decoder.eof and not decoder.unused_data


_DECODERS = {"gzip": _gunzip, "deflate": _gunzip, "br": _unbrotli, "zstd": _unzstd}
_ENCODERS: dict[str, Callable[[bytes], bytes]] = {
    "zstd": lambda data: zstd.compress(data, _ZSTD_LEVEL),
    "br": lambda data: brotli.compress(data, quality=_BROTLI_LEVEL),
    "gzip": lambda data: gzip.compress(data, _ZLIB_LEVEL, mtime=0),
    "deflate": lambda data: zlib.compress(data, _ZLIB_LEVEL),
}
READABLE = {*_DECODERS, "identity"}


def decode(data: bytes, coding: str, limit: int) -> bytes:
    if coding == "identity":
        return data
    try:
        body, is_whole = _DECODERS[coding](data, limit + 1)
    except _DAMAGE as error:
        raise UneditableError(_DAMAGED) from error
    if len(body) > limit:
        raise UneditableError(f"it is larger than {limit >> 20} MiB")
    if not is_whole:
        raise UneditableError("it is cut short")
    return body


def encode(body: bytes, coding: str) -> bytes:
    return body if coding == "identity" else _ENCODERS[coding](body)


def offered(accept_encoding: str) -> list[str]:
    """The codings of an `Accept-Encoding` header that we can read."""
    entries = (entry.replace(" ", "").lower().partition(";q=") for entry in accept_encoding.split(","))
    return [name for name, _, quality in entries if name in READABLE and (not quality or quality.strip("0."))]


def reply_coding(received: str, accept_encoding: str) -> str:
    """The coding in which to send an edited body. What the site left uncompressed stays so."""
    return "zstd" if received != "identity" and "zstd" in offered(accept_encoding) else received


class Unpacker:
    """Unpacks a stream. What follows the end of its packed data is ignored, as in a browser."""

    def __init__(self, coding: str) -> None:
        self._coding = coding
        self._zlib = zlib.decompressobj(zlib.MAX_WBITS | 32)
        self._brotli = brotli.Decompressor()
        self._zstd = _zstd_frame()

    def pieces(self, data: bytes) -> Iterator[bytes]:
        """Each is of about `PIECE_BYTES` at most, and is unpacked only when it is asked for."""
        unpack = {"identity": sliced, "br": self._unbrotli, "zstd": self._unzstd}.get(self._coding, self._gunzip)
        try:
            yield from filter(None, unpack(data))
        except _DAMAGE as error:
            raise UneditableError(_DAMAGED) from error

    def _gunzip(self, data: bytes) -> Iterator[bytes]:
        while not self._zlib.eof and (piece := self._zlib.decompress(data, PIECE_BYTES)):
            yield piece
            data = self._zlib.unconsumed_tail

    def _unbrotli(self, data: bytes) -> Iterator[bytes]:
        while not self._brotli.is_finished() and (piece := self._brotli.process(data, output_buffer_limit=PIECE_BYTES)):
            yield piece
            data = b""

    def _unzstd(self, data: bytes) -> Iterator[bytes]:
        while data or not self._zstd.needs_input:
            yield self._zstd.decompress(data, PIECE_BYTES)
            data = b""
            if self._zstd.eof:
                data, self._zstd = self._zstd.unused_data, _zstd_frame()


def _zstd_frame() -> zstd.ZstdDecompressor:
    """Over HTTP, a frame may not ask for a window of more than 8 MiB (RFC 9659)."""
    return zstd.ZstdDecompressor(options={zstd.DecompressionParameter.window_log_max: 23})


def sliced(data: bytes) -> Iterator[bytes]:
    return (data[start : start + PIECE_BYTES] for start in range(0, len(data), PIECE_BYTES))


class Packer:
    """Packs a stream so that each piece can be unpacked as soon as it has arrived."""

    _add: Callable[[bytes], bytes]
    _flush: Callable[[], bytes]
    _finish: Callable[[], bytes]

    def __init__(self, coding: str) -> None:
        if coding == "identity":
            self._add = self._flush = self._finish = bytes
        elif coding == "br":
            packer = brotli.Compressor(quality=_BROTLI_LEVEL, lgwin=20)
            self._add, self._flush, self._finish = packer.process, packer.flush, packer.finish
        elif coding == "zstd":
            frame = zstd.ZstdCompressor(_ZSTD_LEVEL)
            self._add, self._flush, self._finish = frame.compress, partial(frame.flush, frame.FLUSH_BLOCK), frame.flush
        else:
            deflater = zlib.compressobj(_ZLIB_LEVEL, wbits=zlib.MAX_WBITS | (16 if coding == "gzip" else 0))
            self._add, self._finish = deflater.compress, deflater.flush
            self._flush = partial(deflater.flush, zlib.Z_SYNC_FLUSH)

    def pack(self, piece: bytes) -> bytes:
        return self._add(piece) + self._flush()

    def end(self, piece: bytes) -> bytes:
        return self._add(piece) + self._finish()
