"""Claims, and the evidence that they are tied to."""
