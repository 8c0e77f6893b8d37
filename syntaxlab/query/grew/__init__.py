"""The engine for Grew's requests, on dependency trees."""
