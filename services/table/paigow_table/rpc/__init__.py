"""The handlers of the table service's RPCs."""
