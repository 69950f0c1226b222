"""The real settings, in a scratch folder. DATABASE_URL decides between PostgreSQL and SQLite."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="bakeoff-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ["BAKEOFF_DATA_DIR"] = _folder
for _name in ("REDIS_URL", "BAKEOFF_URL", "BAKEOFF_S3_BUCKET"):
    os.environ.pop(_name, None)

from bakeoff.settings import *  # noqa: E402, F403
from bakeoff.settings import DATABASES  # noqa: E402

# A file for SQLite, so that threads share it; a name of its own, so that runs can overlap.
_sqlite = "sqlite" in DATABASES["default"]["ENGINE"]
DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test" if _sqlite else f"test_{os.getpid()}"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
