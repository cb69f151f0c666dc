"""One module a paper: its printed figures beside ours."""
