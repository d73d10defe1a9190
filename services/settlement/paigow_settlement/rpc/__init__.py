"""The handlers of settlement's RPCs."""
