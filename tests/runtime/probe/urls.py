from django.contrib.auth.models import User
from django.db import connection
from django.http import HttpResponse
from django.urls import path

from readassist.runtime.jobs import kinds
from readassist.runtime.models import JobState
from readassist.runtime.queue import enqueue
from readassist.runtime.views import healthz
from tests.runtime.probe import tasks


def send(request, task, argument):
    enqueue(getattr(tasks, task), argument)
    return HttpResponse()


def submit(request, kind, key, person):
    kinds()[kind].submit(key, User.objects.get_or_create(username=person)[0].pk)
    return HttpResponse()


def cancel(request):
    JobState.objects.all().delete()
    return HttpResponse()


def slow_query(request):
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_sleep(0.2)")
    return HttpResponse()


urlpatterns = [
    path("healthz", healthz),
    path("send/<task>/<argument>", send),
    path("jobs/<kind>/<key>/<person>", submit),
    path("jobs/cancel", cancel),
    path("slow", slow_query),
    path("broken", lambda request: 1 / 0),
]
