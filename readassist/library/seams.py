"""Where the apps above let people see more articles. They register themselves in `ready()`."""

from collections.abc import Callable

from django.db.models import Q

# Each takes a user's id, and picks articles that are neither public nor theirs but open to them.
shared: list[Callable[[int], Q]] = []

# Each picks the articles that were chosen for a user, who is offered them whatever their flags.
chosen: list[Callable[[int], Q]] = []
