"""Where a network runs."""

import re

from syntaxlab.errors import UserError

DEVICE = r"auto|cpu|cuda(:[0-9]+)?"


def resolve_device(device: str) -> str:
    """ "auto" is CUDA where there is one. Asking for a GPU that is not there is an error."""
    if not re.fullmatch(DEVICE, device):
        raise UserError(f'There is no device "{device}". Choose auto, cpu, cuda, or a numbered GPU such as cuda:1.')
    if device == "cpu":
        return device
    import torch

    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if device == "auto":
        return "cuda" if count else "cpu"
    if int(device.partition(":")[2] or 0) >= count:
        found = f"finds {count or 'no'} GPU" if torch.version.cuda else "is a build without CUDA"
        raise UserError(
            f"The device is {device}, but PyTorch {torch.__version__} {found}. "
            "Set device to auto or cpu, or install a CUDA build (see docs/parsers.md)."
        )
    return device
