from readassist.library.models import Article
from readassist.runtime.caching import Compiled
from tests.support.log import make_article, make_user


def titled(user_id, title):
    return Article.objects.visible_to(user_id).for_cards().filter(title=title).order_by("pk")


def test_a_compiled_query_gives_what_the_orm_gives_for_any_arguments(db):
    owner, stranger = make_user("owner"), make_user("stranger")
    titles = ["100% 'true' %s", "Diary"]
    make_article(titles[0], "One public story.")
    make_article(titles[1], "A private secret here.", private_to=owner)
    compiled = Compiled(titled)
    found = {}
    for user in (owner, stranger):
        for title in titles:
            rows = [(each.pk, each.word_count) for each in compiled(user.pk, title)]
            assert rows == [(each.pk, each.word_count) for each in titled(user.pk, title)]
            found[user, title] = len(rows)
    assert list(found.values()) == [1, 1, 1, 0]
