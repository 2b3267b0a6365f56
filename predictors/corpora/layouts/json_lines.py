"""One JSON object a line."""

import json
from collections.abc import Iterable, Iterator

from predictors.corpora.layouts.rows import Row, problem

_ADVICE = "A DLU file has one whole JSON object a line."


def json_rows(lines: Iterable[tuple[str, str]]) -> Iterator[Row]:
    """`lines` has the place and the text of each line that is not blank."""
    return (_row(place, line) for place, line in lines)


def _row(place: str, line: str) -> Row:
    if line.lstrip().startswith("["):
        remedy = "Convert an array of readings with: jq -c '.[]' FILE > NEW_FILE"
        raise problem(place, f"this starts a JSON array. {_ADVICE} {remedy}")
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        cause = f"bad JSON ({error.msg}, column {error.pos + 1}). {_ADVICE}"
        raise problem(place, cause) from None
    except ValueError:
        raise problem(place, "bad JSON (a number has too many digits).") from None
    except RecursionError:
        raise problem(place, "the JSON is nested too deeply.") from None
    if not isinstance(fields, dict):
        raise problem(place, f"not a JSON object. {_ADVICE}")
    return Row(place, fields)
