"""Forms as a browser would send them."""

from typing import NamedTuple

from lxml import html


class Form(NamedTuple):
    address: str
    values: dict
    is_htmx: bool


def forms_in(response):
    """Each form that is posted, sign-out aside, as it stands and with its first button."""
    page = response.request["PATH_INFO"]
    for form in html.fromstring(response.text).forms:
        if (form.method == "POST" or form.get("hx-post")) and form.get("id") != "sign-out":
            sent = [(name, value.lstrip("\n")) for name, value in form.form_values()]
            buttons = form.xpath("(.//button)[1][@name]")
            values = {}
            for name, value in sent + [(b.get("name"), b.get("value", "")) for b in buttons]:
                values.setdefault(name, []).append(value)
            values = {name: each if len(each) > 1 else each[0] for name, each in values.items()}
            address = form.get("hx-post") or form.get("action") or page
            yield Form(address, values, "hx-post" in form.attrib)


def values_in(response):
    return next(forms_in(response)).values
