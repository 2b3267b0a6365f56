import html
import random
import re

import pytest

from readassist.classrooms.formats.gift import Question, write_gift

PIECES = [
    *"\\~=#{}:[]%&<>\n '\"é中",
    *["<b>", "<br>", "%50%", "%-100%", "//", "\n//", "::", "->", "[html]", "[plain]", "####"],
    *["$CATEGORY: x", "\n\n", "\\n", "&&058;", "&amp;", "&nbsp;", "TRUE", "0", "word"],
]


def shown(markup):
    """What a browser makes of a piece of GIFT in HTML format."""
    markup = re.sub(r"\\(.)", lambda m: "\n" if m[1] == "n" else m[1], markup)
    assert "&&" not in markup  # Moodle's parser turns some such runs into other characters.
    markup = markup.replace("\n", " ").replace("<br>", "\n")
    assert not re.search("[<>]", markup)
    return html.unescape(markup)


def read_gift(gift):
    """Fails on anything that GIFT would take as more than text, a gap and plain choices."""
    text = r"(?:\\[\\~=#{}:n]|[^\\~=#{}:])*"
    question = re.compile(rf"::({text})::\[html\]({text})\{{((?:[=~]{text})+)\}}({text})")
    for block in re.split(r"\n\s*\n", gift.strip()):
        block = "\n".join(line for line in block.split("\n") if not line.strip().startswith("//"))
        name, before, gap, after = question.fullmatch(block).groups()
        assert after.strip(), "no blank is drawn for a gap at the end"
        choices = {"=": [], "~": []}
        for mark, choice in re.findall(rf"([=~])({text})", gap):
            assert not choice.strip().startswith("%")
            choice = re.sub(r"^\[(html|plain|moodle|markdown)\]", "", choice.strip())
            choices[mark].append(shown(choice))
        [answer] = choices["="]
        yield shown(name), Question(shown(before), answer, shown(after).rstrip(), set(choices["~"]))


def test_a_question_is_a_sentence_with_choices_in_its_gap():
    gift = write_gift("7B", [Question("They ", "curbed", " the exports.", ["sowed", "baked"])])
    assert gift == "::7B 1::[html]They {~baked =curbed ~sowed} the exports.\n"


def test_names_sort_in_the_order_of_the_questions():
    gift = write_gift("Test", [Question("A ", "b", ".", ["c"])] * 12)
    names = [name for name, _ in read_gift(gift)]
    assert names == sorted(set(names))
    assert len(names) == 12


def test_a_choice_is_listed_once():
    [(_, read)] = read_gift(write_gift("", [Question("", "cat", "", ["dog", "cat", "dog", ""])]))
    assert read == Question("", "cat", "", {"dog"})


def test_a_question_with_nothing_to_choose_between_is_refused():
    with pytest.raises(ValueError, match="Test 1"):
        write_gift("Test", [Question("A ", "cat", ".", ["cat"])])


@pytest.mark.parametrize("seed", range(5))
def test_any_text_is_read_back_as_written(seed):
    rng = random.Random(seed)

    def text():
        return "".join(rng.choices(PIECES, k=rng.randrange(5)))

    for _ in range(100):
        title, questions = text(), []
        for _ in range(3):
            answer, *wrong = rng.sample(sorted({text().strip() for _ in range(30)} - {""}), 4)
            questions.append(Question(text(), answer, text().rstrip(), set(wrong)))
        names, read = zip(*read_gift(write_gift(title, questions)), strict=True)
        assert list(read) == questions
        assert names[0].split() == [*title.split(), "1"]
