"""The public RPCs over plain HTTP, by the Connect protocol and gRPC-Web."""
