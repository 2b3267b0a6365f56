"""Progress on the command line: lines of text, and a bar for long work on a terminal."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator

Progress = Callable[[str], None]

_MOST_SILENT_SECONDS = 30


def is_main_process() -> bool:
    """`accelerate launch` runs a command once a device. Only one of them may print or save."""
    return "LOCAL_RANK" not in os.environ or os.environ.get("RANK", "0") == "0"


def print_progress(message: str) -> None:
    if is_main_process():
        print(message, file=sys.stderr, flush=True)


def counted(steps: range, label: str, progress: Progress) -> Iterable[int]:
    """Any other callback, such as the site's job log, gets its lines even on a terminal."""
    if not is_main_process():
        return steps
    if progress is print_progress and sys.stderr.isatty():
        from accelerate.utils import tqdm

        bar: Iterable[int] = tqdm(steps, desc=label, initial=steps.start, total=steps.stop)
        return bar
    return _in_lines(steps, label, progress)


def _in_lines(steps: range, label: str, progress: Progress) -> Iterator[int]:
    interval, due = max(steps.stop // 20, 5), 0.0
    for step in steps:
        if step % interval == 0 or time.monotonic() >= due:
            progress(f"{label}: step {step + 1} of {steps.stop}")
            due = time.monotonic() + _MOST_SILENT_SECONDS
        yield step
