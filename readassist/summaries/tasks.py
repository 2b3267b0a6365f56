import logging

from celery import shared_task
from django.db import OperationalError

from readassist.runtime.crashes import attempt
from readassist.summaries.feedback import feedback_on
from readassist.summaries.models import Summary

logger = logging.getLogger(__name__)


@shared_task
def review_waiting() -> None:
    while summary := Summary.objects.waiting().order_by("written_at").first():
        try:
            with attempt(f"reviewing summary {summary.pk}"):
                feedback = feedback_on(summary)
        except OperationalError:
            raise
        except Exception:
            logger.exception("Cannot review the %s", summary)
            feedback = {}
        # The learner may have sent another meanwhile.
        Summary.objects.filter(pk=summary.pk, text=summary.text).update(feedback=feedback)
