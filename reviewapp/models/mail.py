"""Mail preferences, and mail that came in."""
