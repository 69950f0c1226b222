"""What a scoring program gets in place of its Docker image. Nothing is installed here."""

import sys

import pytest

from tests.domain.codabench.bundles import read, report, under, version_2

IMAGE = ["numpy==1.26.4", "scikit-learn==1.5.1", "pandas==2.2.3", "scipy==1.11.4"]


def with_program(image="codalab/codalab-legacy:py312", **files):
    own = under("scorer", {name.replace("_", "."): text for name, text in files.items()})
    return read(version_2(lambda given: given.update(docker_image=image)) | own)


def requirements(bundle):
    return bundle.task.subtasks[0].options.get("requirements")


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({"score_py": "import os.path, helper  # import numpy", "helper_py": "import csv"}, None),
        ({"plot_py": "import matplotlib\nprint 'never used'"}, None),
        ({"score_py": "import numpy", "requirements_txt": "numpy==2.0.0"}, None),
        ({"score_py": "from sklearn.metrics import f1_score"}, IMAGE),
        ({"score_py": "import importlib; importlib.import_module('pandas')"}, IMAGE),
        (
            {"score_py": "from lib import a", "lib/a_py": "def f():\n  import yaml, nltk.data"},
            [*IMAGE, "nltk", "pyyaml==6.0.2"],
        ),
        (
            {"metadata_yaml": "command: sh go.sh", "go_sh": "python b.py", "b_py": "import numpy"},
            IMAGE,
        ),
    ],
)
def test_only_a_program_that_imports_packages_gets_the_images(files, wanted):
    bundle = with_program(**files)
    assert requirements(bundle) == wanted
    assert bundle.task.published


def test_an_unknown_module_is_named_and_never_guessed_at():
    bundle = with_program("someone/own:1", score_py="import numpy, torch")
    assert requirements(bundle) == IMAGE
    for said in ("“someone/own:1” is not run", "also imports “torch”", "other versions"):
        assert said in report(bundle)


def test_a_name_that_numpy_dropped_gets_the_last_version_with_it_or_a_warning():
    bundle = with_program("codalab/codalab-legacy:py37", score_py="import numpy as np; np.float")
    is_installable = sys.version_info < (3, 12)
    assert ("numpy==1.23.5" in requirements(bundle)) == is_installable
    assert bundle.task.published == is_installable


def test_what_a_sandbox_may_lack_is_reported():
    bundle = with_program(metadata_yaml="command: Rscript score.R /app/input_data")
    assert "has “Rscript”" in report(bundle)
    assert "mentions “/app/input_data”" in report(bundle)
