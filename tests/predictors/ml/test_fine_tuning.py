import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from predictors.errors import InputError
from predictors.ml import fine_tuning
from predictors.ml.encoder import Encoder
from predictors.ml.fine_tuning import Targets, fine_tune
from predictors.ml.settings import Tuning
from predictors.ml.training import counted, print_progress
from tests.predictors import tiny_backbones
from tests.predictors.simulated import document_of, vocabulary

pytestmark = pytest.mark.slow

DOCUMENTS = [document_of(vocabulary()[start : start + 3 + start % 7]) for start in range(12)]
TOKENS = np.arange(sum(len(document.tokens) for document in DOCUMENTS))
TARGETS = Targets(TOKENS, (TOKENS % 3 == 0).astype(int), np.zeros(len(TOKENS)))
SETTINGS = Tuning(epochs=3, batch=4, learning_rate=1e-3, loss="roc_star", sample_size=5)


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return tiny_backbones.bert(tmp_path_factory.mktemp("bert"))


def tuned(name, settings=SETTINGS, folder=None, progress=print, targets=TARGETS):
    encoder = Encoder.load(name)
    fine_tune(encoder, DOCUMENTS, targets, progress, settings, folder)
    return encoder.network.state_dict()


def test_it_learns_what_the_offsets_leave_unexplained(bert):
    """Half of all readers click "river" and half click "table", but "table" was highlighted."""
    documents = [document_of(["river", "table"][::step]) for step in (1, -1) * 40]
    is_table = np.array([token.text == "table" for each in documents for token in each.tokens])
    tokens, labels = np.tile(np.arange(len(is_table)), 2), np.repeat([0, 1], len(is_table))
    encoder, targets = Encoder.load(bert), Targets(tokens, labels, 2.0 * is_table[tokens])
    fine_tune(encoder, documents, targets, print, Tuning(epochs=4, learning_rate=3e-3))
    logits = encoder.logits(documents)
    assert logits[~is_table].mean() - logits[is_table].mean() == pytest.approx(2.0, abs=0.5)


@pytest.fixture
def interrupted(bert, tmp_path, monkeypatch):
    def interrupt(message):
        if "step 6 of 9" in message:
            raise KeyboardInterrupt

    monkeypatch.setattr(fine_tuning, "SECONDS_BETWEEN", 0)
    with pytest.raises(KeyboardInterrupt):
        tuned(bert, folder=tmp_path, progress=interrupt)
    return tmp_path


def test_a_resumed_run_ends_with_the_same_weights(bert, interrupted):
    assert [path.suffix for path in interrupted.iterdir()] == [".safetensors"]
    lines = []
    resumed = tuned(bert, folder=interrupted, progress=lines.append)
    assert lines[0].startswith("Resuming after step 5") and "step 6 of 9" in lines[1]
    torch.testing.assert_close(resumed, tuned(bert), atol=0, rtol=0)
    assert not list(interrupted.iterdir())


def test_other_data_settings_or_weights_never_resume(bert, interrupted):
    lines, other_start = [], Encoder.load(bert, seed=1)
    tuned(bert, replace(SETTINGS, gamma=0.2), interrupted, lines.append)
    tuned(bert, SETTINGS, interrupted, lines.append, TARGETS._replace(labels=1 - TARGETS.labels))
    fine_tune(other_start, DOCUMENTS, TARGETS, lines.append, SETTINGS, interrupted)
    assert sum("step 1 of 9" in line for line in lines) == 3


def test_a_corrupt_checkpoint_names_the_remedy(bert, interrupted):
    [path] = interrupted.iterdir()
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="Delete it to start again"):
        tuned(bert, folder=interrupted)


def test_running_out_of_memory_changes_no_weight(tmp_path, monkeypatch):
    monkeypatch.setattr(fine_tuning, "has_bf16", lambda device: False)
    llama, backward, passes = tiny_backbones.llama(tmp_path), torch.autograd.backward, []
    expected = tuned(llama)

    def short_of_memory(loss):
        passes.append(backward(loss))
        if len(passes) == 2:  # with the gradients already written
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")

    monkeypatch.setattr(torch.autograd, "backward", short_of_memory)
    torch.testing.assert_close(tuned(llama), expected, atol=1e-5, rtol=0)
    assert len(passes) > 9 + 5


def test_bf16_computes_in_bf16_and_keeps_float32_weights(bert, monkeypatch):
    monkeypatch.setattr(fine_tuning, "has_bf16", lambda device: True)
    encoder, types = Encoder.load(bert), set()
    encoder.network.classifier.register_forward_hook(lambda _, __, out: types.add(out.dtype))
    done = fine_tune(encoder, DOCUMENTS, TARGETS, print, Tuning(most_steps=2))
    assert (done["precision"], done["steps"], types) == ("bf16", 2, {torch.bfloat16})
    assert encoder.network.dtype == torch.float32


def test_frozen_layers_and_all_beneath_them_stay_as_they_were(bert):
    before = Encoder.load(bert).network.state_dict()
    after = tuned(bert, replace(SETTINGS, frozen_layers=1))
    changed = {name for name in before if not torch.equal(before[name], after[name])}
    assert changed and all(".layer.1." in name or "classifier" in name for name in changed)
    with pytest.raises(InputError, match="frozen_layers must be at most 2"):
        tuned(bert, replace(SETTINGS, frozen_layers=3))


def test_a_run_that_diverges_says_so(bert):
    with pytest.raises(InputError, match="Lower learning_rate"):
        tuned(bert, replace(SETTINGS, learning_rate=1e30))


@pytest.mark.parametrize("terminal", [True, False])
def test_only_the_command_line_on_a_terminal_gets_a_bar(bert, terminal, capsys, monkeypatch):
    Encoder.load(bert)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    lines = []
    for progress in (print_progress, lines.append):
        assert list(counted(range(2, 9), "Work", progress)) == list(range(2, 9))
    assert lines == ["Work: step 3 of 9", "Work: step 6 of 9"]
    shown = capsys.readouterr().err
    assert ("9/9" in shown, "step 6 of 9" in shown) == (terminal, not terminal)
