import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from predictors.lexicon import is_familiar

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "readassist.settings")

application = get_wsgi_application()

# The first learner should not wait for the views and the word list to load.
get_resolver().reverse_dict  # noqa: B018
is_familiar("word")
# Nor should any wait while the collector searches all that for cycles.
gc.freeze()
# Reading one article's tokens would otherwise start a collection, which finds nothing.
gc.set_threshold(20_000)
