"""Forms for scores that were made elsewhere."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bakeoff.domain.leaderboards.imported import editions
from bakeoff.models import TestSet
from bakeoff.web.forms.base import EditForm, FileField


class TableForm(forms.Form):
    file = FileField(
        label=_("Table"),
        help_text=_(
            "CSV, TSV, Excel or JSON Lines, with the column “run” and a column for each score. "
            "To rate single items, add the column “item”, with their ids or their numbers from 1."
        ),
    )
    lower = forms.CharField(
        label=_("Columns in which less is better"),
        help_text=_("Their names, with commas between. In all others, more is better."),
        required=False,
    )


class RankingForm(EditForm):
    column = forms.ChoiceField(label=_("Ranked by"), widget=forms.RadioSelect, required=False)

    def __init__(self, test_set: TestSet, **kwargs: Any) -> None:
        super().__init__(test_set, **kwargs)
        rubric = test_set.version.rubric
        label = gettext(rubric.metric(test_set.corpus.subtask.ranking_metric).label)
        columns = editions.current(test_set).without(rubric.names).columns
        field = self.fields["column"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [
            ("", gettext("{metric}, the scorer's metric").format(metric=label)),
            *((each.name, each.name) for each in columns),
        ]

    def stored(self) -> dict[str, Any]:
        return {"column": editions.current(self.row).rank_by}
