"""Words whose full stop is their own."""

import regex


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These lead into a name or an example, so a sentence never ends with one.
LEADING = words("""
    Mr Mrs Ms Mx Messrs Dr Drs Prof Rev Fr Hon Pres Gov Sen Sens Rep Reps Gen Lt Col Maj Capt Cmdr
    Adm Brig Sgt Cpl Pvt Det Insp Supt Mt Ft v vs cf viz e.g i.e approx
""")
# These may also end a sentence.
TRAILING = words("""
    Jr Sr St Inc Ltd Co Corp Bros Dept Univ Assn Ave Blvd Rd Ph.D etc al
    Jan Feb Apr Jun Jul Aug Sep Sept Oct Nov Dec Calif Fla
""")
# These are ordinary words too, and abbreviations only before a number.
NUMBERING = words("No Nos no Mar Art Fig fig Vol vol Ch ch Sec p pp c ca")

_INITIALS = regex.compile(r"(?:\p{L}\.){2,}|\p{Lu}\.")


def is_abbreviation(word: str) -> bool:
    """Whether a word that ends in a full stop is an abbreviation in any context."""
    return word[:-1] in LEADING or word[:-1] in TRAILING or bool(_INITIALS.fullmatch(word))
