"""`proteus pair`, `proteus device` and `proteus tunnel`"""

import json
import time
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Annotated

import typer

from personalizer.core.errors import ProteusError
from proxy_addons.cli.common import open_home, printable, qr_code

app = typer.Typer()
device = typer.Typer(help="List, set up and revoke devices.", no_args_is_help=True)
tunnel = typer.Typer(help="Choose hosts that pass through unread.", no_args_is_help=True)
app.add_typer(device, name="device")
app.add_typer(tunnel, name="tunnel")

Owner = Annotated[str, typer.Option("--visitor", metavar="NAME", help="Whose it is.")]
Host = Annotated[str, typer.Option("--host", metavar="ADDRESS", help="Where the device finds this machine.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


class Screen(StrEnum):
    PHONE = "phone"
    DESKTOP = "desktop"
    AUTO = "auto"


_IS_PHONE = {Screen.PHONE: True, Screen.DESKTOP: False, Screen.AUTO: None}
_SCREENS = {phone: screen for screen, phone in _IS_PHONE.items()}


@app.command()
def pair(visitor: Owner = "me", host: Host = "", as_json: AsJson = False) -> None:
    """Print a code that pairs one device. A new visitor's name creates them."""
    from personalizer.access.pairing import new_code
    from proxy_addons.access.machine import home_address, is_loopback, setup_url
    from proxy_addons.access.whereabouts import Whereabouts

    settings, store = open_home()
    proxy, code = Whereabouts.load(settings.home), new_code(store, visitor)
    host = host or home_address(proxy.listen)
    url = setup_url(host, proxy.port, code)
    if as_json:
        typer.echo(json.dumps({"code": code, "url": url}))
        return
    typer.echo(f"{qr_code(url)}Scan this, or open {setup_url(host, proxy.port)} and type {code}.")
    typer.echo(printable(f"It pairs one device for {visitor}, within ten minutes."))
    if is_loopback(host):
        typer.echo("Only this machine can open that. For a phone, start `proteus serve` without --listen.", err=True)


@device.command()
def wireguard(
    name: str,
    visitor: Owner = "me",
    host: Host = "",
    as_text: Annotated[bool, typer.Option("--text", help="Print the configuration file, not a QR code.")] = False,
) -> None:
    """Add a device that comes in by WireGuard. Its configuration is shown only once."""
    from personalizer.access.host_lists import checked_host
    from personalizer.access.wireguard_keys import add_wireguard_device
    from proxy_addons import OWN_HOST
    from proxy_addons.access.machine import home_address
    from proxy_addons.access.whereabouts import Whereabouts

    settings, store = open_home()
    host = checked_host(host or settings.public_host or home_address(Whereabouts.load(settings.home).listen))
    added, configuration = add_wireguard_device(store, visitor, name, host)
    typer.echo(configuration if as_text else qr_code(configuration) or configuration, nl=False)
    typer.echo(
        f"Added {added.name}. Give this to its WireGuard app and to nobody else, then install the certificate "
        f"from http://{OWN_HOST}/ca.pem.\nIt connects to {host}, UDP port {added.port}.",
        err=True,
    )


@device.command("list")
def list_devices(
    visitor: Annotated[str | None, typer.Option(metavar="NAME", help="Default: everyone's.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the devices."""
    from personalizer.access import devices

    rows = [
        {
            "visitor": found.visitor,
            "name": found.name,
            "from": found.address or "WireGuard",
            "port": found.port,
            "screen": _SCREENS[found.phone],
            "added": _day(found.added),
        }
        for found in devices.list_devices(open_home()[1], visitor)
    ]
    _show(rows, as_json, "There are no devices. `proteus pair` adds one.")


@device.command()
def revoke(name: str, visitor: Owner = "me") -> None:
    """Shut a device out, at once. Its visitor's history stays."""
    from personalizer.access.devices import revoke_device

    revoke_device(open_home()[1], visitor, name)
    typer.echo(f"Revoked {name}.")


@device.command("set")
def set_screen(name: str, screen: Screen, visitor: Owner = "me") -> None:
    """Treat a device as a phone or a desktop, whatever its browser says."""
    from personalizer.access.devices import set_phone

    set_phone(open_home()[1], visitor, name, _IS_PHONE[screen])
    typer.echo(f"{name}: {'its browser decides' if screen is Screen.AUTO else f'treated as a {screen}'}.")


@tunnel.command()
def add(hosts: Annotated[list[str], typer.Argument(metavar="HOST...")], visitor: Owner = "me") -> None:
    """Leave hosts and their subdomains unread, on all of a visitor's devices."""
    from personalizer.access.tunnels import add_tunnel
    from personalizer.history.visitors import known_visitor

    store = open_home()[1]
    for host in hosts:
        typer.echo(f"{add_tunnel(store, known_visitor(store, visitor), host).host} is tunnelled.")


@tunnel.command()
def remove(host: str, visitor: Owner = "me") -> None:
    """Read a host again, whether it was chosen or learned."""
    from personalizer.access.host_lists import checked_host, covers, shared_hosts
    from personalizer.access.tunnels import remove_tunnel

    settings, store = open_home()
    if covers(shared_hosts(settings), checked_host(host)):
        raise ProteusError(f"{host} is tunnelled for everyone, by the built-in list or by the settings.")
    remove_tunnel(store, visitor, host)
    typer.echo(f"{host} is no longer tunnelled.")


@tunnel.command("list")
def list_tunnels(
    visitor: Owner = "me",
    shared: Annotated[bool, typer.Option("--shared", help="Show those that are tunnelled for everyone.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show a visitor's tunnelled hosts."""
    from personalizer.access import tunnels
    from personalizer.access.host_lists import shared_hosts
    from personalizer.history.visitors import known_visitor

    settings, store = open_home()
    if shared:
        hosts = sorted(shared_hosts(settings))
        typer.echo(json.dumps(hosts) if as_json else "\n".join(hosts))
        return
    rows = [
        {"host": t.host, "why": t.reason, "device": t.device or "all", "until": _day(t.until) if t.until else ""}
        for t in tunnels.list_tunnels(store, known_visitor(store, visitor))
    ]
    _show(rows, as_json, "None of their own. `--shared` shows those that are tunnelled for everyone.")


def _day(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(moment))


def _show(rows: Sequence[Mapping[str, object]], as_json: bool, if_empty: str) -> None:
    if as_json or not rows:
        typer.echo(json.dumps(rows) if as_json else if_empty)
        return
    lines = [[name.capitalize() for name in rows[0]], *([printable(str(v)) for v in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        typer.echo("  ".join(map(str.ljust, line, widths, strict=False)).rstrip())
