"""A researcher's whole journey on the real site, from the invitation to a withdrawal."""

import json
import re
import zipfile

import pandas
from playwright.sync_api import expect

from tests.support.browser import PASSWORD, sign_up
from tests.support.hands import Hands
from tests.support.log import FIVE, TITLE
from tests.support.simulation import write_simulated

ELEVEN_MORE_READ = """
from django.test.utils import setup_test_environment
from readassist.library.models import Article
from tests.support.log import FIVE, Reader, make_user
setup_test_environment()
for number in range(11):
    user = make_user(f"volunteer{number}", research=True)
    for article in Article.objects.order_by("-pk")[:4]:
        reader = Reader(user, article)
        words = [token.text for token in reader.tokens if token.content and len(token.text) > 6]
        reader.read(*words[number :: 5 + number % 3])
"""


def finish_job(researcher, button):
    researcher.press(researcher.page.get_by_role("button", name=button))
    expect(researcher.page.get_by_role("heading", name="Log")).to_be_visible(timeout=180_000)


def test_from_the_invitation_to_a_withdrawal(site, new_page, sql, tmp_path):
    head = Hands(new_page(), "mouse")
    sign_up(head.page, "head", address=re.search(r"http\S+/invitations/\S+", site.output)[0])
    head.page.goto("/site/people/")
    head.page.get_by_label("Role").select_option("researcher")
    head.write("Who is it for?", "Dr Okafor")
    head.press("Make an invitation")
    head.see("Send this link")

    researcher = Hands(page := new_page(), "mouse")
    page.goto(head.page.locator(".whole").inner_text())
    researcher.write("User name", "okafor")
    researcher.write("Password", PASSWORD)
    researcher.press("Make my account")
    researcher.press(page.locator("main a.button"))
    researcher.press("Make a bundle")
    researcher.see("This selection is empty")
    researcher.press("Studies")
    researcher.write("Name of the study", "Highlights <i>or none</i>")
    page.get_by_label("No highlights").check()
    page.get_by_label("(default)").check()
    researcher.see("A new study")
    researcher.press("Start the study")
    researcher.see("under 5")

    lina = Hands(new_page(width=375, height=667, has_touch=True), "touch")
    sign_up(lina.page, "lina", research=True)
    lina.page.goto(f"/?q={TITLE}")
    lina.press(TITLE)
    lina.see("I have finished")
    sql("UPDATE reading_reading SET started_at = started_at - interval '5 minutes' RETURNING id")
    for each in FIVE:
        lina.look_up(each)
        lina.page.keyboard.press("Escape")
    lina.press("I have finished")
    lina.see("Well done")
    site.run("shell", input=ELEVEN_MORE_READ).check_returncode()
    page.reload()
    researcher.see("Against the first arm")
    expect(page.locator("table").first.locator("td:first-of-type")).to_have_text(["6", "6"])

    researcher.press("Data")
    page.get_by_label("Study").select_option(index=1)
    researcher.press("Make a bundle")
    expect(page.locator("main")).to_contain_text("45 readings by 12 learners", timeout=120_000)
    researcher.see("Kept until")
    with page.expect_download() as download:
        researcher.press("Download the bundle")
    download.value.save_as(archive := tmp_path / "bundle.zip")
    zipfile.ZipFile(archive).extractall(tmp_path)
    rows = pandas.concat(map(pandas.read_parquet, tmp_path.glob("*/*.parquet")))
    assert rows.groupby("arm").user_id.nunique().tolist() == [6, 6]
    assert not rows[rows.arm == "no highlights"].highlighted.map(len).any()
    everything = b"".join(path.read_bytes() for path in tmp_path.glob("*/*"))
    assert not re.search(rb"\blina\b|volunteer\d|okafor", everything)

    researcher.press("API")
    researcher.write("What is it for?", "Notebook")
    researcher.press("Make a token")
    researcher.see("Copy your token now")
    headers = {"Authorization": f"Bearer {page.locator('code.whole').inner_text()}"}
    assert new_page().request.get("/api/readings", headers=headers).json()["count"] == 45

    pool = write_simulated(tmp_path / "pool.jsonl", learners=100)
    site.run("import_dlu", pool, "--dataset", "simulated").check_returncode()
    researcher.press("Models")
    researcher.see("Live quality")
    finish_job(researcher, "Start training")
    researcher.see("The active model is unchanged")
    researcher.press("See version")
    researcher.see("By level and first language")
    expect(page.get_by_role("button", name="Activate")).to_have_count(0)
    head.page.goto(page.url)
    researcher.press("All models and jobs")
    finish_job(researcher, "Compare")
    researcher.see("95% interval")
    finish_job(head, "Activate")
    head.press("All models and jobs")
    head.see(re.compile(r"served by version \d+ \(words\)"))
    head.press("Roll back")
    head.see(re.compile(r"served by version \d+ \(default\)"))

    lina.page.goto("/settings/")
    lina.see("Your account")
    with lina.page.expect_download() as download:
        lina.press("Download all my data")
    events = json.loads(download.value.path().read_bytes())["events"]
    assert tuple(event["text"] for event in events if event["kind"] == "lookup") == FIVE
    lina.press("Delete my account")
    lina.see("You cannot undo it")
    lina.write("Your password now", PASSWORD)
    lina.press("Delete my account for ever")
    lina.see("are deleted")
    researcher.press("Data")
    researcher.see("A learner in it has withdrawn")
    assert not list(site.home.glob("files/exports/*"))
    researcher.press("The log of exports")
    researcher.see("API, okafor")
