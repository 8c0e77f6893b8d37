"""The state of an unfinished training. It holds only tensors and plain values, and is deleted at the end."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from syntaxlab.errors import UserError
from syntaxlab.files import atomic
from syntaxlab.models.batches import is_out_of_memory
from syntaxlab.models.folder import CHECKPOINT


def save_checkpoint(folder: Path, checkpoint: dict[str, Any]) -> None:
    with atomic(folder / CHECKPOINT) as scratch, scratch.open("wb") as file:
        try:
            torch.save(checkpoint, file)
        except RuntimeError as error:  # how PyTorch reports a full disk
            raise OSError(str(error).partition("\n")[0]) from None


def load_checkpoint(folder: Path, restore: Callable[[dict[str, Any]], None]) -> dict[str, Any] | None:
    """Hand its `state` to `restore`, and return it; None if there is none."""
    if not (folder / CHECKPOINT).exists():
        return None
    try:
        checkpoint = torch.load(folder / CHECKPOINT, map_location="cpu", weights_only=True)
        restore(checkpoint.pop("state"))
    except (RuntimeError, KeyError, EOFError, OSError, pickle.UnpicklingError) as error:
        if is_out_of_memory(error):
            raise UserError(
                f"Memory ran out while {folder / CHECKPOINT} was loaded. Close other programs, and run again."
            ) from None
        raise UserError(f"{folder / CHECKPOINT} is damaged. Delete it, and training starts afresh.") from None
    return checkpoint
