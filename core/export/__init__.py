"""Results to take away: the labelled table, the report, and a script that repeats the work."""
