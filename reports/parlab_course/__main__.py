"""Lets `python -m parlab_course` run the command."""

import sys

from .cli import main

sys.exit(main())
