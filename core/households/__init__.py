"""Segments of a household survey: what its columns mean, what each segment is like, and the PRI-MFC paper's study."""
