"""The methods that the three papers are compared with."""
