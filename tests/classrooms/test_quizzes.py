import pytest

from readassist.annotations.models import Example
from tests.dictionary.fixtures import load_words
from tests.support.forms import values_in
from tests.support.log import Reader, as_text, make_article, signed_in


@pytest.fixture
def assignment(teacher, learner, dictionary):
    pupils = [teacher.admit(learner), *(teacher.admit(f"pupil{n}") for n in range(4))]
    assignment = teacher.assign(teacher.bring())
    for number, pupil in enumerate(pupils):
        words = ["despondent", "curbed", "Lagos", "onerous", "called"][: number + 1]
        Reader(pupil, assignment=assignment).read(*words)
    return assignment


def edit(teacher, quiz, **changes):
    forms = teacher.get("edit-test", quiz).context["questions"]
    fields = (field for form in (forms.management_form, *forms) for field in form)
    data = {field.html_name: field.value() or "" for field in fields}
    return teacher.post("edit-test", quiz, **data | {"title": quiz.title} | changes)


def answer(pupil, quiz, *words):
    page = (client := signed_in(pupil)).get(f"/tests/{quiz.pk}/")
    answers = {each.pk: word for each, word in zip(page.context["questions"], words, strict=False)}
    form = {"edition": page.context["edition"], **answers}
    return client.post(f"/tests/{quiz.pk}/", form, follow=True)


def test_a_test_asks_for_the_hardest_words_but_no_names_or_half_phrases(teacher, assignment):
    questions = list(teacher.make_test(assignment).questions.all())
    assert [each.answer for each in questions] == ["despondent", "curbed", "onerous"]
    assert questions[0].sentence == "The exports were a boon to the town, and the mayor was ___."
    assert all(word.endswith("ed") for word in questions[1].distractors)
    assert len({option for each in questions for option in each.options}) == 12
    whole_class = teacher.wait(teacher.post("make-test")).context["quiz"]
    assert whole_class.questions.count() == 3


def test_a_helpful_sentence_comes_only_from_an_article_fit_for_all(teacher, learner, assignment):
    def helpful(text, score, **fields):
        version = make_article("Other", text, **fields).current_version
        at = text.index("despondent")
        marks = {"text": text, "marks": [at, at + 10], "unlikely_senses": [], "hardest": -5}
        Example.objects.create(version=version, lemma="despondent", pos="ADJ", score=score, **marks)

    helpful("She was so despondent that she cried all day.", 0.7, source="Wikinews")
    helpful("He was despondent after the murder of his friend.", 0.8)
    helpful("I was despondent when I wrote this in my diary.", 0.9, private_to=teacher.user)
    question = teacher.make_test(assignment).questions.first()
    assert (question.sentence, question.credit) == (
        "She was so ___ that she cried all day.",
        "Wikinews",
    )


def test_editing_printing_and_exporting(teacher, assignment):
    quiz = teacher.make_test(assignment)
    assert "exactly one gap" in as_text(edit(teacher, quiz, **{"form-0-sentence": "No gap."}))
    twice = {"form-0-distractors": "glad, Despondent"}
    assert "among the wrong ones" in as_text(edit(teacher, quiz, **twice))
    new = {"sentence": "A <b>=x</b> _____ {here}.", "answer": "is", "distractors": "zz, aa"}
    edit(teacher, quiz, **{"form-1-DELETE": "on"}, **{f"form-3-{k}": v for k, v in new.items()})
    assert [each.word for each in quiz.questions.all()] == ["despondent", "onerous", "is"]
    paper = as_text(teacher.get("print-test", quiz))
    assert "A <b>=x</b> ________ {here}. aa is zz" in paper
    assert paper.endswith("b) is")
    assert teacher.get("test-gift", quiz).text.count("::") == 6


