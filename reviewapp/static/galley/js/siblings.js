// Tells each card how many other files have its passage.
