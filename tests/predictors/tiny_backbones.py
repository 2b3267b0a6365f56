"""Real architectures with tiny random weights, saved as their publishers save them."""

import torch
import transformers
from tokenizers import ByteLevelBPETokenizer, processors

from tests.predictors.simulated import vocabulary

SIZE = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2}
SIZE |= {"num_attention_heads": 2, "vocab_size": 500, "initializer_range": 0.2}


def _save_tokenizer(folder, template, **special):
    pieces = ByteLevelBPETokenizer()
    text = [" ".join(vocabulary()[::4])]
    pieces.train_from_iterator(text, 500, 1, False, ["<s>", "<pad>", "</s>"])
    ends = [("<s>", 0), ("</s>", 2)]
    pieces.post_processor = processors.TemplateProcessing(template, special_tokens=ends)
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=pieces._tokenizer, bos_token="<s>", eos_token="</s>", **special
    )
    tokenizer.save_pretrained(folder)


def llama(folder):
    """Causal, without dropout or a pad token, in bf16, and with a chat template."""
    torch.manual_seed(0)
    config = transformers.LlamaConfig(**SIZE, max_position_embeddings=96, classifier_dropout=0.0)
    transformers.LlamaForCausalLM(config).bfloat16().save_pretrained(folder)
    _save_tokenizer(folder, "<s> $A", chat_template="{{ messages }}")
    return str(folder)


def longformer(folder):
    """It sees four pieces to each side in a layer, and has only .bin weights."""
    torch.manual_seed(0)
    config = transformers.LongformerConfig(**SIZE, max_position_embeddings=98, attention_window=8)
    config.hidden_dropout_prob = config.attention_probs_dropout_prob = 0.0
    config.save_pretrained(folder)
    weights = transformers.LongformerForMaskedLM(config).state_dict()
    torch.save(weights, folder / "pytorch_model.bin")
    _save_tokenizer(folder, "<s> $A </s>", pad_token="<pad>")
    return str(folder)


def bert(folder, **special):
    torch.manual_seed(0)
    config = transformers.BertConfig(**SIZE, max_position_embeddings=96, pad_token_id=1)
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    _save_tokenizer(folder, "<s> $A </s>", pad_token="<pad>", **special)
    return str(folder)


def roberta(folder):
    torch.manual_seed(0)
    config = transformers.RobertaConfig(**SIZE, max_position_embeddings=98)
    transformers.RobertaForMaskedLM(config).save_pretrained(folder)
    _save_tokenizer(folder, "<s> $A </s>", pad_token="<pad>")
    return str(folder)
