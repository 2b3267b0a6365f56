from django import template

from readassist.accounts.models import User
from readassist.research.models import Export

register = template.Library()


@register.inclusion_tag("research/withdrawn.html", takes_context=True)
def withdrawn_exports(context: template.Context, user: User) -> dict[str, object]:
    """Tell a researcher which of their copies hold someone who has withdrawn."""
    exports = Export.objects.to_replace_by(user).order_by("-pk")
    return {"exports": list(exports), "csrf_token": context.get("csrf_token")}
