"""Fuzz every parser for longer than the tests do. It exits with 1 if any fails."""

import argparse
import os
import sys
import time
import traceback

import django


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="default: every parser")
    parser.add_argument("--examples", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "readassist.settings")
    django.setup()
    from tests.support.fuzzing import PARSERS, fuzz

    failed = False
    for name in options.names or PARSERS:
        start, outcome = time.perf_counter(), "passed"
        try:
            fuzz(name, options.examples, options.seed)
        except Exception:
            traceback.print_exc(limit=-4)
            failed, outcome = True, "FAILED"
        print(f"{name}: {outcome} in {time.perf_counter() - start:.0f} s", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
