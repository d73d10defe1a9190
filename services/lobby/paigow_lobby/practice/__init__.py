"""Practice: hands to set with no seat and no chips. It stores nothing."""
