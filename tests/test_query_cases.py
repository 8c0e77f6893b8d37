"""Small cases with the output of CorpusSearch itself."""

import re

import pandas as pd

from syntaxlab.cli import main

REFUSED = ("local_frames", "make_label_lexicon", "make_tag_list")
#: Where CorpusSearch seems to be at fault, our own counts.
DIFFERENT = {
    "precedes-negated": "3/3/4",
    "or-inside-and": "2/2/4",
    "coding-negated-and-plain": "2/2/2",
    "sameindex-outside-boundary": "1/1/2",
    "hash-in-pattern": "1/1/2",
}


def words(path):
    return re.findall(r"[()]|[^\s()]+", re.sub(r"/\*\nSUMMARY.*", "", path.read_text(), flags=re.DOTALL))


def test_every_case_has_corpussearchs_result(reference, tmp_path, monkeypatch, capsys):
    cases = sorted(path for path in (reference / "corpussearch" / "cases").iterdir() if path.is_dir())
    assert len(cases) >= 59
    for case in cases:
        monkeypatch.chdir(case / "run-here" if (case / "run-here").exists() else tmp_path)
        (expected,) = (path for path in case.glob("expected.*") if path.suffix != ".txt")
        counts, *matches = (case / "expected.txt").read_text().splitlines()
        command, out = (
            ["search", str(*case.glob("query.*")), str(case / "input.psd"), "--out"],
            tmp_path / expected.name,
        )
        status = main([*command, str(out)])
        printed = capsys.readouterr()
        if case.name in REFUSED:
            assert status == 2 and f"{case.name} is not supported" in printed.err
            continue
        assert status == 0, printed.err
        assert ("differs from CorpusSearch" in printed.err) == (case.name in DIFFERENT), case.name
        assert counts == "-/-/-" or printed.out.split()[-1] == DIFFERENT.get(case.name, counts), case.name
        assert (words(out) == words(expected)) == (case.name not in DIFFERENT) or "sameindex" in case.name, case.name
        if matches and case.name not in DIFFERENT:
            assert main([*command, str(tmp_path / "hits.csv")]) == 0
            hits = pd.read_csv(tmp_path / "hits.csv")
            theirs = dict.fromkeys((line.split()[0], int(line.split()[1])) for line in matches)
            assert list(zip(hits.sent_id, hits.node, strict=True)) == list(theirs), case.name
        if (case / "years.csv").exists():
            assert hits.year.tolist() == pd.read_csv(case / "years.csv").year.tolist()
