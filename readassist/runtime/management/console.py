"""What the runtime's commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from ipaddress import ip_address

from readassist.runtime import network


def add_listening(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        type=_host,
        default=network.DEFAULT_LISTEN_HOST,
        metavar="ADDRESS",
        help="the IP address to listen on; default: %(default)s",
    )
    parser.add_argument(
        "--port",
        type=_port,
        default=network.DEFAULT_LISTEN_PORT,
        metavar="N",
        help="default: %(default)s",
    )


def say(line: str) -> None:
    print(line, flush=True)


def _host(text: str) -> str:
    try:
        return str(ip_address(text))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not an IP address, such as 0.0.0.0") from None


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise ArgumentTypeError(f"{text!r} is not a number from 1 to 65535")
    return int(text)
