import sys

from syntaxlab.cli import main

sys.exit(main())
