"""Measures how accurately `deedbook review` checks claims, on labelled turns."""
