from django import forms
from django.utils.translation import gettext_lazy as _

from predictors.errors import InputError
from readassist.library.importers.drafts import full_address
from readassist.library.importers.fetching import checked_address
from readassist.library.models import Feed

MOST_ARTICLES = 1_000_000


def feed_address(written: str) -> str:
    """Check a feed's address, and return its one spelling."""
    address = checked_address(full_address(written.strip())).url
    return checked_address(address).url  # Escaping may have made it too long.


class FeedForm(forms.Form):
    url = forms.CharField(
        label=_("The address of an RSS or Atom feed"),
        widget=forms.TextInput({"inputmode": "url", "autocomplete": "off"}),
    )

    def clean_url(self) -> str:
        try:
            url = feed_address(self.cleaned_data["url"])
        except InputError as error:
            cause = str(error)
            raise forms.ValidationError(f"{cause[0].upper()}{cause[1:]}.") from None
        if Feed.objects.filter(url=url).exists():
            raise forms.ValidationError(_("The site follows this feed already."))
        return url


class ArchiveForm(forms.Form):
    limit = forms.IntegerField(
        label=_("How many of the newest articles?"),
        help_text=_("Leave it empty for all of them, which takes a long time."),
        min_value=1,
        max_value=MOST_ARTICLES,
        required=False,
        initial=200,
    )
