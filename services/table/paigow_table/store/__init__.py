"""All of the table service's SQL."""
