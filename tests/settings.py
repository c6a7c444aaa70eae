"""The product's settings, with a scratch data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["BERRYPICK_HOME"] = tempfile.mkdtemp(prefix="berrypick-test-")
os.environ.pop("CELERY_BROKER_URL", None)
os.environ.pop("BERRYPICK_URL", None)
# No test, in this process or one that it starts, may reach the real arXiv.
os.environ["BERRYPICK_ARXIV_URL"] = "http://127.0.0.1:9/oai"
atexit.register(shutil.rmtree, os.environ["BERRYPICK_HOME"], ignore_errors=True)

from berrypick.settings import *  # noqa: E402, F403
from berrypick.settings import DATABASES, HOME, INSTALLED_APPS  # noqa: E402

# A file, not memory, so that threads lock it as they do in a real server.
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
DATABASES["default"]["CONN_MAX_AGE"] = 0

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Look static files up on demand: every test client would otherwise list them all.
WHITENOISE_AUTOREFRESH = True
# Django's live server answers for static files itself, and finds them only through this app.
INSTALLED_APPS = [*INSTALLED_APPS, "django.contrib.staticfiles"]
