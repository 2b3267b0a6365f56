"""Find a pretrained model's files: in a folder, in the cache, or last of all on the hub.

transformers asks the hub about a model even when it is cached, and waits for ever on one that
never answers. So it is only ever given a folder. Importing this does not import torch.
"""

import json
import multiprocessing
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path

from predictors.errors import EncoderUnavailable
from predictors.ml.settings import SMALL_ENCODER

# The shipped sense and context models, and the summaries' thresholds, were fitted on this one.
PINNED = {SMALL_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"}
ANSWER_SECONDS = 20
# A file may take a minute, and then as long as it would on a very slow line.
FILE_SECONDS, SLOWEST_BYTES_A_SECOND = 60, 100_000
_UNSTATED_WEIGHTS_BYTES = 360_000_000  # Some mirrors give no sizes. This allows an hour.

_CONFIG = "config.json"
_TOKENIZERS = ("tokenizer.json", "vocab.*", "*.model")
_SMALL_FILES = ("*.json", "*.txt", "*.model", "*.jinja")
_WEIGHTS = {"model.safetensors": "model*.safetensors", "pytorch_model.bin": "pytorch_model*.bin"}

# The names that were wanted within `cache_only` and not found, for something else to download.
missed: set[str] = set()
_may_download = True


@contextmanager
def cache_only() -> Iterator[None]:
    """Keep this process away from the hub, because somebody waits for its work."""
    global _may_download
    before, _may_download = _may_download, False
    try:
        yield
    finally:
        _may_download = before


@contextmanager
def explaining(failure: str, remedy: str = "or name a folder that holds it") -> Iterator[None]:
    """Turn any error in fetching or reading a model into one line with its cause and remedy."""
    try:
        yield
    # The hub, its HTTP client and the weight readers share no base class of error.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise EncoderUnavailable(
            f"{failure} ({cause}). Check the name, your access to it and the connection to "
            f"huggingface.co, {remedy}."
        ) from error


def locate(name: str) -> Path:
    """Return the folder of a model's files, downloading them only if they are not here."""
    if folder := on_this_machine(name):
        return folder
    if not _may_download:
        missed.add(name)
        raise EncoderUnavailable("it has not been downloaded yet")
    _download(name)
    if folder := on_this_machine(name):
        return folder
    raise EncoderUnavailable("it lacks a configuration, weights or a tokenizer")


def on_this_machine(name: str) -> Path | None:
    """Return the folder that `name` is, or its whole copy in the cache. No request is made."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, _CONFIG, revision=PINNED.get(name))
    if isinstance(config, str) and _is_whole(folder := Path(config).parent):
        return folder
    return None


def _is_whole(folder: Path) -> bool:
    """Another program's download may have stopped half way, or taken only what it needed."""

    def has_weights(name: str) -> bool:
        index = folder / f"{name}.index.json"
        parts = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else [name]
        return all((folder / part).exists() for part in parts)

    has_tokenizer = any(any(folder.glob(pattern)) for pattern in _TOKENIZERS)
    return has_tokenizer and any(map(has_weights, _WEIGHTS))


def _download(name: str) -> None:
    from huggingface_hub import hf_hub_download, model_info

    revision = PINNED.get(name)
    # The client has no limit for a whole request. A daemon thread can be left behind.
    with ThreadPool(1) as pool:
        try:
            ask = partial(model_info, name, revision=revision, files_metadata=True)
            listed = pool.apply_async(ask).get(ANSWER_SECONDS).siblings or []
            sizes = {each.rfilename: each.size for each in listed if "/" not in each.rfilename}
            for file in _needed(list(sizes)):
                size = sizes[file] or (0 if _is_small(file) else _UNSTATED_WEIGHTS_BYTES)
                fetch = partial(hf_hub_download, name, file, revision=revision)
                pool.apply_async(fetch).get(FILE_SECONDS + size / SLOWEST_BYTES_A_SECOND)
        except multiprocessing.TimeoutError:
            raise EncoderUnavailable("the hub did not answer in time") from None


def _needed(files: list[str]) -> list[str]:
    """One form of the weights, and the configuration last, so that it marks a whole download."""
    forms = ([each for each in files if fnmatch(each, pattern)] for pattern in _WEIGHTS.values())
    wanted = [*filter(_is_small, files), *next(filter(None, forms), [])]
    return sorted(wanted, key=lambda each: each == _CONFIG)


def _is_small(file: str) -> bool:
    return any(fnmatch(file, pattern) for pattern in _SMALL_FILES)


@contextmanager
def needing_torch(kind: str, instead: str = "words") -> Iterator[None]:
    """Put it around the import of a module that imports torch."""
    try:
        yield
    except ImportError as error:
        raise EncoderUnavailable(
            f"The {kind} model needs torch, transformers and accelerate ({error}). Install them "
            f'with `pip install ".[neural]"` in the checkout, or use the {instead} model.'
        ) from error
