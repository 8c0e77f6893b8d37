"""What the commands do, where that is more than a few calls. With cli.py, this is the only code that prints."""
