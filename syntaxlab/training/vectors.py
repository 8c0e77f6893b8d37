"""A frozen encoder's vectors for the training sentences, computed once and kept on disk."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch

from syntaxlab.files import atomic
from syntaxlab.hashing import digest_value
from syntaxlab.logs import progress_bar
from syntaxlab.models.batches import by_length, in_batches
from syntaxlab.models.pretrained import Reader

_FILE_WORDS = 50_000


def keep_vectors(reader: Reader, sentences: Iterable[Sequence[str]], folder: Path, recipe: object) -> None:
    """Let the reader remember these sentences from files in the folder, and first write those that are missing.

    The files are mapped, so they need not fit into memory. `recipe` is whatever else the vectors depend on.
    """
    keys = sorted(set(map(tuple, sentences)))
    with progress_bar("Reading the training part with the encoder", sum(map(len, keys))) as progress:
        for part in by_length(list(map(len, keys)), words=_FILE_WORDS):
            own = [keys[at] for at in part]
            lengths, path = list(map(len, own)), folder / f"{digest_value([recipe, own])[:16]}.npy"
            if not path.exists():
                with torch.no_grad():
                    vectors = torch.cat(in_batches(reader.encode, own, lengths, words=5000))
                with atomic(path) as scratch, scratch.open("wb") as file:
                    np.save(file, vectors.half().cpu().numpy())
            reader.remembered.update(zip(own, torch.from_numpy(np.load(path, "c")).split(lengths), strict=True))
            progress.update(sum(lengths))
