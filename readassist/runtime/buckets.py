"""The settings of an S3-compatible storage, which several machines can share."""

import re
from importlib.util import find_spec
from typing import Any

from django.core.exceptions import ImproperlyConfigured


def storage_at(url: str) -> dict[str, Any]:
    """boto3 reads the endpoint and the credentials from its own `AWS_` variables."""
    if not (parts := re.fullmatch(r"s3://([\w.-]+)(?:/([\w./-]*))?", url)):
        raise ImproperlyConfigured("READASSIST_STORAGE_URL must look like s3://BUCKET/PREFIX.")
    if not (find_spec("storages") and find_spec("boto3")):
        raise ImproperlyConfigured("READASSIST_STORAGE_URL needs ReadAssist's `s3` extra.")
    options = {
        "bucket_name": parts[1],
        "location": (parts[2] or "").strip("/"),
        "max_memory_size": 2**23,  # A larger file is read through the disk.
    }
    return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
