"""The networks that syntaxlab trains, and their folders. Nothing here is public.

`settings`, `folder`, `devices` and `batches` load without PyTorch.
"""
