"""Git remotes, through the `git` program. Nothing is ever checked out."""
