"""The project's one app."""

from django.apps import AppConfig
from django.utils.translation import gettext

from scoring import language


class BakeoffConfig(AppConfig):
    name = "bakeoff"

    def ready(self) -> None:
        language.use(gettext)
