"""Time the encoder beside transformers' pipeline: python -m benchmarks.encoder_speed DATA

The pipeline cuts off a long text, so it is handed the text of each of our windows, cut beforehand.
Our side starts from the whole article. The two take turns, so a busy machine slows both alike.
Each round's ratio is printed too: in the first, a GPU sets itself up for each shape of batch.
"""

import argparse
import copy
import os
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import psutil
import torch
import transformers

from benchmarks.wikinews import read_articles
from predictors.arrays import Floats
from predictors.lookup.kinds.transformer import DEFAULT_BACKBONE
from predictors.ml.encoder import Encoder
from predictors.ml.logistic import sigmoid
from predictors.ml.windows import Window
from predictors.text import Document, analyse

TOLERANCE = 1e-4  # in probability
Result = TypeVar("Result")


class Passage(NamedTuple):
    text: str
    window: Window


Article = tuple[Document, list[Passage]]


def passages(encoder: Encoder, document: Document) -> list[Passage]:
    whole = encoder.tokenizer(document.text, add_special_tokens=False, verbose=False)
    specials, found = encoder.tokenizer.num_special_tokens_to_add(), []
    for window in encoder.windows([document]):
        read = whole.char_to_token(document.tokens[window.tokens[0]].start)
        first = read - (window.positions[0] - window.lead)
        last = first + len(window.pieces) - specials - 1
        text = document.text[whole.token_to_chars(first).start : whole.token_to_chars(last).end]
        if encoder.tokenizer(text)["input_ids"] != window.pieces.tolist():
            return []  # out of its article it splits differently, so the contexts would differ
        found.append(Passage(text, window))
    return found


def same_weights_pipeline(encoder: Encoder) -> Any:
    """It takes a softmax, and one over (0, logit) is the sigmoid of the logit."""
    network = copy.deepcopy(encoder.network)
    head = network.classifier
    for name, weights in list(head.named_parameters()):
        setattr(head, name, torch.nn.Parameter(torch.cat([0 * weights, weights]).detach()))
    network.config.id2label = {0: "known", 1: "looked up"}
    build: Any = transformers.pipeline
    return build("token-classification", model=network, tokenizer=encoder.tokenizer)


def pipeline_scores(outputs: Sequence[Any], fed: Sequence[Passage]) -> Floats:
    scores = []
    for entities, passage in zip(outputs, fed, strict=True):
        at = {each["index"]: each for each in entities}
        for each in map(at.__getitem__, passage.window.positions):
            scores.append(each["score"] if each["entity"] == "looked up" else 1 - each["score"])
    return np.array(scores)


class Clock:
    def __init__(self) -> None:
        self.seconds: dict[str, Floats] = defaultdict(lambda: np.zeros(2))

    def run(self, side: str, work: Callable[[Any], Result], given: Any) -> Result:
        """Both sides bring their scores back from the device, so nothing is left running."""
        start = time.perf_counter(), time.process_time()
        result = work(given)
        self.seconds[side] += np.subtract((time.perf_counter(), time.process_time()), start)
        return result


def one_round(
    encoder: Encoder, pipeline: Any, articles: Sequence[Article], size: int
) -> tuple[Floats, float]:
    """Wall and CPU seconds of the pipeline and of ours, and the largest difference in a score."""
    clock, gap = Clock(), 0.0
    for start in range(0, len(articles), size):
        documents, cut = zip(*articles[start : start + size], strict=True)
        fed = [passage for each in cut for passage in each]
        outputs = clock.run("pipeline", pipeline, [passage.text for passage in fed])
        logits = clock.run("ours", encoder.logits, documents)
        scored = np.concatenate([window.tokens for window in encoder.windows(documents)])
        gap = max(gap, abs(sigmoid(logits[scored]) - pipeline_scores(outputs, fed)).max())
    return np.array([clock.seconds["pipeline"], clock.seconds["ours"]]), gap


def compare(encoder: Encoder, articles: Sequence[Article], size: int, rounds: int) -> float:
    """Give each side `size` articles a call. Returns the largest difference in a score."""
    pipeline = same_weights_pipeline(encoder)
    one_round(encoder, pipeline, articles[:1], size)
    results = [one_round(encoder, pipeline, articles, size) for _ in range(rounds)]
    seconds, gaps = zip(*results, strict=True)
    tokens = sum(len(document.tokens) for document, _ in articles)
    theirs, ours = np.median(seconds, axis=0)
    wall, cpu = theirs / ours
    gap: float = max(gaps)
    print(
        f"{size} a call: pipeline {tokens / theirs[0]:,.0f} tokens/s, ours {tokens / ours[0]:,.0f}"
        f", {wall:.2f} times as fast ({cpu:.2f} in CPU time); scores differ by at most {gap:.1e}"
    )
    print("  by round:", ", ".join(f"{each[0, 0] / each[1, 0]:.2f}" for each in seconds))
    return gap


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds wikinews/")
    parser.add_argument("--encoder", default=DEFAULT_BACKBONE, help="a name or a model's folder")
    parser.add_argument("--window", type=int, default=128, help="in word pieces")
    parser.add_argument("--articles", type=int, default=40, help="how many of the 171")
    parser.add_argument("--rounds", type=int, default=5, help="to take the median of")
    arguments = parser.parse_args()
    if min(arguments.articles, arguments.rounds) < 1:
        parser.error("--articles and --rounds must be at least 1")
    encoder = Encoder.load(arguments.encoder, arguments.window)
    if encoder.causal:
        parser.error("--encoder must not be a causal model")
    documents = [analyse(text) for text in read_articles(arguments.data)[: arguments.articles]]
    articles = [(each, cut) for each in documents if (cut := passages(encoder, each))]
    if not articles:
        parser.error("this tokenizer splits a window differently when it stands alone")

    device = encoder.network.device
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type
    tokens = sum(len(document.tokens) for document, _ in articles)
    print(f"{len(articles)} of {len(documents)} articles, {tokens:,} tokens, on {name}")
    gaps = [compare(encoder, articles, size, arguments.rounds) for size in (1, len(articles))]
    load = psutil.getloadavg()[0]
    print(f"{torch.get_num_threads()} threads; load {load:.1f} on {os.cpu_count()} cores")
    if max(gaps) > TOLERANCE:
        raise SystemExit(f"The scores differ by more than {TOLERANCE}.")


if __name__ == "__main__":
    main()
