from django.urls import path

from bakeoff.web.views import boards, comparisons

urlpatterns = [
    path("tasks/<slug:task>/leaderboards/", boards.most_fitting, name="boards"),
    path(
        "tasks/<slug:task>/leaderboards/<slug:phase>/<slug:track>/<slug:corpus>/",
        boards.board,
        name="board",
    ),
    path(
        "tasks/<slug:task>/compare/<slug:phase>/<slug:corpus>/", comparisons.compare, name="compare"
    ),
    path(
        "tasks/<slug:task>/analysis/<slug:phase>/<slug:corpus>/<str:key>/",
        comparisons.analysis,
        name="analysis",
    ),
]
