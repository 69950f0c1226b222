"""The example plug-in of release 1.0.0, whose folder has no name that Python can import."""

import runpy
from pathlib import Path

FOLDER = Path(__file__).parent / "1.0.0/labels"

_module = runpy.run_path(str(FOLDER / "bakeoff_labels.py"))
Labels, LabelOptions = _module["Labels"], _module["LabelOptions"]
