"""All that the site holds about a person, as one JSON file."""

import base64
import json
from collections.abc import Iterator
from typing import IO, Any

from django.core.serializers.json import DjangoJSONEncoder

from predictors.text import Span
from readassist.accounts.models import User
from readassist.library.models import document_of
from readassist.privacy.holdings import HOLDINGS, Holding
from readassist.reading.log import consistent_view


class Encoder(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        return (
            base64.b64encode(o).decode()
            if isinstance(o, bytes | memoryview)
            else super().default(o)
        )


def write_data(user: User, file: IO[bytes]) -> None:
    """A list for each holding, with a row a line, in bounded memory."""
    with consistent_view():
        for place, (name, holding) in enumerate(HOLDINGS.items()):
            file.write(f'{"," if place else "{"}\n"{name}": ['.encode())
            for number, row in enumerate(_rows(holding, user)):
                line = json.dumps(row, cls=Encoder, ensure_ascii=False)
                file.write(f"{',' if number else ''}\n  {line}".encode())
            file.write(b"]")
    file.write(b"\n}\n")


def _rows(holding: Holding, user: User) -> Iterator[dict[str, Any]]:
    columns = [
        each.attname for each in holding.model._meta.fields if each.attname not in holding.without
    ]
    rows = holding.model._default_manager.filter(**{holding.person: user.pk}).order_by("pk")
    for row in rows.values(*columns, *holding.also).iterator(500):
        # An event names its word only by position.
        if (version := row.pop("reading__version", None)) and row["end"]:
            row["text"] = Span(document_of(version), row["start"], row["end"]).text
        yield row
