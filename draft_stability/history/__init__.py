"""Reading a repository: its commits, who made them, and the files as they left them."""
