import wordfreq

from predictors.lexicon import frequency, morphology
from predictors.wordnet import taxonomy


def test_the_short_cut_agrees_with_wordfreq():
    words = [*wordfreq.top_n_list("en", 300_000)[::97], "The", "xqzzyk", "well-known", ""]
    assert [
        word for word in words if frequency.zipf(word) != wordfreq.zipf_frequency(word, "en")
    ] == []


def test_loans_and_cognates_show_in_other_languages():
    assert frequency.foreign_zipf("hotel", ("de", "nl")) > 4
    assert frequency.foreign_zipf("thwart", ("de", "nl")) == 0
    assert frequency.stem_zipf("philosophy", ("es",)) > 4 > frequency.stem_zipf("thwart", ("es",))


def test_a_rare_word_is_traced_to_its_common_parts():
    assert morphology.root_zipf("unhappiness") == frequency.listed_zipf("happy")
    assert morphology.root_zipf("thwart") == frequency.listed_zipf("thwart")
    assert morphology.compound_zipf("raincoat") == frequency.listed_zipf("coat")
    assert morphology.family_zipf("curbs", "curb") > frequency.listed_zipf("curb")


def test_english_spelling_is_likelier_than_noise():
    assert morphology.spelling_likelihood("stration") > morphology.spelling_likelihood("xqzzykvt")


def test_a_first_sense_is_placed_in_wordnet():
    dog, idea = taxonomy.first_sense("dog", "NOUN"), taxonomy.first_sense("idea", "NOUN")
    assert "domestic_dog" in dog.synonyms
    assert (dog.living, dog.concrete, idea.concrete) == (True, True, False)
    assert dog.depth > idea.depth > taxonomy.first_sense("entity", "NOUN").depth == 0
    assert taxonomy.first_sense("hot", "ADJ").has_antonym
    assert taxonomy.first_sense("idea", "VERB") == idea
    assert taxonomy.first_sense("xqzzyk", "NOUN") == taxonomy.Place()
