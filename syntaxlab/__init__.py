"""syntaxlab: did this syntax change, and can I trust that?

The public surface is ``__all__`` here and in each subpackage. Subpackages load on first use,
so that ``import syntaxlab`` answers at once.
"""

from syntaxlab.errors import NotebookError, UserError

__version__ = "0.6.0"
__all__ = ["NotebookError", "UserError", "__version__"]
