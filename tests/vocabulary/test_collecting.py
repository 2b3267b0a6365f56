import pytest

from readassist.vocabulary.gaps import Gap
from readassist.vocabulary.models import Item, Meeting
from tests.support.log import BODY, Reader, as_text, make_article, make_user, signed_in


def collected():
    meetings = Meeting.objects.order_by("pk")
    return [(m.item.lemma, Gap(m.text, m.marks).answer) for m in meetings]


def test_the_forms_of_a_verb_are_one_item_and_the_noun_is_another(opened):
    reader = opened("They are exporting rice. She exports tea. He exported salt. The export grew.")
    reader.click("exporting", "exports", "exported", "export", "export")
    assert sorted(Item.objects.values_list("lemma", "pos")) == [
        ("export", "NOUN"),
        ("export", "VERB"),
    ]
    assert Meeting.objects.count() == 4


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("They called the strike off.", "called", [("call off", "called off")]),
        ("The interest rate fell.", "rate", [("interest rate", "interest rate")]),
        ("We went, although it rained.", "although", [("although", "although")]),
        ("They found a zxqv there.", "zxqv", [("zxqv", "zxqv")]),
        ("We flew to the coast.", "the", []),
        ("We flew to Lagos.", "Lagos", []),
        pytest.param(f"A {'zq' * 99} fell.", "zq" * 99, [], id="too long for a word"),
        ("We flew 300 miles.", "300", []),
    ],
)
def test_what_a_click_collects(opened, text, word, expected):
    opened(text).click(word)
    assert collected() == expected


def test_a_selection_is_collected_only_if_it_is_a_phrase(opened):
    reader = opened("The interest rate fell sharply.")
    for first in ("interest", "fell"):
        reader.post("lookup", start=reader.index(first), end=reader.index(first) + 2)
    assert collected() == [("interest rate", "interest rate")]


def test_the_panel_leads_to_earlier_sentences_and_to_words_that_occur_with_it(opened):
    opened("A long drought ruined the harvest in the south.").click("drought")
    make_article("Diary", "The drought ruined my secret xylophone today.", make_user("bob"))
    reader = opened("The farmers fear that drought will ruin the next harvest.")
    item = reader.click("drought").context["item"]
    around = as_text(reader.client.get(f"/words/{item.pk}/around?reading={reader.reading.pk}"))
    cloud, earlier = around.split("You looked it up before")
    assert "harvest" in cloud
    assert "xylophone" not in cloud
    assert "A long drought ruined" in earlier
    assert "farmers" not in earlier
    both = reader.client.get(f"/words/{item.pk}/together?with=ruin").text
    assert "<b>drought</b> <b>ruined</b>" in both
    assert "will <b>ruin</b>" in both
    assert "xylophone" not in both


def test_rude_sentences_are_never_quoted_and_rude_words_never_reviewed(opened, learner):
    opened("The drought is bullshit, the farmer said.").click("drought", "bullshit")
    reader = opened("The drought hit the farmer hard.")
    item = reader.click("drought").context["item"]
    for address in ("around", "together?with=farmer"):
        assert "bullshit" not in reader.client.get(f"/words/{item.pk}/{address}").text
    assert [each.lemma for each in learner.items.reviewable()] == ["drought"]


def test_i_know_this_removes_the_highlight_now_and_later_until_it_is_taken_back(opened, learner):
    reader = opened(BODY)
    place = reader.reading.shown[0]
    [word] = reader.words([place])
    reader.take_time()
    reader.click(word)
    reader.post("known", start=place)
    assert f'"{place}" class="looked-up"' in Reader(learner, reader.reading.article).page.text
    assert (reader.outcome.labels[place], reader.outcome.needs[place]) == (1, 0)
    assert learner.evidence.get().clicks == 0

    later = opened(f"{BODY} More.")
    assert place not in later.reading.eligible
    assert 'aria-pressed="true"' in later.click(word).text
    assert learner.items.get().is_known
    later.post("not-known", start=place)
    assert place in opened(f"{BODY} And more.").reading.eligible


def test_a_known_word_loses_its_highlight_in_an_article_already_begun(opened, learner):
    begun, other = opened(BODY), opened(f"{BODY} More.")
    place = begun.reading.shown[-1]
    other.click(*begun.words([place]))
    other.post("known", start=place)
    for _ in range(2):
        again = Reader(learner, begun.reading.article)
        assert f'"{place}" class="highlight"' in begun.page.text
        assert f'"{place}" class="highlight"' not in again.page.text
    assert begun.reading.events.filter(kind="dimmed").count() == 1
    # Training must not take it for a highlight that was seen and not clicked.
    assert set(begun.read().outcome.highlighted) == set(begun.reading.shown) - {place}


def test_a_mark_can_be_taken_back_and_a_late_retry_does_not_restore_it(opened):
    reader = opened(BODY)
    reader.click("boon")
    mark = {"start": reader.index("boon"), "id": "1" * 32}
    reader.post("known", **mark)
    assert reader.click("boon").context["item"].is_known
    reader.post("not-known", start=mark["start"])
    reader.post("known", **mark)
    assert not Item.objects.get().is_known
    assert reader.outcome.known == set()


def test_a_note_is_text_and_one_that_is_too_long_comes_back_whole(opened):
    reader = opened(BODY)
    address = f"/words/{reader.click('boon').context['item'].pk}/note"
    reader.client.post(address, {"note": "<b>regalo</b>\0"})
    assert "&lt;b&gt;regalo&lt;/b&gt;</p>" in reader.click("boon").text
    refused = reader.client.post(address, {"note": "x" * 501}).text
    assert "500 or fewer" in refused
    assert "x" * 501 in refused
    assert Item.objects.get().note == "<b>regalo</b>"


def test_another_meaning_can_be_chosen_and_a_second_click_keeps_it(opened):
    reader = opened("The bank was shut. We sat on the bank.")
    reader.click("bank")
    item = Item.objects.get()
    other = reader.client.get(f"/words/{item.pk}/").context["others"][0]
    reader.client.post(f"/words/{item.pk}/meaning", {"sense": other.sense})
    reader.click("bank")
    assert Item.objects.get().definition == other.definition != item.definition

    second = reader.post("lookup", start=reader.index("bank", 1)).context["item"]
    reader.client.post(f"/words/{second.pk}/note", {"note": "orilla"})
    reader.client.post(f"/words/{second.pk}/meaning", {"sense": other.sense})
    assert (Item.objects.get().note, Item.objects.get().meetings.count()) == ("orilla", 2)


def test_nobody_else_can_see_or_change_an_item(opened):
    item = opened(BODY).click("boon").context["item"]
    stranger, before = signed_in(make_user("bob")), list(Item.objects.values())
    for path in ("", "around", "together?with=town"):
        assert stranger.get(f"/words/{item.pk}/{path}").status_code == 404
    for path in ("note", "known", "meaning", "remove"):
        stranger.post(f"/words/{item.pk}/{path}", {"note": "x", "known": "yes"})
    assert list(Item.objects.values()) == before
    assert "boon" not in stranger.get("/words/").text + stranger.get("/words/words.csv").text
