"""The handlers of TournamentService."""
