"""Log lines without personal data: no address of a page, and no value that an error quotes."""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any

import psycopg
from django.db import OperationalError

# Their messages speak of the machine or of the code. Any other's may quote what someone wrote.
_IMPERSONAL = (
    *(ArithmeticError, AttributeError, ImportError, MemoryError, NameError, OSError),
    *(RuntimeError, TypeError, OperationalError, psycopg.OperationalError),
)


def fields_of(record: logging.LogRecord) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
        "process": record.process,
        "message": record.getMessage(),
    }
    if record.name == "django.security.DisallowedHost":
        return fields | {"message": "A request named a host that is not in READASSIST_URL"}
    if request := getattr(record, "request", None):
        route = f"/{request.resolver_match.route}" if request.resolver_match else "a request"
        status = getattr(record, "status_code", 500)
        fields |= {"message": f"{status} for {route}", "route": route, "status": status}
    elif record.name == "celery.app.trace" and (task := getattr(record, "data", {}).get("name")):
        fields |= {"message": f"{task} failed", "task": task}
    if record.exc_info and (error := record.exc_info[1]):
        fields["error"] = _described(error)
        frames = traceback.extract_tb(error.__traceback__)
        fields["frames"] = [f"{each.filename}:{each.lineno} in {each.name}" for each in frames]
    return fields


def _described(error: BaseException) -> str:
    first_line = str(error).partition("\n")[0] if isinstance(error, _IMPERSONAL) else ""
    return type(error).__name__ + (first_line and f": {first_line}")


class Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(fields_of(record))


class Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = fields_of(record)
        details = [*fields["frames"], fields["error"]] if "error" in fields else []
        return "\n  ".join(["{time} {level} {logger}: {message}".format(**fields), *details])
