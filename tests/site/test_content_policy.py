import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
INLINE = re.compile(
    r"<script(?![^>]*\bsrc=)|<style|[\s\"'}](?:on[a-z]+|style|hx-on[\w:-]*|hx-vars)=[\"']"
    r"|[\"'](?:javascript|js):",
    re.IGNORECASE,
)


@pytest.mark.parametrize(
    "markup",
    ["<script>a()</script>", '<a onclick="a()">', '<p style="">', '<a hx-on::load="a()">'],
)
def test_inline_code_would_be_noticed(markup):
    assert INLINE.search(markup)


def test_no_template_and_no_markup_made_in_python_has_inline_code():
    files = [*ROOT.glob("templates/**/*.html"), *ROOT.glob("readassist/**/*.py")]
    assert len(files) > 100
    assert [(path, found) for path in files if (found := INLINE.findall(path.read_text()))] == []


@pytest.mark.parametrize("address", ["/", "/sign-in/", "/missing/"])
def test_pages_allow_only_the_sites_own_files(client, db, address):
    headers = client.get(address).headers
    assert dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; ")) == {
        "default-src": "'self'",
        "object-src": "'none'",
        "base-uri": "'none'",
        "form-action": "'self'",
        "frame-ancestors": "'none'",
    }
    assert (headers["X-Frame-Options"], headers["X-Content-Type-Options"]) == ("DENY", "nosniff")
