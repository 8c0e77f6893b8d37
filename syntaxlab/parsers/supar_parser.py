"""A Biaffine or CRF2o checkpoint that the user trained with SuPar's own commands."""

from collections.abc import Sequence
from pathlib import Path

import supar
import torch

from syntaxlab.dependency.sentences import Sentence
from syntaxlab.errors import UserError
from syntaxlab.hashing import digest_files
from syntaxlab.logs import log
from syntaxlab.names import MAX_WORDS
from syntaxlab.parsers.protocol import Parse, scheme_of
from syntaxlab.parsers.repair import Arcs, batched, valid_trees
from syntaxlab.parsers.torch_parser import CRF2O_WORDS

_PROJECTIVE = {"biaffine-dependency": False, "crf2o-dependency": True}
supar.parsers.parser.init_logger = lambda *_, **__: None  # it would take over the program's logging


class SuparCheckpoint:
    """A `Parser`. The file is a pickle, which can run any code."""

    def __init__(self, path: Path, *, device: str) -> None:
        log.warning(f"{path} is a pickle, and loading it can run code. Use only your own.")
        try:  # as supar.Parser.load does, which PyTorch's default of weights_only=True now stops
            state = torch.load(path, map_location="cpu", weights_only=False)
            self._projective, kind = _PROJECTIVE[state["name"]], supar.PARSER[state["name"]]
            options = {"tree": True, "proj": self._projective, "mbr": True, "prob": False, "device": device}
            args = state["args"].update(options)
            model = kind.MODEL(**args).load_pretrained(state["pretrained"])
            model.load_state_dict(state["state_dict"], False)
        except Exception as error:  # a pickle can raise anything
            raise UserError(
                f"{path} is not a Biaffine or CRF2o checkpoint of SuPar {supar.__version__} "
                f"({type(error).__name__}). Name the file that SuPar saved, or a folder that notebook 03 made."
            ) from None
        if "tag" in args.feat:
            raise UserError(f"{path} needs the treebank's own tags as input. Train it again with `--feat char`.")
        # SuPar moves its batches to CUDA wherever there is one.
        self._parser = kind(args, model.to("cuda" if torch.cuda.is_available() else "cpu"), state["transform"])
        self.name, self.crossing_arcs = path.stem, not self._projective
        self.scheme = scheme_of(self._parser.REL.vocab.stoi)
        self.fingerprint = f"supar {supar.__version__} {digest_files([path])}"

    def parse(self, sentences: Sequence[Sentence]) -> list[Parse]:
        if self._projective:  # its chart is cubic in the padded length, so a CPU does best with small batches
            words = 3000 if next(self._parser.model.parameters()).is_cuda else 600
            return valid_trees(batched(self._arcs, words=words), sentences, limit=CRF2O_WORDS)
        return valid_trees(batched(self._arcs, words=3000), sentences, limit=MAX_WORDS)

    def _arcs(self, sentences: Sequence[Sentence]) -> list[Arcs]:
        words = [[word.replace("\t", " ") for word in sentence.words] for sentence in sentences]
        found = self._parser.predict(
            words, lang=None, buckets=1, batch_size=10**6, proj=self._projective, verbose=False
        )
        return list(zip(found.arcs, found.rels, strict=True))
