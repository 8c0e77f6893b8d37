"""The commands that take more than a few calls. With cli.py, this is the only code that prints."""
