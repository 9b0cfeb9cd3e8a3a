"""What can be said about a clustering once it exists."""
