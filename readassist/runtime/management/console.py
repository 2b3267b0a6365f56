"""What the runtime's commands share."""

from argparse import ArgumentParser, ArgumentTypeError


def add_port(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, default=8000, metavar="N", help="default: 8000")


def say(line: str) -> None:
    print(line, flush=True)


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise ArgumentTypeError(f"{text!r} is not a number from 1 to 65535")
    return int(text)
