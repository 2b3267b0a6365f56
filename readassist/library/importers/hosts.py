"""Which machines the site may connect to when somebody gives it an address."""

import socket
import threading
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from queue import Empty, SimpleQueue

from django.conf import settings

from predictors.errors import InputError

_NAT64, _GLOBAL_UNICAST = ip_network("64:ff9b::/96"), ip_network("2000::/3")
# Python counts some of these as global. The last is Azure's service for its own machines.
_NOT_PUBLIC = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20", "168.63.129.16/32"))
)


def permitted_addresses(host: str, port: int, seconds: float) -> list[str]:
    """Connect to these and never to the name, which could resolve otherwise a second time."""
    addresses = _resolve_within(host, seconds)
    is_named = not {host, f"{host}:{port}"}.isdisjoint(settings.PRIVATE_HOSTS)
    if not is_named and not all(is_public(ip_address(address)) for address in addresses):
        raise InputError(
            f"{host} is a private or local address, which is not fetched unless the site's "
            "operator lists it in READASSIST_PRIVATE_HOSTS"
        )
    return addresses


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(inner)
        if address not in _GLOBAL_UNICAST:
            return False
    is_listed = any(address in network for network in _NOT_PUBLIC)
    return address.is_global and not address.is_multicast and not is_listed


def resolve(host: str) -> list[str]:
    found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def _resolve_within(host: str, seconds: float) -> list[str]:
    """The system's resolver takes no time limit, so it runs in a thread that can be left behind."""
    answers: SimpleQueue[list[str]] = SimpleQueue()

    def ask() -> None:
        try:
            answers.put(resolve(host))
        except (OSError, UnicodeError):
            answers.put([])

    threading.Thread(target=ask, name="resolver", daemon=True).start()
    try:
        addresses = answers.get(timeout=seconds)
    except Empty:
        raise TimeoutError from None
    if not addresses:
        raise socket.gaierror(socket.EAI_NONAME, f"the name {host} cannot be found")
    return addresses
