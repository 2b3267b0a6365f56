import os
import stat
from pathlib import Path

import pytest

from readassist.runtime import home
from readassist.runtime.home import StartupError
from readassist.runtime.postgres import Launcher


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_secret_is_made_once_for_each_home_and_kept_private(tmp_path):
    secret = home.secret_key(tmp_path / "a")
    assert len(secret) >= 50
    assert secret == home.secret_key(tmp_path / "a") != home.secret_key(tmp_path / "b")
    assert mode(tmp_path / "a" / "secret-key") == 0o600
    assert mode(tmp_path / "a") & 0o066 == 0


def test_an_existing_folder_keeps_its_rights(tmp_path):
    tmp_path.chmod(0o750)
    home.create(tmp_path)
    assert mode(tmp_path) == 0o750


def test_every_spelling_of_a_home_is_one_home(tmp_path, monkeypatch):
    (tmp_path / "link").symlink_to(tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    for spelling in ("data", "./data/", "~/data", "link"):
        monkeypatch.setenv("READASSIST_HOME", spelling)
        assert home.locate() == tmp_path / "data"


def test_an_ordinary_user_gets_a_folder_in_their_home(tmp_path, monkeypatch):
    monkeypatch.setenv("READASSIST_HOME", "")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert home.locate().is_relative_to(tmp_path)


def test_the_socket_path_is_short_whatever_the_home():
    assert len(str(home.socket_folder(Path("/" + "long/" * 100)))) < 80


def test_a_link_in_place_of_the_socket_folder_is_refused(tmp_path):
    (tmp_path / "target").mkdir(mode=0o700)
    (tmp_path / "scratch").symlink_to(tmp_path / "target")
    with pytest.raises(StartupError, match="not made by this user"):
        Launcher(tmp_path / "scratch" / "socket").claim_socket_folder()
    assert mode(tmp_path / "target") == 0o700
