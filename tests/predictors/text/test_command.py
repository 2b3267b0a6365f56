import json
import os
import subprocess
import sys

import pytest

from predictors.__main__ import main


def test_a_line_of_json_for_each_token_under_an_ascii_locale(tmp_path):
    path = tmp_path / "article.txt"
    path.write_text("The cafés\r\n", encoding="utf-8-sig")
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "predictors", "analyse", path]
    _, line = subprocess.check_output(command, env=os.environ | locale).splitlines()
    assert json.loads(line) == {
        "text": "cafés", "lemma": "café", "pos": "NOUN", "content": True,
        "paragraph": 0, "sentence": 0, "start": 4, "end": 9,
    }  # fmt: skip


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_file_in_another_encoding_is_read(tmp_path, capsys, encoding):
    (tmp_path / "article.txt").write_bytes("Rain\r\n£5 café".encode(encoding))
    assert main(["analyse", str(tmp_path / "article.txt")]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [json.loads(line)["text"] for line in lines] == ["Rain", "£", "5", "café"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        ("\ufeff \n\u200b".encode(), "is empty"),
        ("It’s rain\n".encode() + "£5 café".encode("cp1252"), "mixes UTF-8"),
        ("Rain".encode("utf-16-le"), "save it as UTF-8"),
        (None, "cannot be read"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, capsys, content, cause):
    path = tmp_path / "article.txt"
    if content is not None:
        path.write_bytes(content)
    assert main(["analyse", str(path)]) == 1
    output, error = capsys.readouterr()
    assert output == ""
    assert str(path) in error and cause in error
