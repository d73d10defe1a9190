"""How the log's events reach settlement. `store/projection.py` applies them."""
