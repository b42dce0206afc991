"""Builds that catch a fault where it happens, and what they leave behind."""
