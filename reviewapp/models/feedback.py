"""What reviewers made of the answers to their threads."""
