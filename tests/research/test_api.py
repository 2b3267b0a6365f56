import pytest
from django.test import Client

from readassist.research import studies
from readassist.research.models import Export, Token
from tests.support.log import FIVE, Reader, make_article, make_user


@pytest.fixture
def api(researcher):
    secret = researcher.post("/research/tokens/", {"name": "notebook"}, follow=True).context[
        "secret"
    ]
    assert secret not in researcher.get("/research/tokens/").text
    return Client(headers={"Authorization": f"Bearer {secret}"}, enforce_csrf_checks=True)


def test_its_pages_are_the_export(api, six, article, export):
    other = make_article("Second", "The port is open again.")
    for person in six:
        Reader(person, other).read("port")
    expected, records, address = export(), [], "/api/readings?limit=5&level=B1"
    while address:
        page = api.get(address).json()
        records, address = records + page["results"], page["next"]
        if len(records) == 5:  # Someone who sorts before the cursor arrives meanwhile.
            Reader(make_user("late", research=True, research_id="0" * 16), article).read(*FIVE)
    assert records == expected
    assert list(
        Export.objects.filter(way="api").order_by("pk").values_list("readings", flat=True)
    ) == [5, 5, 2]


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ("l1=cy", 422, "fewer than 5"),
        ("l1=cy&l1=es", 422, "a language that you chose"),
        ("without_highlights=on", 422, "is empty"),
        ("levle=B1", 400, "Unknown parameter 'levle'"),
        ("limit=5000", 400, "limit"),
        ("after=x", 400, "after"),
        ("since=2027-02-01&until=2027-01-01", 400, "before the first"),
    ],
)
def test_refusals(api, six, query, status, cause):
    response = api.get(f"/api/readings?{query}")
    assert (response.status_code, cause in response.json()["error"]) == (status, True)


def test_only_a_researchers_live_token_opens_it(api, researcher, six):
    assert (api.get("/api/readings").status_code, api.post("/api/readings").status_code) == (
        200,
        405,
    )
    assert researcher.get("/api/readings").status_code == 401
    for role, status in (("learner", 401), ("researcher", 200)):
        researcher.user.role = role
        researcher.user.save()
        assert api.get("/api/readings").status_code == status
    researcher.post(f"/research/tokens/{Token.objects.get().pk}/revoke")
    assert api.get("/api/readings").status_code == 401


def test_off_means_off(api, six):
    assert api.get("/api/readings?without_highlights=off&unfiltered=0").json()["count"] == 6


def test_the_log_counts_people_and_a_withdrawal_reaches_the_tokens_owner(api, six, researcher):
    studies.start("Study", [None, None], researcher.user)
    other = make_article("Second", "The port is open again.")
    for person in six:
        Reader(person, other).read("port")
    records = api.get("/api/readings").json()["results"]
    assert len({each["user_id"] for each in records}) == 12
    assert Export.objects.get().learner_count == 6
    six[0].answer_research_notice(False)
    assert "delete every copy" in researcher.get("/research/tokens/").text
