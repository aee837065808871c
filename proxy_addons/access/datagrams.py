"""Answers to a WireGuard device's datagrams: its questions for names, and its offers of QUIC."""

import asyncio
import socket
from ipaddress import IPv4Address

import mitmproxy_rs
from mitmproxy import dns
from mitmproxy.net.dns import response_codes

from personalizer.access.wireguard_keys import OWN_HOST_ADDRESS
from proxy_addons import OWN_HOST

# A version that RFC 9000 reserves, so that no client can speak it.
_NO_VERSION = bytes.fromhex("0a0a0a0a")

_SMALLEST_OPENING = 1200


def quic_refusal(datagram: bytes) -> bytes:
    """Tells a client that we share no version of QUIC, so it turns to TCP without waiting. Empty if not QUIC."""
    if len(datagram) < _SMALLEST_OPENING or not datagram[0] & 0x80 or not any(datagram[1:5]):
        return b""
    # RFC 8999: flags, version, then two ids with a length before each. The answer swaps them.
    middle = 6 + datagram[5]
    destination, source = datagram[5:middle], datagram[middle : middle + 1 + datagram[middle]]
    return b"\xc0" + bytes(4) + source + destination + _NO_VERSION


async def answer_with_addresses(query: dns.DNSMessage, name: str) -> dns.DNSMessage:
    """Asks the system, so that the device sees the same names as the proxy does."""
    found = [OWN_HOST_ADDRESS]
    if name.lower() != OWN_HOST:
        try:
            resolved = await asyncio.get_running_loop().getaddrinfo(name, 0, family=socket.AF_INET)
        except (socket.gaierror, UnicodeError) as error:
            is_passing = getattr(error, "errno", None) == socket.EAI_AGAIN
            return query.fail(response_codes.SERVFAIL if is_passing else response_codes.NXDOMAIN)
        found = list(dict.fromkeys(str(result[4][0]) for result in resolved))
    return query.succeed([dns.ResourceRecord.A(name, IPv4Address(address)) for address in found])


def system_name_server() -> tuple[str, int] | None:
    try:
        return mitmproxy_rs.dns.get_system_dns_servers()[0], 53
    except RuntimeError, IndexError:
        return None
