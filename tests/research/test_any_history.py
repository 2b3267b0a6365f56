"""Whatever learners do, the export has the labels that a simple account of it gives."""

import uuid

from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from readassist.library.adding import save_version
from tests.support.log import Reader, make_article, make_user

TEXTS = [
    "Ships wait in the port.\n\nThe mayor is sad.",
    "Rain fell on the town.\n\nNobody went home.",
]
WHO, WHICH = st.integers(0, 1), st.integers(0, 1)
ACTIONS = st.one_of(
    st.tuples(st.just("open"), WHO, WHICH, st.just(0), st.just(1)),
    st.tuples(st.just("click"), WHO, WHICH, st.integers(0, 12), st.integers(1, 2)),
    st.tuples(st.just("click"), WHO, WHICH, st.integers(0, 12), st.integers(1, 2)),
    st.tuples(st.just("see"), WHO, WHICH, st.integers(0, 2), st.integers(1, 2)),
    st.tuples(st.just("finish"), WHO, WHICH, st.just(0), st.integers(1, 2)),
    st.tuples(st.sampled_from(["edit", "withdraw", "agree"]), WHO, WHICH, st.just(0), st.just(1)),
)


class Visit:
    def __init__(self, page, edition):
        self.page, self.edition = page, edition
        self.clicks, self.seen, self.finished = [], set(), False

    def labels(self):
        seen = self.seen | {self.page.tokens[at].paragraph for at in self.clicks}
        return [
            int(at in self.clicks) if token.content and token.paragraph in seen else -100
            for at, token in enumerate(self.page.tokens)
        ]


def play(actions, people, articles):
    """Do it on the site, and return who agrees and each one's visits to each article."""
    agrees, editions, visits = [True, True], [0, 0], {}
    for action, who, which, number, times in actions:
        if action == "edit":
            editions[which] += 1
            save_version(
                articles[which], "Old " * editions[which] + TEXTS[which], starts_with_title=True
            )
            continue
        if action in ("withdraw", "agree"):
            agrees[who] = action == "agree"
            people[who].answer_research_notice(agrees[who])
            continue
        own = visits.setdefault((who, which), [])
        if action == "open" or not own:
            page = Reader(people[who], articles[which])
            if not own or own[-1].finished or own[-1].edition != editions[which]:
                own.append(Visit(page, editions[which]))
        visit, same = own[-1], uuid.uuid4()
        forms = {
            "click": ("lookup", {"start": number % len(visit.page.tokens)}),
            "see": ("seen", {"paragraphs": number}),
            "finish": ("finish", {}),
        }
        for _ in range(times if action in forms else 0):
            visit.page.post(forms[action][0], id=same, **forms[action][1])
        visit.clicks += [forms["click"][1]["start"]] * (action == "click")
        visit.seen |= {number} if action == "see" else set()
        visit.finished |= action == "finish"
    return agrees, visits


def test_any_history_exports_exactly_its_labels(db, export):
    people = [make_user(name, research=True) for name in ("ana", "ben")]
    articles = [make_article(f"Story {n}", text) for n, text in enumerate(TEXTS)]

    @settings(
        derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck)
    )
    @given(st.lists(ACTIONS, min_size=4, max_size=20))
    def check(actions):
        with transaction.atomic():
            agrees, visits = play(actions, people, articles)
            found = export("--unfiltered"), export()
            transaction.set_rollback(True)
        for article in articles:
            article.refresh_from_db()
        everything, usual = {}, {}
        for (who, which), own in visits.items():
            first = next((each for each in own if each.clicks or each.finished), own[-1])
            key = (people[who].research_id, f"article-{articles[which].pk}")
            clicks = sum(len(v.clicks) for (w, _), each in visits.items() if w == who for v in each)
            if agrees[who]:
                everything[key] = (
                    [t.text for t in first.page.tokens],
                    first.labels(),
                    first.clicks,
                )
                if first.finished and clicks >= 5:
                    usual[key] = everything[key]
        for records, expected in zip(found, (everything, usual), strict=True):
            assert len(records) == len(expected)
            assert expected == {
                (r["user_id"], r["doc_id"]): (
                    r["tokens"],
                    r["labels"],
                    [c["start"] for c in r["clicks"]],
                )
                for r in records
            }

    check()
