"""The internals that this package relies on. A patch of a name that has gone would otherwise do nothing, silently."""

from collections.abc import Mapping
from importlib.metadata import version
from pkgutil import resolve_name
from types import FunctionType

from personalizer.core.errors import ProteusError

_HTTP = "mitmproxy.proxy.layers.http"
# By module or class: what is imported, overridden, replaced or read.
RELIED_ON = {
    "OpenSSL.SSL:Connection": "get_state_string set_info_callback",
    "h2.connection:H2Connection": (
        "_begin_new_stream _receive_goaway_frame acknowledge_received_data decoder local_settings state_machine streams"
    ),
    "h2.stream:H2Stream": "_inbound_window_manager _initialize_content_length open request_method",
    "h2.windows:WindowManager": "current_window_size max_window_size",
    "mitmproxy.addons.next_layer:NextLayer": "next_layer",
    "mitmproxy.addons.proxyserver:Proxyserver": "connections listen_addrs servers setup_servers",
    "mitmproxy.addons.proxyserver:Servers": "update",
    "mitmproxy.http": "MessageData",
    "mitmproxy.http:Headers": "__contains__ fields get get_all",
    "mitmproxy.proxy.commands:RequestWakeup": "blocking",
    "mitmproxy.proxy.layer:Layer": "_handle_event _paused_event_queue handle_event",
    "mitmproxy.proxy.layers.modes": "HttpProxy",
    "mitmproxy.proxy.layers.tcp:TCPLayer": "flow",
    "mitmproxy.proxy.layers.tls:TLSLayer": (
        "_handshake_finished event_to_child on_handshake_error receive_data receive_handshake_data send_data "
        "start_tls tls tunnel_state"
    ),
    "mitmproxy.proxy.layers.udp:UDPLayer": "flow",
    "mitmproxy.proxy.mode_servers:WireGuardServerInstance": "last_exception listen make server_key pubkey",
    "mitmproxy.proxy.server:ConnectionHandler": "layer max_conns transports",
    "mitmproxy.proxy.server:ConnectionIO": "handler reader writer",
    "mitmproxy.proxy.tunnel:TunnelState": "ESTABLISHING",
    _HTTP: (
        "GetHttpConnection GetHttpConnectionCompleted HTTPMode Http1Client Http1Server Http2Client Http2Server "
        "RegisterHttpConnection SendHttp tls"
    ),
    f"{_HTTP}:HttpLayer": (
        "command_sources connections event_to_child get_connection make_stream mode register_connection streams "
        "waiting_for_establishment"
    ),
    f"{_HTTP}:HttpStream": (
        "child_layer flow_done handle_protocol_error make_server_connection passthrough request_body_buf "
        "response_body_buf server_state start_response_stream state_consume_response_body state_done "
        "state_stream_response_body"
    ),
    f"{_HTTP}._base": "HttpEvent ReceiveHttp",
    f"{_HTTP}._events": (
        "RequestData RequestHeaders RequestProtocolError ResponseData ResponseEndOfMessage ResponseHeaders "
        "ResponseProtocolError ResponseTrailers"
    ),
    f"{_HTTP}._events:ErrorCode": "CANCEL CONNECT_FAILED GENERIC_CLIENT_ERROR GENERIC_SERVER_ERROR http_status_code",
    f"{_HTTP}._http1": "make_error_response",
    f"{_HTTP}._http1:Http1Connection": (
        "buf done mark_done read_body read_headers request response send state stream_id wait"
    ),
    f"{_HTTP}._http2": "BufferedH2Connection StreamState",
    f"{_HTTP}._http2:Http2Client": (
        "close_connection h2_conf_defaults h2_conn handle_h2_event is_closed our_stream_id stream_queue streams "
        "their_stream_id"
    ),
    f"{_HTTP}._http_h2:BufferedH2Connection": "send_data stream_buffers",
}


def check_names(relied_on: Mapping[str, str] = RELIED_ON) -> None:
    missing = [f"{owner}.{name}" for owner, names in relied_on.items() for name in _missing(owner, names.split())]
    if missing:
        raise ProteusError(
            f"Proteus cannot run on mitmproxy {version('mitmproxy')} with h2 {version('h2')}, where it does not find "
            f"{', '.join(missing[:3])}. Install Proteus again, which brings the versions that it was tested with."
        )


def _missing(owner: str, names: list[str]) -> list[str]:
    try:
        found = resolve_name(owner)
    except ImportError, AttributeError:
        return names
    # An instance's attributes are not on its class, but the constructor's code names them.
    members = [vars(base).get("__init__") for base in getattr(found, "__mro__", ())]
    assigned = {name for member in members if isinstance(member, FunctionType) for name in member.__code__.co_names}
    declared = {name for base in getattr(found, "__mro__", ()) for name in getattr(base, "__annotations__", ())}
    return [name for name in names if not hasattr(found, name) and name not in assigned | declared]
