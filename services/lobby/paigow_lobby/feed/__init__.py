"""How the log's events reach the lobby. `store/projection.py` applies them."""
