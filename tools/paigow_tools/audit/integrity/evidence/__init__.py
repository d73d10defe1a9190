"""Turns each hand into a *factor*: a number of at least 0, whose mean is at most 1 in honest play.

Each module says why that mean holds. `wealth` bets on the factors.
"""
