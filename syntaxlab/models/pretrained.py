"""Word vectors from a Hugging Face encoder such as XLM-R."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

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
def loading_encoder(name: str) -> Iterator[None]:
    from transformers import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        raise UserError(
            f'The encoder "{name}" could not be loaded ({str(error).splitlines()[0][:200]}). Check its '
            "name, and get it once with a network (`hf download NAME`), or set `encoder` to a folder that holds it."
        ) from None


def check_encoder(name: str) -> None:
    from transformers import AutoConfig

    with loading_encoder(name):
        AutoConfig.from_pretrained(name, trust_remote_code=False)


class PretrainedEmbedding(nn.Module):
    """A vector for the root, at position 0, and for each word the mean of its pieces.

    A frozen encoder's vectors are computed once for each training sentence, and its weights are not saved.
    """

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        from transformers import AutoConfig, AutoModel, AutoTokenizer

        with loading_encoder(settings.encoder):
            config = AutoConfig.from_pretrained(settings.encoder, trust_remote_code=False)
            config.num_hidden_layers = min(config.num_hidden_layers, settings.encoder_layers)
            self._tokenizer = AutoTokenizer.from_pretrained(settings.encoder, trust_remote_code=False)
            self.pretrained = AutoModel.from_pretrained(settings.encoder, config=config, dtype=torch.float32)
        self.frozen, self.width = not settings.fine_tune, config.hidden_size
        self.remember = False
        self.pretrained.requires_grad_(settings.fine_tune)
        self.root = nn.Parameter(torch.zeros(1, self.width))
        self.dropout = nn.Dropout(settings.dropout)
        self._window = min(config.max_position_embeddings - 2, self._tokenizer.model_max_length) - 2
        self._remembered: dict[tuple[str, ...], Tensor] = {}

    def forward(self, sentences: Words) -> Tensor:
        if self.frozen and self.remember:
            if new := [key for key in dict.fromkeys(map(tuple, sentences)) if key not in self._remembered]:
                self._remembered.update(zip(new, (vectors.half().cpu() for vectors in self._encode(new)), strict=True))
            vectors = [self._remembered[tuple(words)].to(self.root) for words in sentences]
        else:
            vectors = self._encode(sentences)
        return self.dropout(pad_sequence([torch.cat([self.root, found]) for found in vectors], batch_first=True))

    def _encode(self, sentences: Words) -> list[Tensor]:
        tokenizer, device = self._tokenizer, self.root.device
        split = tokenizer([f" {word}" for words in sentences for word in words], add_special_tokens=False).input_ids
        pieces = (ids[: min(_PIECES, self._window)] or [tokenizer.unk_token_id] for ids in split)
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
        with mixed_precision(self.root.device):
            layers = self.pretrained(
                input_ids=padded(rows, self.root.device, self._tokenizer.pad_token_id),
                attention_mask=padded([[1] * len(row) for row in rows], self.root.device),
                output_hidden_states=True,
            ).hidden_states
        states = torch.stack(layers[-_AVERAGED:]).float().mean(0) if self.frozen else layers[-1].float()
        return [found[1 : len(row) - 1] for found, row in zip(states, rows, strict=True)]

    def _windows(self, words: Sequence[list[int]]) -> Iterator[Sequence[list[int]]]:
        """A sentence that is longer than the encoder's window is read in several."""
        start, size = 0, 0
        for end, word in enumerate(words):
            if size + len(word) > self._window:
                yield words[start:end]
                start, size = end, 0
            size += len(word)
        yield words[start:]
