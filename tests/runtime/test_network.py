"""READASSIST_URL: its settings, and the real site behind the proxy of `deploy/`."""

import json
import os
import re
import runpy
import shutil
import ssl
import subprocess
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode

import psutil
import pytest
from django.core.exceptions import ImproperlyConfigured

from readassist.runtime import network
from tests.runtime.probing import ProbeSite, eventually
from tests.support.log import PASSWORD
from tests.support.site import Site, command, free_port
from tests.support.tools import missing

CADDYFILE = Path(__file__).parents[2] / "deploy/Caddyfile"
TOKEN = "a" * 32


@pytest.fixture
def settings_for(monkeypatch):
    def read(url):
        monkeypatch.setenv("READASSIST_URL", url)
        return runpy.run_path(network.__file__)

    return read


@pytest.mark.parametrize(
    ("given", "public", "host", "port", "is_behind_proxy"),
    [
        ("", "", "127.0.0.1", 8000, False),
        (
            "https://Read.School.example:443/",
            "https://read.school.example",
            "127.0.0.1",
            8000,
            True,
        ),
        ("https://read.example:8443", "https://read.example:8443", "127.0.0.1", 8000, True),
        ("http://192.0.2.20:8080", "http://192.0.2.20:8080", "0.0.0.0", 8080, False),
        ("http://read.example", "http://read.example", "0.0.0.0", 80, False),
        ("http://[2001:db8::80]:81", "http://[2001:db8::80]:81", "::", 81, False),
        ("http://localhost:9000", "http://localhost:9000", "127.0.0.1", 9000, False),
    ],
)
def test_one_address_settles_the_rest(settings_for, given, public, host, port, is_behind_proxy):
    found = settings_for(given)
    assert found["PUBLIC_URL"] == public
    assert (found["DEFAULT_LISTEN_HOST"], found["DEFAULT_LISTEN_PORT"]) == (host, port)
    assert found["BEHIND_PROXY"] == is_behind_proxy
    for name in ("SECURE_PROXY_SSL_HEADER", "SESSION_COOKIE_SECURE", "SECURE_SSL_REDIRECT"):
        assert (name in found) == is_behind_proxy


@pytest.mark.parametrize(
    "given",
    ["a.example", "https://*", "https://.example", "https://a/b", "http://u@a", "http://a:70000"],
)
def test_a_bad_address_is_refused(settings_for, given):
    with pytest.raises(ImproperlyConfigured, match="READASSIST_URL must look like"):
        settings_for(given)


