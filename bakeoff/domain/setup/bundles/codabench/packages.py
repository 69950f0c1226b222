"""What stands in for a competition's Docker image, which is never run."""

import re
import sys

from bakeoff.children.competitions.scorers import Survey
from bakeoff.domain.setup.bundles.codabench.work import Work, quoted
from scoring.language import gettext as _

_IMAGE = "codalab/codalab-legacy:py312"
#: As in that image. They go together: on newer ones, scores can change silently.
_NUMPY, _OLD_NUMPY = "numpy==1.26.4", "numpy==1.23.5"
_ALWAYS = ("scikit-learn==1.5.1", "pandas==2.2.3", "scipy==1.11.4")
_WITH_THEM = {"numpy", "sklearn", "pandas", "scipy", "joblib", "threadpoolctl", "dateutil", "pytz"}
#: By module: the rest of that image, then what the older images have from Anaconda.
_IF_IMPORTED = {
    "yaml": "pyyaml==6.0.2",
    "matplotlib": "matplotlib==3.8.4",
    "mpl_toolkits": "matplotlib==3.8.4",
    "pylab": "matplotlib==3.8.4",
    "psutil": "psutil==7.0.0",
    "numba": "numba==0.61.2",
    "Cython": "cython==3.0.12",
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "skimage": "scikit-image",
    "pkg_resources": "setuptools<80",
    **{name: name for name in ("h5py", "jinja2", "jsonschema", "lxml", "networkx", "nltk")},
    **{name: name for name in ("openpyxl", "seaborn", "six", "statsmodels", "sympy", "tqdm")},
}
_OTHER_LANGUAGE = re.compile(r"\b(?:Rscript|perl|java|mono|ruby|julia|octave)\b|\.exe\b")


def requirements(work: Work, path: str, program: Survey, image: str) -> list[str]:
    """Those to give a program that has none of its own."""
    settings = program.settings
    work.tell(_("The Docker image “{image}” is not run.").format(image=image))
    if settings.environment:
        return []
    _check_language(work, path, program)
    if settings.requirements:
        work.tell(_("“{name}” gets the packages of its requirements.txt.").format(name=path))
        return []
    if not program.modules or program.outdated:
        return []
    more = {_IF_IMPORTED[each] for each in program.modules & _IF_IMPORTED.keys()}
    wanted = [_numpy(work, path, program, image), *_ALWAYS, *sorted(more)]
    work.tell(_("“{name}” gets {packages}.").format(name=path, packages=", ".join(wanted)))
    if image != _IMAGE:
        work.tell(_("The image may have other versions. Check that a run scores as it did there."))
    if unknown := sorted(program.modules - _WITH_THEM - _IF_IMPORTED.keys()):
        message = _(
            "“{name}” also imports {modules}. If it needs them, list all its packages in a "
            "requirements.txt beside its metadata, and upload it again under Set-up."
        )
        work.tell(message.format(name=path, modules=quoted(unknown)))
    return wanted


def _numpy(work: Work, path: str, program: Survey, image: str) -> str:
    """Scorers often catch every error, and then give a wrong score where a name is missing."""
    if image == _IMAGE or not program.has_old_numpy:
        return _NUMPY
    if sys.version_info < (3, 12):  # The later ones have no wheel of it.
        return _OLD_NUMPY
    message = _(
        "“{name}” uses a name such as np.float, which NumPy has dropped, so its scores may be "
        "wrong. Write float in its place, and upload it again under Set-up."
    )
    work.hold(message.format(name=path))
    return _NUMPY


def _check_language(work: Work, path: str, program: Survey) -> None:
    if program.outdated:
        message = _(
            "“{name}” is not Python {version} ({files}), and is probably Python 2. Update it, or "
            "ask the site's admin for an environment that runs it, and choose that under Set-up."
        )
        version = "{}.{}".format(*sys.version_info)
        work.hold(message.format(name=path, version=version, files=quoted(program.outdated)))
    elif found := _OTHER_LANGUAGE.search(program.settings.command):
        message = _(
            "The command of “{name}” has “{word}”. If its trial fails, ask the site's admin for "
            "an environment that runs it, and choose that under Set-up."
        )
        work.tell(message.format(name=path, word=found[0]))
