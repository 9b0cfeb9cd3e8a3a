"""From a file or a sample to the numbers that are clustered."""
