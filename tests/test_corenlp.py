"""The CoreNLP adapter, against a stand-in server."""

import os
import shutil
import subprocess
import sys

import pytest

from syntaxlab import UserError
from syntaxlab.cli import main
from syntaxlab.parsers import load_parser
from syntaxlab.text import Sentence
from syntaxlab.treebanks import read_treebank
from tests.helpers import ROOT


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A CoreNLP folder with an awkward name, and a `java` that notes its arguments and starts the stand-in."""
    folder = tmp_path / "Anna's CoreNLP"
    folder.mkdir()
    (folder / "stanford-corenlp-4.5.jar").write_text("")
    server = ROOT / "tests" / "stand_in_corenlp.py"
    script = f'#!/bin/sh\nprintf "%s\\n" $$ "$@" > "{tmp_path}/started"\nexec "{sys.executable}" "{server}" "$@"\n'
    (tmp_path / "java").write_text(script)
    (tmp_path / "java").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("CORENLP_HOME", str(folder))
    monkeypatch.setenv("no_proxy", "")
    return folder


def stopped(home):
    with pytest.raises(ProcessLookupError):
        os.kill(int((home.parent / "started").read_text().split()[0]), 0)
    return True


def test_it_is_started_and_stopped_for_the_user(home, tmp_path):
    (tmp_path / "in.txt").write_text("We don't go\nGrüße & more\n", encoding="utf-8")
    out = tmp_path / "out.conllu"
    assert main(["parse", str(tmp_path / "in.txt"), "--parser", "corenlp", "--language", "en", "--out", str(out)]) == 0
    first, second = read_treebank(out)
    assert (first.sentence.words, first.heads) == (["We", "do", "n't", "go"], [2, 3, 4, 0])
    assert second.relations == ["nmod", "nmod", "root"]
    assert (first.xpos, first.lemmas[1:3]) == (["NN"] * 4, ["do", "not"])
    arguments = (tmp_path / "started").read_text().splitlines()
    assert f"{home}/*" in arguments
    assert arguments[arguments.index("edu.stanford.nlp.pipeline.StanfordCoreNLPServer") - 1].endswith("Loopback.java")
    assert stopped(home)


def test_loading_starts_nothing_and_a_failure_stops_the_server(home):
    parser = load_parser("corenlp", language="en")
    assert (parser.crossing_arcs, (home.parent / "started").exists()) == (False, False)
    with pytest.raises(UserError, match="OutOfMemoryError"):
        parser.parse([Sentence(text="CRASH", words=["CRASH"])])
    assert stopped(home)
    assert list(parser.parse([Sentence(text="10 000", words=["10 000"])])[0].heads) == [0]
    parser.stop_server()


def test_a_server_that_dies_shows_its_log(home):
    (home.parent / "java").write_text("#!/bin/sh\necho Could not reserve enough space >&2\nexit 1\n")
    with pytest.raises(UserError, match=r"did not start.*Could not reserve"):
        load_parser("corenlp", language="en").parse([Sentence(text="a", words=["a"])])


def test_what_is_missing_says_how_to_get_it(home, tmp_path, monkeypatch):
    with pytest.raises(UserError, match="download_corenlp_models"):
        load_parser("corenlp", language="de")
    with pytest.raises(UserError, match="install_corenlp"):
        load_parser(f"corenlp:{tmp_path}/nowhere", language="en")
    monkeypatch.setenv("PATH", str(home))
    with pytest.raises(UserError, match="needs Java"):
        load_parser("corenlp", language="en")


@pytest.mark.skipif(not shutil.which("javac"), reason="no JDK")
def test_the_launcher_confines_a_java_server_to_loopback(tmp_path):
    from syntaxlab.parsers.corenlp_parser import _ON_LOOPBACK

    (tmp_path / "Server.java").write_text(
        """public class Server { public static void main(String[] a) throws Exception {
            var server = com.sun.net.httpserver.HttpServer.create(new java.net.InetSocketAddress(0), 0);
            System.out.println(server.getAddress().getAddress().isLoopbackAddress() + " " + a[0]);
            System.exit(0); } }"""
    )
    subprocess.run(["javac", tmp_path / "Server.java"], check=True)
    command = ["java", "-cp", tmp_path, *_ON_LOOPBACK, "Server", "-port"]
    assert subprocess.check_output(command, text=True).strip() == "true -port"
