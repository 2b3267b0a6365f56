"""A transformer encoder with one output a token. Importing this imports torch."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from logging import ERROR
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from transformers import AutoModelForTokenClassification, AutoTokenizer

from predictors.arrays import Flags, Floats
from predictors.lookup.interface import EncoderUnavailable
from predictors.lookup.windows import Window, batches, cut_windows
from predictors.text.document import Document

_BATCH = 16


@dataclass(frozen=True)
class Encoder:
    name: str
    tokenizer: Any
    network: Any

    @classmethod
    def load(cls, name: str) -> "Encoder":
        """From the Hugging Face hub or a folder, onto the GPU if there is one."""
        torch.manual_seed(0)  # for the new head's weights
        try:
            with _quietly():
                network = AutoModelForTokenClassification.from_pretrained(
                    name,
                    num_labels=1,
                    ignore_mismatched_sizes=True,
                    dtype=torch.float32,
                    use_safetensors=True,
                    trust_remote_code=False,
                )
                tokenizer = AutoTokenizer.from_pretrained(
                    name, trust_remote_code=False, split_special_tokens=True
                )
        # The hub, its HTTP client and the weight readers share no base class of error.
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise EncoderUnavailable(
                f"Cannot load the encoder {name} ({cause}). Check the name and the connection to "
                "huggingface.co, name a folder with safetensors weights, or use the words model."
            ) from error
        device = "cuda" if torch.cuda.is_available() else "cpu"
        return cls(name, tokenizer, network.to(device).eval())

    def logits(self, documents: Sequence[Document], wanted: Flags | None = None) -> Floats:
        """One a token, laid end to end. Windows without a `wanted` token are left at 0."""
        logits = np.zeros(sum(len(document.tokens) for document in documents))
        windows = cut_windows(self.tokenizer, documents)
        if wanted is not None:
            windows = [window for window in windows if wanted[window.tokens].any()]
        with torch.inference_mode():
            for batch in batches(windows, _BATCH):
                tokens = np.concatenate([window.tokens for window in batch])
                logits[tokens] = self.forward(batch).cpu().numpy()
        return logits

    def forward(self, batch: Sequence[Window]) -> torch.Tensor:
        """The logits of the windows' tokens, in order."""
        lengths = np.array([len(window.pieces) for window in batch])
        mask = np.arange(lengths.max()) < lengths[:, None]
        pieces = np.full(mask.shape, self.tokenizer.pad_token_id or 0)
        pieces[mask] = np.concatenate([window.pieces for window in batch])
        cells = [row * mask.shape[1] + window.positions for row, window in enumerate(batch)]
        output = self.network(
            input_ids=self.tensor(pieces), attention_mask=self.tensor(mask).long()
        )
        logits: torch.Tensor = output.logits.flatten()[self.tensor(np.concatenate(cells))]
        return logits

    def tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.as_tensor(array, device=self.network.device)

    def write(self, folder: Path) -> None:
        with _quietly():
            self.network.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)
        # safetensors writes files that only their owner can read, whatever the umask.
        for weights in folder.glob("*.safetensors"):
            shutil.copymode(folder / "config.json", weights)


@contextmanager
def _quietly() -> Iterator[None]:
    """Without transformers' progress bars and its warning that the new head is untrained."""
    logging: Any = transformers.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(ERROR)
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
