"""A personal spam sorter for IMAP accounts."""

__version__ = "0.3.0"
