"""The help of `--significance`."""

from typing import Any

from typer.core import TyperCommand


class NamingMethods(TyperCommand):
    """Looks the methods up only when its help is asked for, since they import NumPy."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        from scoring.significance.methods import METHODS

        for option in self.params:
            if option.name == "significance":
                option.metavar = "|".join(METHODS)
        super().format_help(ctx, formatter)
