from django.db import connection
from django.http import HttpResponse
from django.urls import path

from readassist.runtime.queue import enqueue
from readassist.runtime.views import healthz
from tests.runtime.probe import tasks


def send(request, task, argument):
    enqueue(getattr(tasks, task), argument)
    return HttpResponse()


def slow_query(request):
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_sleep(0.2)")
    return HttpResponse()


urlpatterns = [
    path("healthz", healthz),
    path("send/<task>/<argument>", send),
    path("slow", slow_query),
    path("broken", lambda request: 1 / 0),
]
