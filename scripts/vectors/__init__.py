"""Makes the vectors that another verifier is tested with."""
