from django.urls import path

from bakeoff.web.views import analyses, boards, comparisons

_BOARD = "tasks/<slug:task>/leaderboards/<slug:phase>/<slug:track>/<slug:corpus>/"

urlpatterns = [
    path("tasks/<slug:task>/leaderboards/", boards.most_fitting, name="boards"),
    path(_BOARD, boards.detail, name="board"),
    path(f"{_BOARD}errors/", analyses.of_board, name="board-errors"),
    path(
        "tasks/<slug:task>/compare/<slug:phase>/<slug:corpus>/", comparisons.compare, name="compare"
    ),
    path(
        "tasks/<slug:task>/analysis/<slug:phase>/<slug:corpus>/<str:key>/",
        analyses.of_run,
        name="analysis",
    ),
]
