"""Imports point one way, and `import neuralobj` stays light."""

import re
import subprocess
import sys
from pathlib import Path

import neuralobj

LEVELS = [
    ["validation"],
    ["activations", "losses", "initializers", "metrics"],
    ["network", "layer", "neuron"],
    ["trainers"],
    ["applied"],
    ["study"],
    ["plots"],
    ["command", "sklearn", "__main__", "__init__"],
]


def test_imports_point_down():
    level = {name: place for place, names in enumerate(LEVELS) for name in names}
    package = Path(neuralobj.__file__).parent
    for path in package.rglob("*.py"):
        own, text = path.relative_to(package).parts[0].removesuffix(".py"), path.read_text("utf-8")
        for imported in re.findall(r"from neuralobj\.(\w+)", text):
            assert level[imported] <= level[own], f"{path} imports {imported}"
        assert own == "plots" or "matplotlib" not in text


def test_importing_loads_only_numpy_and_attrs():
    program = "import sys, neuralobj; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    heavy = {"matplotlib", "tqdm", "charset_normalizer", "sklearn", "pandas", "scipy"}
    assert "numpy" in loaded and not heavy & set(loaded)
