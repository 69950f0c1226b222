from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bakeoff.models import Announcement, Corpus, Page, Phase, Task, Track
from bakeoff.web.forms.base import MARKDOWN, FileField, RowForm, WallTimeField, ZonedForm
from scoring.registry import get_kind, kind_names

_SLUG = _("Letters, digits and hyphens, for addresses and scripts. Changing it breaks old links.")
_NO_LIMIT = _("For each team and board. Leave it empty for no limit.")
_METHODS = {
    "binomial": _("The 2005 rule: binomial intervals that do not overlap"),
    "bootstrap": _("Paired bootstrap, p < 0.05"),
}


class TaskForm(RowForm):
    model = Task
    names = ["title", "slug", "description", "registration"]
    help = {"slug": _SLUG, "description": MARKDOWN}


class NewTaskForm(TaskForm):
    kind = forms.ChoiceField(
        label=_("Kind"),
        choices=lambda: [(name, gettext(get_kind(name).title)) for name in kind_names()],
        help_text=_("This decides how runs are scored, and cannot be changed later."),
    )


class BundleForm(forms.Form):
    file = FileField(
        label=_("Bundle"), help_text=_("A zip that holds task.yaml, or the 2005 release.")
    )
    slug = forms.SlugField(
        label=_("Short name"),
        max_length=50,
        required=False,
        help_text=_("In place of the bundle's own, such as for next year's edition."),
    )


class ScoringForm(forms.Form):
    """The ranking, and a field for each option that the task's kind declares."""

    def __init__(self, task: Task, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        kind = task.kind
        self.fields["metric"] = forms.ChoiceField(
            label=_("Rank by"),
            choices=[(each.name, gettext(each.label)) for each in kind.metrics if each.ranks],
            initial=task.ranking_metric,
        )
        self.fields["significance"] = forms.ChoiceField(
            label=_("Significance method"),
            choices=[(name, _METHODS[name]) for name in kind.significance],
            initial=task.significance,
        )
        for name, schema in kind.options.model_json_schema()["properties"].items():
            self.fields[f"option-{name}"] = _option_field(schema, task.options.get(name))

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        typed = {key: data.pop(key) for key in list(data) if key.startswith("option-")}
        options = {key.removeprefix("option-"): x for key, x in typed.items() if x != ""}
        return data | {"options": options}


def _option_field(schema: dict[str, Any], value: object) -> forms.Field:
    common: dict[str, Any] = {"label": gettext(schema.get("title", "")), "initial": value}
    if description := schema.get("description"):
        common["help_text"] = gettext(description)
    if "enum" in schema:
        return forms.ChoiceField(choices=[(each, each) for each in schema["enum"]], **common)
    if schema.get("type") == "boolean":
        return forms.BooleanField(required=False, **common)
    return forms.CharField(required=False, **common)


class PageForm(RowForm):
    model = Page
    names = ["title", "slug", "body"]
    help = {"slug": _SLUG, "body": MARKDOWN}


class TrackForm(RowForm):
    model = Track
    names = ["name", "slug", "kind", "rules"]
    help = {"slug": _SLUG, "rules": MARKDOWN}


class CorpusForm(RowForm):
    model = Corpus
    names = ["name", "slug", "description", "licence"]
    help = {
        "slug": _SLUG,
        "description": MARKDOWN,
        "licence": _("People must accept this before they download the corpus's data."),
    }

    training = FileField(
        label=_("Training data"),
        required=False,
        help_text=_("Participants can download it. A new file replaces the present one."),
    )


class PhaseForm(RowForm, ZonedForm):
    """Who sees results is asked of a new phase only. Later it belongs to the release page."""

    model = Phase
    names = ["name", "slug", "opens", "closes", "runs_total", "runs_per_day", "results", "primary"]
    help = {"slug": _SLUG, "runs_total": _NO_LIMIT, "runs_per_day": _NO_LIMIT}

    opens = WallTimeField(label=_("Opens"), required=False, help_text=_("Empty: from the start."))
    closes = WallTimeField(label=_("Closes"), required=False, help_text=_("Empty: never."))
    primary = forms.ChoiceField(
        label=_("Default primary run"),
        required=False,
        choices=[("", _("The latest in a blind phase, else the best")), *Phase.Primary.choices],
        help_text=_("Which run counts for a team that picks none."),
    )

    def __init__(self, row: Phase | None = None, **kwargs: Any) -> None:
        super().__init__(row, **kwargs)
        self.order_fields(["name", "slug", "opens", "closes", "zone"])
        if row:
            del self.fields["results"]


class ReleaseForm(RowForm):
    model = Phase
    names = ["results", "anonymous", "gold_released", "post_evaluation"]
    help = {
        "anonymous": _("Others see aliases in place of team names, run names and descriptions."),
        "gold_released": _(
            "Whoever has accepted a corpus's licence can download its gold and read error analyses."
        ),
        "post_evaluation": _("Once results are frozen, later runs are scored and shown apart."),
    }


class DataForm(forms.Form):
    gold = FileField(label=_("Gold"), required=False)
    input = FileField(
        label=_("Test input"),
        required=False,
        help_text=_("What systems are run on. Without it, the input is derived from the gold."),
    )

    def __init__(self, *, is_new: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields["gold"].required = is_new
        if not is_new:
            self.fields["input"].help_text = _("A file that you leave out stays as it is.")


class AnnouncementForm(RowForm):
    model = Announcement
    names = ["title", "body"]
    help = {"body": MARKDOWN}
