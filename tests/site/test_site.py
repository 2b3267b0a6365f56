import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_no_migration_is_pending(command):
    assert command("makemigrations", "--check", "--dry-run")[0] == 0


def test_the_wheel_holds_every_file_that_the_site_needs(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    packed = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    for folder, prefix in {
        "predictors": "",
        "readassist": "",
        "templates": "readassist/",
        "static": "readassist/",
    }.items():
        files = (path for path in (ROOT / folder).rglob("*.*") if path.suffix != ".pyc")
        assert {prefix + path.relative_to(ROOT).as_posix() for path in files} <= packed


def test_a_button_pressed_after_the_session_ended_leads_back_to_its_page(client, db):
    response = client.post("/words/1/known", headers={"Referer": "http://localhost/words/1/"})
    assert response.url == "/sign-in/?next=/words/1/"
