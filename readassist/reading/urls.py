from django.urls import path

from readassist.reading.views import events, reader, shelf

urlpatterns = [
    path("", shelf.home, name="home"),
    path("articles/<int:article_id>/", reader.read, name="read"),
    path("readings/<int:reading_id>/", reader.summary, name="summary"),
    path("readings/<int:reading_id>/lookup", events.look_up, name="look-up"),
    path("readings/<int:reading_id>/seen", events.see, name="see"),
    path("readings/<int:reading_id>/highlights", events.toggle_highlights, name="toggle"),
    path("readings/<int:reading_id>/finish", events.finish, name="finish"),
]
