"""Every rate of the site. A whole school may share an address, so none is tight on an address."""

from django.utils.translation import gettext_lazy as _

from readassist.limits.counting import Rate

_WRONG = _("There were too many wrong tries.")
_LOCKED = _("There were too many wrong tries. If you are in a class, your teacher can let you in.")

# Wrong passwords or recovery codes, for one account.
GUESSES_IN_BROWSER = Rate("guesses in a browser", 8, 15, _WRONG)
GUESSES_AT_ADDRESS = Rate("guesses at an address", 40, 15, _LOCKED)
GUESSES_AT_SUSPECT_ADDRESS = Rate(GUESSES_AT_ADDRESS.name, 4, 15, _LOCKED)
GUESSES_ANYWHERE = Rate("guesses anywhere", 80, 15, _LOCKED)
OWN_PASSWORD = Rate("own password", 8, 15, _WRONG)
# For all accounts. Past this an address is suspect, but is not refused.
MISSES_AT_ADDRESS = Rate("misses at an address", 1000, 15)
# A teacher ending a pupil's wait, which must not become a way of guessing without end.
UNLOCKS = Rate("unlocks", 5, 15)

# Wrong join codes, by an account or else a browser.
JOIN_CODES = Rate("join codes", 10, 15, _WRONG)
STRANGERS_JOIN_CODES = Rate(
    "strangers' join codes",
    1000,
    15,
    _("Many wrong codes came from your network. Your code will work if you sign in first."),
)

SIGN_UPS_IN_BROWSER = Rate("sign-ups in a browser", 40, 60)
SIGN_UPS_AT_ADDRESS = Rate(
    "sign-ups at an address", 2000, 60, _("Many accounts were just made on your network.")
)
TRIED_WORDS_IN_BROWSER = Rate("tried words in a browser", 60, 1)
TRIED_WORDS_AT_ADDRESS = Rate(
    "tried words at an address", 2000, 1, _("Many people on your network are trying this.")
)

# For each account.
PASTES = Rate("pastes", 20, 10)
SUMMARIES = Rate("summaries", 30, 10)
TEACHERS_TEXTS = Rate("teachers' texts", 60, 10)
LISTS = Rate("word lists and rosters", 30, 10)
DOWNLOADS = Rate("downloads", 60, 10)
OWN_DATA = Rate("own data", 5, 10)
BUNDLES = Rate("bundles", 20, 60)
API = Rate("API", 120, 1)
