"""The gateway's gRPC side, which passes calls on to the services."""
