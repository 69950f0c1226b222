"""A tiny system: prints a label for each review in a file of JSON Lines."""

import json
import re
import sys
from pathlib import Path

PRAISE = {"delicious", "fresh", "friendly", "good", "great", "lovely", "quick"}

for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
    words = re.findall(r"\w+", json.loads(line)["text"].lower())
    print("positive" if PRAISE.intersection(words) else "negative")
