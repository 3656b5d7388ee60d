"""What runs with Django loaded, in the measured server's own environment."""
