"""CoreNLP's parser, through `stanza.server`. Its Java server starts on first use, on loopback, and ends with us."""

import os
import shutil
import socket
import tempfile
import time
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from stanza.server import CoreNLPClient
from stanza.server.client import LANGUAGE_SHORTHANDS_TO_FULL, AnnotationException, ShouldRetryException

from syntaxlab.dependency.sentences import Sentence
from syntaxlab.errors import UserError
from syntaxlab.parsers.protocol import Parse
from syntaxlab.parsers.repair import Arcs, batched, valid_trees
from syntaxlab.text.stanza_models import quiet

_SERVER = "edu.stanford.nlp.pipeline.StanfordCoreNLPServer"
_ON_LOOPBACK = [
    "--add-opens",
    "jdk.httpserver/com.sun.net.httpserver.spi=ALL-UNNAMED",
    str(Path(__file__).with_name("Loopback.java")),
]
_REQUEST = {
    "annotators": "tokenize,ssplit,pos,depparse",
    "tokenize.whitespace": "true",
    "tokenize.language": "Whitespace",
    "tokenize.postProcessor": "",
    "ssplit.eolonly": "true",
}
_SECONDS = 300  # to start, and for one request


class CoreNlpParser:
    """A `Parser`. `home` is CoreNLP's folder; by default $CORENLP_HOME, else where `stanza.install_corenlp` puts it."""

    name = "corenlp"
    scheme = "UD"
    crossing_arcs = False

    def __init__(self, home: str, *, language: str) -> None:
        from stanza.resources.installation import DEFAULT_CORENLP_DIR

        self._home = Path(home or os.environ.get("CORENLP_HOME") or DEFAULT_CORENLP_DIR).absolute()
        if language not in LANGUAGE_SHORTHANDS_TO_FULL:
            raise UserError(f'CoreNLP has no models for "{language}". Choose another parser.')
        self._language, jars = LANGUAGE_SHORTHANDS_TO_FULL[language], sorted(self._home.glob("*.jar"))
        if not jars:
            raise UserError(
                f"CoreNLP is not in {self._home}. Set CORENLP_HOME to its folder, or get it in Python with: "
                f"import stanza; stanza.install_corenlp({str(self._home)!r})"
            )
        if language != "en" and not any(self._language in jar.name for jar in jars):
            raise UserError(
                f"{self._home} has no models for {self._language}. Get them in Python, for your CoreNLP's version, "
                f"with: import stanza; stanza.download_corenlp_models({self._language!r}, VERSION, {str(self._home)!r})"
            )
        if not shutil.which("java"):
            raise UserError(
                "CoreNLP needs Java, and there is no `java` on the PATH. Install a JDK, version 11 or later."
            )
        self.fingerprint = f"corenlp {language} " + " ".join(f"{jar.name}:{jar.stat().st_size}" for jar in jars)
        self._client: Any = None

    def parse(self, sentences: Sequence[Sentence]) -> list[Parse]:
        return valid_trees(batched(self._arcs, words=3000), sentences)

    def stop_server(self) -> None:
        """The next `parse` starts another."""
        if self._client:
            self._client.stop()
            self._log.close()
        self._client = None

    def _arcs(self, sentences: Sequence[Sentence]) -> list[Arcs]:
        text = "\n".join(" ".join("_".join(word.split()) for word in sentence.words) for sentence in sentences)
        try:
            found = (self._client or self._start()).annotate(text, properties=_REQUEST)["sentences"]
        except (AnnotationException, ValueError, KeyError) as error:
            raise self._failure(f"failed ({str(error)[:300]})") from None
        if [len(one["tokens"]) for one in found] != [len(sentence.words) for sentence in sentences]:
            raise self._failure("did not keep the given words")
        trees: list[Arcs] = []
        for one in found:
            arcs = {arc["dependent"]: (arc["governor"], arc["dep"].lower()) for arc in one["basicDependencies"]}
            heads, relations = zip(*(arcs.get(i + 1, (0, "dep")) for i in range(len(one["tokens"]))), strict=True)
            xpos = [token.get("pos") for token in one["tokens"]]
            # CoreNLP's taggers for most other languages give UPOS, which is no XPOS.
            trees.append((heads, relations, {"xpos": xpos} if self._language == "english" and all(xpos) else {}))
        return trees

    def _start(self) -> Any:
        quiet()
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        # Stanza's requests would go to the user's proxy, and the corpus with them.
        excepted = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
        if "localhost" not in excepted and excepted != "*":
            os.environ["no_proxy"] = f"{excepted},localhost".lstrip(",")
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        client = self._client = CoreNLPClient(
            endpoint=f"http://localhost:{port}",
            properties=self._language,
            output_format="json",
            classpath="CLASSPATH",
            preload=False,
            timeout=_SECONDS * 1000,
            max_char_length=10**7,
            stdout=self._log,
            stderr=self._log,
        )
        command = client.start_cmd
        command[command.index("CLASSPATH")] = str(self._home / "*")  # Stanza's quoting breaks on an apostrophe
        command[command.index(_SERVER) : command.index(_SERVER)] = _ON_LOOPBACK
        weakref.finalize(self, client.stop)
        client.start()
        deadline = time.monotonic() + _SECONDS
        while client.server.poll() is None and time.monotonic() < deadline:
            try:
                if client.is_alive():
                    return client
            except ShouldRetryException:
                pass
            time.sleep(0.1)
        raise self._failure("did not start")

    def _failure(self, what: str) -> UserError:
        self._log.seek(0)
        log = self._log.read().decode(errors="replace").strip()[-600:]
        self.stop_server()
        return UserError(
            f"The CoreNLP server from {self._home} {what}. It needs CoreNLP 4, a JDK of version 11 or later, "
            f"and 5 GB of memory. Its log ends: {log or '(empty)'}"
        )
