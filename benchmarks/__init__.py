"""Measurements beside the peers. Run them from the top of the repository; see docs/."""
