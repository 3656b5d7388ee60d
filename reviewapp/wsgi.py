import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewapp.settings")
application = get_wsgi_application()

get_resolver().reverse_dict  # noqa: B018 - imports every view before the fork, so that processes share them
gc.freeze()  # or the collector would write to those pages, and unshare them
gc.set_threshold(10_000)  # a request makes thousands of objects, and nearly all are freed without it