def test_the_web_server_listens_where_it_is_told():
    site = ProbeSite(READASSIST_URL="http://read.example:8000")
    with subprocess.Popen(
        command("serve", "--host", "127.0.0.1", "--port", site.port),
        env=site.env,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            lines = [process.stdout.readline() for _ in range(2)]
            family = psutil.Process(process.pid).children(recursive=True)
            web = [each for each in family if "web" in each.cmdline()]
            found = {c.laddr for p in web for c in p.net_connections() if c.status == "LISTEN"}
        finally:
            process.terminate()
    assert all("http://read.example:8000" in line for line in lines)
    assert found == {("127.0.0.1", site.port)}


def ask(connection, path, form=None, **headers):
    headers = {name.replace("__", "-"): value for name, value in headers.items()}
    if form is not None:
        headers = {"Cookie": f"csrftoken={TOKEN}", "X-CSRFToken": TOKEN, **headers}
        headers["Content-Type"] = "application/x-www-form-urlencoded"
    with closing(connection):
        connection.request("POST" if form else "GET", path, form and urlencode(form), headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


def caddy_on_loopback(folder, env):
    """The shipped configuration, less what would listen on other addresses or ports."""
    adapt = ["caddy", "adapt", "--config", CADDYFILE]
    config = json.loads(subprocess.run(adapt, env=env, capture_output=True, check=True).stdout)
    config["admin"] = {"disabled": True}
    for server in config["apps"]["http"]["servers"].values():
        server["listen"] = [f"127.0.0.1{port}" for port in server["listen"]]
        server["automatic_https"] = {"disable_redirects": True}
    (folder / "caddy.json").write_text(json.dumps(config))
    return subprocess.Popen(["caddy", "run", "--config", folder / "caddy.json"], env=env)


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    if shutil.which("caddy") is None:
        assert not os.environ.get("CI"), "CI must install Caddy"
        missing("caddy")
    folder, port = tmp_path_factory.mktemp("caddy"), free_port()
    url = f"https://localhost:{port}"

    def proxy(source="127.0.0.1"):
        root = folder / "caddy/pki/authorities/local/root.crt"
        trust = ssl.create_default_context(cafile=root)
        return HTTPSConnection("localhost", port, context=trust, source_address=(source, 0))

    def is_up():
        with suppress(OSError):
            return ask(proxy(), "/healthz").status == 200

    with Site(env={"READASSIST_URL": url}) as site:
        env = site.env | {"READASSIST_UPSTREAM": f"127.0.0.1:{site.port}"}
        env |= dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
        with caddy_on_loopback(folder, env) as caddy:
            try:
                assert eventually(is_up)
                yield SimpleNamespace(site=site, url=url, proxy=proxy)
            finally:
                caddy.terminate()


def test_djangos_deployment_check_finds_nothing(school):
    result = school.site.run("check", "--deploy", "--fail-level", "WARNING")
    assert (result.returncode, result.stderr) == (0, "")
    assert "no issues (1 silenced)" in result.stdout


def test_the_printed_link_makes_the_administrator_with_secure_cookies(school):
    path = re.search(rf"{school.url}(/invitations/\S+)", school.site.output)[1]
    page = ask(school.proxy(), path)
    assert page.getheader("Strict-Transport-Security") == "max-age=31536000; includeSubDomains"
    assert ask(school.proxy(), re.search(r'"(/static/.+?\.css)"', page.text)[1]).status == 200
    form = {"username": "head", "password": PASSWORD, "cefr_self": "C2", "under_16": "False"}
    assert ask(school.proxy(), path, form, Origin="https://other.example").status == 403
    cookies = ask(school.proxy(), path, form, Origin=school.url).headers.get_all("Set-Cookie")
    assert {each.split("=")[0] for each in cookies} == {"sessionid", "csrftoken", "browser"}
    assert all("; Secure" in each for each in cookies)
    session = "; ".join([*(each.split(";")[0] for each in cookies), f"csrftoken={TOKEN}"])
    invitation = {"role": "teacher", "note": "Ms Li"}
    ask(school.proxy(), "/site/people/", invitation, Origin=school.url, Cookie=session)
    assert f"{school.url}/invitations/" in ask(school.proxy(), "/site/people/", Cookie=session).text


def test_past_the_proxy_only_probes_are_answered(school):
    def direct(path, **headers):
        return ask(HTTPConnection("127.0.0.1", school.site.port), path, **headers)

    assert direct("/healthz", Host="web-7.internal").status == 200
    assert direct("/metrics", Host="web-7.internal").status in {401, 404}
    assert direct("/?q=a", Host="other.example").getheader("Location") == f"{school.url}/?q=a"
    assert direct("/", Host="other.example", X__Forwarded__Proto="https").status == 400


@pytest.mark.skipif(not psutil.LINUX, reason="Only Linux has a second loopback address")
def test_a_visitor_cannot_choose_their_address(school):
    def guess(source, claim):
        form = {"username": "somebody", "password": "wrong"}
        spellings = ["X__Forwarded__For", "X_Forwarded_For", "X__Forwarded_For", "X__Real__IP"]
        spellings += ["Z1", "Z2", "Z3", "Z4"]  # Granian moves the last few headers to the front.
        claims = dict.fromkeys(spellings, f"192.0.2.{claim}")
        return ask(school.proxy(source), "/sign-in/", form, Origin=school.url, **claims).status

    assert [guess("127.0.0.2", claim) for claim in range(41)] == [200] * 40 + [429]
    assert guess("127.0.0.3", 0) == 200


def test_a_huge_upload_is_refused_before_it_is_sent(school):
    with closing(HTTPConnection("127.0.0.1", school.site.port, timeout=10)) as connection:
        headers = {"Host": "localhost", "X-Forwarded-Proto": "https", "Content-Length": 10**10}
        connection.request("POST", "/sign-in/", b"", headers)
        assert connection.getresponse().status == 413
