"""The patterns that discovery counts in dependency trees, each against its own envelope."""
