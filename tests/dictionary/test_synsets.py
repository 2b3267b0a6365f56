import pytest

from predictors.wordnet.network import all_synsets, split_gloss


@pytest.mark.parametrize(
    ("gloss", "definition", "examples"),
    [
        ("a dog; a hound", "a dog; a hound", ()),
        ('go; move; "we went"; "they go"', "go; move", ("we went", "they go")),
        ('calm: "a calm sea"- A. Writer', "calm", ("a calm sea",)),
        ('as in the word "cat"; "a short vowel', 'as in the word "cat"', ("a short vowel",)),
        ("followed by `of'", "followed by ‘of’", ()),
    ],
)
def test_a_gloss_is_split_from_its_examples(gloss, definition, examples):
    assert split_gloss(gloss) == (definition, examples)


def test_all_of_wordnet_is_read():
    by_id = {synset.id: synset for synset in all_synsets()}
    assert len(by_id) == 117_659
    assert all(synset.definition for synset in by_id.values())
    assert by_id["02084071-n"].words == ("dog", "domestic dog", "Canis familiaris")
    people = {word for synset in by_id.values() if synset.is_person for word in synset.words}
    assert "Sophocles" in people
    assert not {"baker", "Kenya"} & people
