from celery import shared_task
from django.utils import timezone

from readassist.limits.models import Counter


@shared_task
def clear_expired_counters() -> None:
    Counter.objects.filter(expires_at__lte=timezone.now()).delete()
