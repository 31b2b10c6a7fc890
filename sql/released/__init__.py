"""How release 0.1.0 worded its requests. Frozen: an edit here makes users pay again for what they have stored.

That release kept a reply under a digest of its request and nothing else. Migration 0002 words the request once more,
to learn what the reply answers and which sources its numbers stand for.
"""

import json
from importlib.resources import files
from typing import Any

WORDING: dict[str, dict[str, Any]] = json.loads((files(__name__) / "wording.json").read_text("utf-8"))
