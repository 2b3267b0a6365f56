"""Files that a page hands out."""

from pathlib import PurePath

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(content: bytes, name: str) -> HttpResponse:
    kind = _TYPES.get(PurePath(name).suffix, "application/octet-stream")
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, content_type=kind, headers={"Content-Disposition": disposition})


def file_stem(*parts: str) -> str:
    """Turn people's own words into a file name that any system can store."""
    words = (slugify(part, allow_unicode=True)[:40] for part in parts)
    return "-".join(filter(None, words)) or "readassist"
