"""The handlers of the lobby's RPCs."""
