"""`python -m benchmarks.speed.inside MODULE ARGUMENT...` calls that module's `main`."""

import importlib
import sys

import django

django.setup()
importlib.import_module(f"{__package__}.{sys.argv[1]}").main(*sys.argv[2:])
