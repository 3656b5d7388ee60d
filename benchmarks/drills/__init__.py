"""Breaks real servers while people use them, and then audits the data."""
