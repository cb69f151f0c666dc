"""Findings about runs, and the pictures and pages that show any finding."""
