"""Note in each notebook that its code is ours, after you have changed it: python -m tests.seal"""

import json
from pathlib import Path

from syntaxlab.commands.running import code_digest

for path in Path(__file__).parent.parent.glob("notebooks/*.ipynb"):
    content = json.loads(path.read_bytes())
    content["metadata"]["syntaxlab"] = code_digest(path)[0]
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
