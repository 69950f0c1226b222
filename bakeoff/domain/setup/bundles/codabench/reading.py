"""Reads competition.yaml, of any version."""

from typing import Any

import yaml
from pydantic import ValidationError

from bakeoff.domain.setup.bundles import plain
from bakeoff.domain.setup.bundles.codabench import legacy
from bakeoff.domain.setup.bundles.codabench.schema import Competition
from bakeoff.errors import Invalid
from scoring.files.file import shortened
from scoring.language import gettext as _


def parse(source: str, tell: legacy.Tell) -> Competition:
    given = _settings(source)
    # Codabench's first bundles have no version, but only version 2 has tasks.
    version = str(given.get("version") or (2 if "tasks" in given else 1)).removesuffix(".0")
    if version not in ("1", "1.5", "2"):
        message = _("Its version is “{version}”. Versions 1, 1.5 and 2 can be imported.")
        raise refusal(message.format(version=shortened(version)))
    try:
        if version != "2":
            given = legacy.as_version_2(legacy.Competition.model_validate(given), tell)
        return Competition.model_validate(given)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
    shapes = {
        "missing": _("it is missing"),
        "model_type": _("it should be settings, each a name, a colon and a value"),
        "dict_type": _("in version 1 each entry has a name or a number, and no dash before it"),
    }
    reason = shapes.get(problem["type"]) or problem["msg"].removeprefix("Value error, ")
    raise refusal(f"{'.'.join(map(str, problem['loc']))}: {reason}.")


def refusal(message: str) -> Invalid:
    return Invalid(f"competition.yaml: {message}")


def _settings(source: str) -> dict[str, Any]:
    try:
        root = yaml.compose(source, yaml.SafeLoader)
        if isinstance(root, yaml.MappingNode):
            return plain.settings(root, is_foreign=True)
        message = _("It should be a list of settings, such as “title: My competition”.")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        message = _("Line {line} is not valid YAML: {problem}.")
        message = message.format(line=line, problem=shortened(error.problem or "", 100))
    except (yaml.YAMLError, RecursionError):
        message = _("This is not valid YAML. Save it as plain UTF-8 text.")
    raise refusal(message)
