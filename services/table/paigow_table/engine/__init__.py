"""Live tables, with their watchers, timers and remembered requests. It knows no SQL or gRPC."""
