import gzip

import pytest

from syntaxlab import UserError
from syntaxlab.metrics import read_conllu
from tests.helpers import conllu

CLEAN = conllu(("a", [2, 0]), ("b", [0, 1, 1]))


def read(tmp_path, content):
    path = tmp_path / "trees.conllu"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(tree.sent_id, list(tree.heads), list(tree.forms)) for tree in read_conllu(path)]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        gzip.compress(CLEAN.encode(), mtime=0),
        CLEAN.rstrip(),
        "\n" + CLEAN.replace("\n\n", "\n \n\n"),
        CLEAN.replace("\n", "\t\n"),
        CLEAN.replace("\n\n#", "\n\n\ufeff#"),
        CLEAN.replace("= b\n", "= b\n1-2\tzum" + "\t_" * 8 + "\n0.1\tghost" + "\t_" * 8 + "\n"),
    ],
    ids=["crlf", "bom", "utf16", "cp1252", "gz", "no-end", "blanks", "tabs", "joined", "ranges"],
)
def test_files_as_people_save_them(tmp_path, content):
    assert read(tmp_path, content) == [("a", [2, 0], ["wörd"] * 2), ("b", [0, 1, 1], ["wörd"] * 3)]


def test_sentences_without_ids_are_numbered(tmp_path):
    assert [found[0] for found in read(tmp_path, conllu(("", [0]), ("x", [0]), ("", [0])))] == ["1", "x", "3"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("\t", " "), "line 2: a CoNLL-U line has 10 fields"),
        (CLEAN[:-9], "line 8: a CoNLL-U line has 10 fields"),
        (conllu(("a", [0, "x"])), 'line 3: the head .* is "x"'),
        (conllu(("a", [0, 3])), "line 3: .* from 0 to 2"),
        (conllu(("a", [0, -1])), 'line 3: the head .* is "-1"'),
        (conllu(("a", ["_"])), "line 2: .* Parse the file first"),
        (CLEAN.replace("\n\n", "\n"), 'line 5: the word\'s ID is "1" where 3 was due'),
        (CLEAN.replace("dep", ""), "line 2: the relation"),
        ("", "holds no sentences"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged or cut short"),
        (b"\x00\x01\x02", "is not text"),
    ],
    ids=range(11),
)
def test_malformed_input_names_file_and_line(tmp_path, content, message):
    with pytest.raises(UserError, match=rf"trees\.conllu.*{message}"):
        read(tmp_path, content)
