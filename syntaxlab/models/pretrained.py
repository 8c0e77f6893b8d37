"""Word vectors from a Hugging Face encoder such as XLM-R."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from syntaxlab.errors import UserError
from syntaxlab.models.batches import in_batches
from syntaxlab.models.devices import mixed_precision
from syntaxlab.models.encoders import Words, padded
from syntaxlab.models.settings import Settings

_PIECES = 16  # of one word
_AVERAGED = 3  # layers of a frozen encoder


@contextmanager
def loading_encoder(name: str, revision: str | None = None) -> Iterator[None]:
    from huggingface_hub.utils import enable_progress_bars
    from transformers import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    enable_progress_bars()  # those of a download, which the line above also switches off
    try:
        yield
    except (OSError, ValueError) as error:
        problem = f'The encoder "{name}" could not be loaded ({str(error).splitlines()[0][:200]}).'
        if revision:
            raise UserError(
                f"{problem} It is fetched once from Hugging Face. With a network, try again, or run `hf download "
                f'{name} --revision {revision} --include "*.json" --include "*.txt" --include "*.safetensors"`. '
                "For a computer without one, copy the folder ~/.cache/huggingface there afterwards."
            ) from None
        raise UserError(
            f"{problem} Check its name, and get it once with a network (`hf download NAME`), or set `encoder` to a "
            "folder that holds it."
        ) from None


def encoder_config(name: str, revision: str | None = None) -> Any:
    from transformers import AutoConfig, PretrainedConfig

    with loading_encoder(name, revision):
        values = PretrainedConfig.get_config_dict(name, revision=revision)[0]
        if not values:
            raise ValueError("it has no config.json")
        return AutoConfig.for_model(**{"model_type": "bert"} | values)  # early BERT models do not name their type


class Reader(nn.Module):
    """An encoder that gives each word the mean of its pieces.

    A frozen encoder's weights are not saved. While `remember` is set, it reads each sentence only once.
    """

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        from transformers import AutoModel, AutoTokenizer

        name, revision = settings.encoder, settings.encoder_revision
        config = encoder_config(name, revision)
        config.num_hidden_layers = min(config.num_hidden_layers, settings.encoder_layers)
        with loading_encoder(name, revision):
            self._tokenizer = AutoTokenizer.from_pretrained(
                name, revision=revision, config=config, trust_remote_code=False
            )
            self.pretrained = AutoModel.from_pretrained(name, revision=revision, config=config, dtype=torch.float32)
        self.frozen, self.width = not settings.fine_tune, config.hidden_size
        self.remember = False
        self.remembered: dict[tuple[str, ...], Tensor] = {}
        self.pretrained.requires_grad_(settings.fine_tune)
        self._window = min(config.max_position_embeddings - 2, self._tokenizer.model_max_length) - 2

    def vectors(self, sentences: Words) -> list[Tensor]:
        if not (self.frozen and self.remember):
            return self._encode(sentences)
        if new := [key for key in dict.fromkeys(map(tuple, sentences)) if key not in self.remembered]:
            self.remembered.update(zip(new, (vectors.half().cpu() for vectors in self._encode(new)), strict=True))
        return [self.remembered[tuple(words)].to(self.pretrained.device).float() for words in sentences]

    def _printed(self, word: str) -> str:
        """The word as the encoder's tokenizer gets it."""
        return f" {word}"

    def _pooled(self, layers: Sequence[Tensor]) -> Tensor:
        return torch.stack(list(layers[-_AVERAGED:])).float().mean(0) if self.frozen else layers[-1].float()

    def _encode(self, sentences: Words) -> list[Tensor]:
        tokenizer, device = self._tokenizer, self.pretrained.device
        split = tokenizer([self._printed(word) for words in sentences for word in words], add_special_tokens=False)
        pieces = (ids[: min(_PIECES, self._window)] or [tokenizer.unk_token_id] for ids in split.input_ids)
        windows = [window for words in sentences for window in self._windows(list(islice(pieces, len(words))))]
        rows = [[tokenizer.cls_token_id, *(i for word in w for i in word), tokenizer.sep_token_id] for w in windows]
        self.pretrained.train(self.training and not self.frozen)
        # Sentences of equally many words differ in pieces, and on a CPU the padding is costly.
        budget = 400 if device.type == "cpu" else 50_000
        flat = torch.cat(in_batches(self._states, rows, list(map(len, rows)), words=budget))
        sizes = torch.tensor([len(word) for window in windows for word in window], device=device)
        means = torch.segment_reduce(flat, "mean", lengths=sizes)
        return list(means.split([len(words) for words in sentences]))

    def _states(self, rows: Sequence[list[int]]) -> list[Tensor]:
        """A vector for each piece between the first and the last."""
        device = self.pretrained.device
        with mixed_precision(device, transformer=True):
            if self.frozen and device.type == "cpu" and torch.is_autocast_enabled("cpu"):
                for layer in self.pretrained.modules():  # or each batch would round all the weights again
                    if isinstance(layer, nn.Linear):
                        layer.weight.data = layer.weight.data.bfloat16()
            layers = self.pretrained(
                input_ids=padded(rows, device, self._tokenizer.pad_token_id),
                attention_mask=padded([[1] * len(row) for row in rows], device),
                output_hidden_states=True,
            ).hidden_states
        return [found[1 : len(row) - 1] for found, row in zip(self._pooled(layers), rows, strict=True)]

    def _windows(self, words: Sequence[list[int]]) -> Iterator[Sequence[list[int]]]:
        """A sentence that is longer than the encoder's window is read in several."""
        start, size = 0, 0
        for end, word in enumerate(words):
            if size + len(word) > self._window:
                yield words[start:end]
                start, size = end, 0
            size += len(word)
        yield words[start:]


class PretrainedEmbedding(Reader):
    """A vector for the root, at position 0, and one for each word."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.root = nn.Parameter(torch.zeros(1, self.width))
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, sentences: Words) -> Tensor:
        vectors = [torch.cat([self.root, found]) for found in self.vectors(sentences)]
        return self.dropout(pad_sequence(vectors, batch_first=True))
