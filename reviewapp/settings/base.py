"""What the other settings are worked out from."""

from pathlib import Path
from urllib.parse import urlsplit

import environ

from reviewapp.environment import data_dir

env = environ.Env()
env.prefix = "GALLEY_"

PACKAGE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = data_dir()

BASE_URL: str = env.str("BASE_URL", "http://127.0.0.1:8000").rstrip("/")
BASE = urlsplit(BASE_URL)
IS_HTTPS = BASE.scheme == "https"
