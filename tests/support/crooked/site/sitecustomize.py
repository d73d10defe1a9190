"""Makes the table service crooked, in a stack that has this folder on its PYTHONPATH."""

import sys

if "table" in sys.orig_argv:
    import cover_ups  # noqa: F401 - importing it patches the service
    import tricks  # noqa: F401
