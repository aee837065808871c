"""Who is on a connection, how they got in, and whether a request was passed on for someone else."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from personalizer.access.devices import Device
from personalizer.access.roster import Roster


class Way(StrEnum):
    LOOPBACK = "loopback"
    PASSWORD = "password"
    PAIRED = "paired"
    WIREGUARD = "wireguard"


class Symptom(StrEnum):
    MOVED = "moved"
    DISTRUSTS = "distrusts"


@dataclass(frozen=True, slots=True)
class Entry:
    visitor: str
    way: Way
    # What showed who it is. The entry lasts as long as the roster holds that.
    device: Device | None = None
    password_hash: str = ""

    def renewed(self, roster: Roster) -> Entry | None:
        """With the device's present settings. None if the password or the device no longer lets it in."""
        if self.device is None:
            return self if self.way is Way.LOOPBACK or roster.has_password(self.visitor, self.password_hash) else None
        now = roster.devices.get(self.device.port)
        is_same = now is not None and (now.id, now.address) == (self.device.id, self.device.address)
        return replace(self, device=now) if is_same else None


@dataclass(slots=True)
class Caller:
    """One open connection."""

    address: str
    # The address and the port of ours that it came in by.
    own_address: str
    port: int
    # Whether it is, or might be, from another machine.
    remote: bool
    # Closes the connection.
    end: Callable[[], None]
    # Whether its latest request, or the CONNECT of its tunnel, says that it was passed on for someone else.
    forwarded: bool = False
    # Whether it speaks to our port as to a web server, as any page can make a browser do.
    direct: bool = False
    # Who was last let in. Without an entry, nothing is connected to.
    entry: Entry | None = None
    # Requests inside a tunnel carry no credentials: the CONNECT did.
    in_tunnel: bool = False
    # Set while we are the other end of its TLS: the host, and the program that opened the handshake.
    intercepted: tuple[str, str] | None = None
    # The name server that we pass its questions to. That one may be on loopback.
    name_server: tuple[str, int] | None = None

    @property
    def device_name(self) -> str:
        return self.entry.device.name if self.entry and self.entry.device else self.address


# `Forwarded` (RFC 7239), `Via` (RFC 9110, 7.6.3), the `X-Forwarded-` family, and each maker's own name for the
# client's address: `X-Real-IP`, `True-Client-IP`, `CF-Connecting-IP`, `X-Remote-Addr`, `X-Envoy-External-Address`.
_SIGNS = re.compile(r"^via$|forwarded|(?:real|client|connecting|originating|remote|external)[-_]?(?:ip|addr)", re.I)


def is_forwarded(header_names: Iterable[str]) -> bool:
    """The headers' values are never read. Anyone can write one, so a header can only take trust away."""
    return any(map(_SIGNS.search, header_names))