def test_pupils_take_it_once_and_the_marks_join_the_reports(teacher, learner, assignment):
    quiz, client = teacher.make_test(assignment), signed_in(learner)
    assert client.get(f"/tests/{quiz.pk}/").status_code == 404
    teacher.post("open-test", quiz)
    assert quiz.title in as_text(client.get("/"))
    stale = client.get(f"/tests/{quiz.pk}/").context["edition"]
    edit(teacher, quiz, **{"form-1-distractors": "walked"})
    assert "just changed" in as_text(
        client.post(f"/tests/{quiz.pk}/", {"edition": stale}, follow=True)
    )

    assert "You got 1 of 3" in as_text(answer(learner, quiz, "despondent", "walked", "forged"))
    assert "You got 1 of 3" in as_text(answer(learner, quiz, "despondent", "curbed", "onerous"))
    answer(teacher.classroom.members.last().pupil, quiz, "despondent", "curbed", "onerous")
    assert quiz.title not in as_text(client.get("/"))
    assert "cannot change" in as_text(edit(teacher, quiz))

    assert "1 of 2 right commonest mistake: walked" in as_text(teacher.get("test", quiz))
    report = as_text(teacher.get("assignment", assignment))
    assert "2 of 2 right in the test" in report
    assert "67% right, from 2 pupils" in report
    assert "Ana 33% right in tests" in as_text(teacher.get("overview"))
    assert "1 / 3" in as_text(teacher.get("pupil", teacher.member(learner)))
    teacher.post("remove-pupil", teacher.member(learner))
    assert "100% right, from 1 pupil" in as_text(teacher.get("overview"))
    assert "Ana" not in teacher.get("overview-csv", "tests").text


def test_a_pupil_who_has_begun_can_hand_in_after_closing(teacher, learner, assignment):
    quiz, client = teacher.make_test(assignment), signed_in(learner)
    teacher.post("open-test", quiz)
    client.get(f"/tests/{quiz.pk}/")
    assert "not sent yet: Ana" in as_text(teacher.post("open-test", quiz, close=""))
    other = signed_in(teacher.classroom.members.last().pupil)
    assert other.get(f"/tests/{quiz.pk}/").status_code == 404
    assert "You got 2 of 3" in as_text(answer(learner, quiz, "despondent", "curbed"))
    assert "Ana after closing 2 / 3" in as_text(teacher.get("test", quiz))


def test_an_edit_meanwhile_keeps_each_tick_with_its_own_question(teacher, learner, assignment):
    quiz, client = teacher.make_test(assignment), signed_in(learner)
    teacher.post("open-test", quiz)
    first, second, third = (str(each.pk) for each in quiz.questions.all())
    ticks = {first: "despondent", second: "curbed", third: "onerous"}
    sent = values_in(client.get(f"/tests/{quiz.pk}/")) | ticks
    edit(teacher, quiz, **{"form-0-DELETE": "on", "form-2-distractors": "despondent, curbed"})
    again = values_in(client.post(f"/tests/{quiz.pk}/", sent))
    assert {name: again.get(name) for name in ticks} == ticks | {first: None}
    assert "You got 2 of 2" in as_text(client.post(f"/tests/{quiz.pk}/", again, follow=True))


def test_tests_stay_in_sight_when_the_last_assignment_is_deleted(teacher, assignment):
    quiz = teacher.make_test(assignment)
    assert quiz.title in as_text(teacher.post("delete-assignment", assignment))
    assert quiz.title in as_text(teacher.get("overview"))


def test_no_question_is_about_a_word_that_is_withheld_from_children(teacher):
    text = (
        "The man was sent to prison for rape last week. The despondent mayor left the town early."
    )
    load_words(text)
    assignment = teacher.assign(teacher.bring("Court", text))
    for name in ("ana", "bob"):
        Reader(teacher.admit(name), assignment=assignment).read("rape", "prison", "despondent")
    questions = teacher.make_test(assignment).questions.all()
    assert [question.answer for question in questions] == ["despondent"]
