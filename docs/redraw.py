"""Redraw the manual's figures by running the programs that make them.

Name some to redraw only those. crossover.png comes from a benchmark, which takes minutes and
needs scikit-learn.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

root = Path(__file__).resolve().parent.parent
pages = [root / "README.md", *root.glob("docs/**/*.md")]
text = "".join(page.read_text(encoding="utf-8") for page in pages)

names = set(re.findall(r"figures/(\w+)\.(?:png|gif)", text)) - {"playground"}  # a screenshot
for name in sys.argv[1:] or sorted(names):
    print(name, flush=True)
    (program,) = root.glob(f"examples/**/{name}.py")
    subprocess.run(
        [sys.executable, program],
        cwd=root / "docs" / "figures",
        env={**os.environ, "MPLBACKEND": "Agg"},
        check=True,
    )
