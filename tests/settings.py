"""The product's settings, in a throwaway data folder. DATABASE_URL chooses PostgreSQL."""

import os
import tempfile

_folder = tempfile.TemporaryDirectory(prefix="thetahat-tests-")
os.environ["THETAHAT_DATA_DIR"] = _folder.name
os.environ.pop("THETAHAT_URL", None)

from courseapp.settings import *  # noqa: E402, F403
from courseapp.settings import DATA_DIR, DATABASES, SQLITE, STATIC_ROOT  # noqa: E402

if DATABASES["default"]["ENGINE"] == SQLITE["ENGINE"]:
    # On disk, so that concurrent requests lock as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}

del STATIC_ROOT  # assets are served from their source
STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = True
