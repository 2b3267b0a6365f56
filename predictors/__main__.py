import argparse
import os
import sys
from collections.abc import Sequence

from predictors.commands import (
    analyse,
    compare,
    convert,
    cwi,
    evaluate,
    fit,
    grade,
    predict,
    replicate,
    search,
    senses,
    train,
)
from predictors.errors import InputError

COMMANDS = {
    "analyse": analyse,
    "train": train,
    "predict": predict,
    "evaluate": evaluate,
    "compare": compare,
    "search": search,
    "replicate": replicate,
    "convert": convert,
    "cwi": cwi,
    "fit": fit,
    "grade": grade,
    "senses": senses,
}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m predictors")
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        summary = command.__doc__
        command.add_arguments(subparsers.add_parser(name, help=summary, description=summary))
    arguments = parser.parse_args(argv)
    try:
        COMMANDS[arguments.command].run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has what it wanted; don't fail again in the exit flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. Fine-tuning, search and replicate resume if rerun.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
