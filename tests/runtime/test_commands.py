"""Commands with no `serve` running."""

import signal
import subprocess
import sys

import pytest

from readassist.runtime.home import socket_folder
from tests.runtime.probing import ProbeSite, eventually
from tests.support.site import Site, command


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return ProbeSite(tmp_path_factory.mktemp("home") / "Élan's data" / ("long " * 40 + "name"))


def test_help_lists_our_commands_first_and_writes_nothing():
    site = Site()
    overview, serve = site.run("--help"), site.run("serve", "--help")
    assert overview.stdout.index("serve") < overview.stdout.index("migrate")
    assert "--port" in serve.stdout
    assert not site.home.exists()


def test_a_worker_of_the_real_site_starts_without_torch():
    script = (
        "import sys; from readassist.celery import app; app.loader.import_default_modules();"
        "from readassist.runtime.jobs import kinds; print(*kinds(), *sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], env=Site().env, text=True)
    assert "Train" in loaded.split()
    assert not {"torch", "transformers"} & set(loaded.split())


def test_commands_started_together_share_one_fresh_database(site):
    query = "SELECT lower('É'), count(*) FROM django_content_type"
    commands = [
        subprocess.Popen(command("probe", "sql", query), env=site.env, stdout=subprocess.PIPE)
        for _ in range(3)
    ]
    assert [each.communicate()[0].decode() for each in commands] == ["é 7\n"] * 3
    assert not site.postgres_is_running
    assert not socket_folder(site.home).parent.exists()


@pytest.mark.parametrize("kind", ["input", "command"])
def test_an_error_is_one_line(site, kind):
    result = site.run("probe", "fail", kind)
    assert (result.returncode, result.stderr) == (1, "Error: Line 3 is wrong.\n")


def test_the_last_user_stops_postgres_even_on_ctrl_c(site):
    with holding(site) as holder:
        site.probe("sql", "SELECT 1")
        assert site.postgres_is_running
        holder.send_signal(signal.SIGINT)
        assert holder.communicate()[1] == b""
    assert holder.returncode == 130
    assert not site.postgres_is_running


def test_a_killed_command_frees_its_lock_and_the_next_one_tidies_up(site):
    with holding(site) as holder:
        holder.kill()
    assert site.postgres_is_running
    site.probe("hold", 0)
    assert site.notes() == ["holding True", "holding True"]
    assert not site.postgres_is_running


def test_a_home_that_is_a_file_is_named(tmp_path):
    (tmp_path / "home").touch()
    result = ProbeSite(tmp_path / "home").run("probe", "sql", "SELECT 1")
    assert result.returncode == 1
    assert "it is a file. Set READASSIST_HOME" in result.stderr


def test_a_damaged_database_is_reported_and_left_alone(tmp_path):
    data = tmp_path / "postgres" / "data"
    data.mkdir(parents=True)
    (data / "precious").touch()
    result = ProbeSite(tmp_path).run("probe", "sql", "SELECT 1")
    assert result.returncode == 1
    assert result.stderr.startswith("Error: PostgreSQL did not start")
    assert (data / "precious").exists()


@pytest.mark.parametrize("variable", ["DATABASE_URL", "BROKER_URL"])
def test_an_unsupported_url_is_refused(variable):
    result = ProbeSite(**{variable: "sqlite:///site.db"}).run("serve")
    assert result.returncode == 1
    assert result.stderr.startswith(f"Error: {variable} must look like")


def holding(site):
    (site.home / "notes").unlink(missing_ok=True)
    holder = subprocess.Popen(command("probe", "hold", 60), env=site.env, stderr=subprocess.PIPE)
    assert eventually(site.notes) == ["holding True"]
    return holder
