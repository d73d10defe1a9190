"""The checks that an export or a receipt must pass."""
