"""Galley's settings, with one more page."""

from reviewapp.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.speed.inside.urls"
