"""Imports point one way, and `import neuralobj` stays light."""

import graphlib
import inspect
import re
import subprocess
import sys
from pathlib import Path

import neuralobj

LEVELS = [
    ["validation", "overrides", "notebook"],
    ["activations", "per_neuron", "losses", "initializers", "metrics", "scaling", "differences"],
    ["neuron", "layer", "layer_store", "network", "network_store", "cascade", "formula"],
    ["runs"],
    ["trainers"],
    ["data"],
    ["models"],
    ["study"],
    ["plots"],
    ["command", "sklearn", "__main__", "__init__"],
]
PACKAGE = Path(neuralobj.__file__).parent
SOURCES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): path.read_text("utf-8")
    for path in PACKAGE.rglob("*.py")
}
IMPORTS = {name: re.findall(r"from neuralobj\.([\w.]+)", text) for name, text in SOURCES.items()}


def test_imports_point_down():
    level = {name: place for place, names in enumerate(LEVELS) for name in names}
    for module, imports in IMPORTS.items():
        own = module.split(".")[0]
        for imported in imports:
            assert level[imported.split(".")[0]] <= level[own], f"{module} imports {imported}"
        assert own == "plots" or "matplotlib" not in SOURCES[module]


def test_imports_form_no_circle():
    order = list(graphlib.TopologicalSorter(IMPORTS).static_order())  # raises on a circle
    assert order.index("runs.trainer") < order.index("runs.run")


def test_each_file_among_the_trainers_holds_a_trainer():
    kinds = [getattr(neuralobj, name) for name in neuralobj.__all__]
    homes = {k.__module__ for k in kinds if inspect.isclass(k) and issubclass(k, neuralobj.Trainer)}
    for path in PACKAGE.glob("trainers/[a-z]*.py"):
        assert f"neuralobj.trainers.{path.stem}" in homes


def test_importing_takes_no_large_block():
    program = "import numpy, attrs, tracemalloc as t; t.start(); import neuralobj"
    program += "; print(t.get_traced_memory()[1])"
    assert int(subprocess.check_output([sys.executable, "-c", program])) < 10e6


def test_importing_loads_only_numpy_and_attrs():
    program = "import sys, neuralobj.__main__; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    heavy = {"matplotlib", "tqdm", "charset_normalizer", "sklearn", "pandas", "scipy"}
    heavy |= {"python_calamine", "threadpoolctl"}
    assert "numpy" in loaded and not heavy & set(loaded)
