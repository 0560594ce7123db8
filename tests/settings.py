"""The product's settings in a throwaway folder, so that tests never touch a real installation."""

import atexit
import os
import shutil
import tempfile

os.environ["HEADWORD_HOME"] = tempfile.mkdtemp(prefix="headword-tests-")
atexit.register(shutil.rmtree, os.environ["HEADWORD_HOME"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL", "HEADWORD_URL", "HEADWORD_SECRET_KEY"):
    os.environ[name] = os.environ.get(f"TEST_{name}", "")

from headword.settings import *  # noqa: E402, F403
from headword.settings import DATABASES, HOME  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, as in the product, because jobs' heartbeats and live servers open connections of their own.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
else:
    DATABASES["default"]["TEST"] = {"NAME": f"test_{os.getpid()}"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
