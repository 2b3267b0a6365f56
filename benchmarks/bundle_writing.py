"""Time `write_bundle` on made-up readings of 500 tokens, and report its peak memory."""

import argparse
import random
import resource
import time
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from predictors.corpora.bundle import About, write_bundle
from predictors.corpora.dlu import IGNORED, Record

LENGTH = 500
READERS_OF_A_TEXT = 20


def readings(count: int) -> Iterator[Record]:
    draw = random.Random(0)
    words = ["".join(draw.choices(ascii_lowercase, k=draw.randint(2, 8))) for _ in range(20_000)]
    for number in range(count):
        text, place = divmod(number, READERS_OF_A_TEXT)
        if not place:
            tokens = tuple(draw.choices(words, k=LENGTH))
            unclicked = draw.choices((0, IGNORED), k=LENGTH)
        clicked, labels = sorted(draw.sample(range(LENGTH), 8)), unclicked.copy()
        for at in clicked:
            labels[at] = 1
        extra = {
            "lemmas": tokens,
            "pos": ["NOUN"] * LENGTH,
            "highlighted": sorted(draw.sample(range(LENGTH), 20)),
            **{name: [] for name in ("withheld", "known", "other_clicks", "spans")},
            "withholding_rate": 0.1,
            "highlight_probability": 0.9,
            "clicks": [{"start": at, "end": at + 1, "seconds": at / 4} for at in clicked],
            **dict.fromkeys(("highlights", "finished", "too_fast"), True),
            **dict.fromkeys(("model", "analyser", "kind", "study", "arm"), "made-up"),
        }
        who = (f"learner-{draw.randrange(5000)}", f"article-{text}", number, "es", "B1", None)
        yield Record(*who, tokens, tuple(labels), extra)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readings", type=int, default=20_000)
    count = parser.parse_args().readings
    with TemporaryDirectory() as folder:
        began, processor = time.perf_counter(), time.process_time()
        write_bundle(readings(count), Path(folder), About([], {}))
        seconds, processor = time.perf_counter() - began, time.process_time() - processor
        size = sum(path.stat().st_size for path in Path(folder).iterdir())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{count * LENGTH:,} tokens: {seconds:.1f} s ({processor:.1f} s of processor time), "
        f"{peak:.0f} MB at peak, {size / 2**20:.0f} MB written"
    )


if __name__ == "__main__":
    main()
