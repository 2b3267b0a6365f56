"""Where the apps above let people see more articles. They register themselves in `ready()`."""

from collections.abc import Callable
from typing import Any

from django.db.models import Q, QuerySet

# Each takes a user's id, and picks articles that are open to them through every edit.
shared: list[Callable[[int], Q]] = []

# Each gives the ids of single versions that a user may read, whatever was edited since.
granted: list[Callable[[int], "QuerySet[Any, Any]"]] = []

# Each picks the articles that were chosen for a user, who is offered them whatever their flags.
chosen: list[Callable[[int], Q]] = []
