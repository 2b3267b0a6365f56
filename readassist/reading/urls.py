from django.urls import path

from readassist.reading.views import events, reader

urlpatterns = [
    path("articles/<int:article_id>/", reader.read, name="read"),
    path("readings/<int:reading_id>/lookup", events.look_up, name="look-up"),
    path("readings/<int:reading_id>/known", events.mark_known, name="mark-known"),
    path("readings/<int:reading_id>/not-known", events.unmark_known, name="unmark-known"),
    path("readings/<int:reading_id>/seen", events.see, name="see"),
    path("readings/<int:reading_id>/resumed", events.resume, name="resume"),
    path("readings/<int:reading_id>/highlights", events.toggle_highlights, name="toggle"),
    path("readings/<int:reading_id>/finish", events.finish, name="finish"),
]
