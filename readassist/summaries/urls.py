from django.urls import path

from readassist.summaries import views

urlpatterns = [
    path("summaries/", views.summaries, name="summaries"),
    path("readings/<int:reading_id>/summary/", views.summarise, name="summary"),
    path("readings/<int:reading_id>/summary/feedback", views.feedback, name="summary-feedback"),
]
