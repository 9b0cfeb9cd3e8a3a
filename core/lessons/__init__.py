"""Lessons: the steps that a fitted estimator took, as pictures and sentences for the player to show."""
