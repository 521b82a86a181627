"""The site: `sphinx-build -W docs build/site`.

The pages and the lessons are written to be read in the repository. This adapts them for Sphinx, and
puts whatever it makes in docs/generated.
"""

import ast
import inspect
import os
import re
from pathlib import Path

import neuralobj
import neuralobj.plots

DOCS = Path(__file__).resolve().parent
ROOT, GENERATED = DOCS.parent, DOCS / "generated"
GALLERIES = {"lessons": "examples/[0-9]*.py", "experiments": "examples/experiments/*.py"}

project = html_title = "neuralobj"
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.viewcode",
    "sphinx_gallery.gen_gallery",
]
exclude_patterns = ["generated/scripts", "generated/*/*.ipynb"]
html_theme, html_show_copyright = "furo", False
myst_enable_extensions, myst_heading_anchors = ["dollarmath"], 3
autodoc_member_order, autodoc_typehints = "bysource", "none"
sphinx_gallery_conf = {
    "examples_dirs": [f"generated/scripts/{name}" for name in GALLERIES],
    "gallery_dirs": [f"generated/{name}" for name in GALLERIES],
    "filename_pattern": ".",
    "within_subsection_order": "FileNameSortKey",
    "matplotlib_animations": True,
    "abort_on_example_error": True,
    "download_all_examples": False,
    "write_computation_times": False,
}


def write(name: str, text: str) -> None:
    path = GENERATED / name
    if not path.exists() or path.read_text("utf-8") != text:  # or Sphinx would redo it
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


def titled(title: str) -> str:
    return f"{title}\n{'=' * len(title)}\n"


def write_galleries() -> None:
    """A script's first line becomes its title, and the rest of its docstring a comment."""
    for gallery, pattern in GALLERIES.items():
        write(f"scripts/{gallery}/GALLERY_HEADER.rst", titled(f"The {gallery}, with their output"))
        for path in ROOT.glob(pattern):
            text = path.read_text("utf-8")
            title, *rest = ast.get_docstring(ast.parse(text)).split("\n")
            number = f"{int(path.name[:2])}. " if gallery == "lessons" else ""
            comment = "".join(f"# {line}".rstrip() + "\n" for line in rest[1:])
            code = text.split('"""', 2)[2].lstrip()
            write(
                f"scripts/{gallery}/{path.name}",
                f'"""\n{titled(number + title)}"""\n\n{comment}{code}',
            )


def write_reference() -> None:
    lines = [titled("Every public name")]
    for module in (neuralobj, neuralobj.plots):
        lines.append(f"{module.__name__}\n{'-' * len(module.__name__)}\n")
        for name in filter(lambda name: callable(getattr(module, name)), module.__all__):
            kind = "class" if isinstance(getattr(module, name), type) else "function"
            options = "\n   :members:\n   :show-inheritance:" * (kind == "class")
            lines.append(f".. auto{kind}:: {module.__name__}.{name}{options}\n")
    write("api.rst", "\n".join(lines))


def write_sources() -> None:
    """A page for each file of code that a page may link to."""
    for path in [*ROOT.glob("neuralobj/**/*.py"), *ROOT.glob("examples/exercises/**/[0-9]*.py")]:
        name = path.relative_to(ROOT).as_posix()
        write(
            f"source/{name[:-3]}.rst",
            f":orphan:\n\n{titled(f'``{name}``')}\n.. literalinclude:: /../{name}\n",
        )
    folder = ROOT / "examples" / "exercises"
    page = "source/examples/exercises"
    items = [
        f"- [{name}]({page}/{name}.rst), and [its answer]({page}/answers/{name}.rst)\n"
        for name in sorted(path.stem for path in folder.glob("[0-9]*.py"))
    ]
    write("exercises.md", (folder / "README.md").read_text("utf-8") + "\n" + "".join(items))


def follow_links_into_the_code(app, docname: str, source: list[str]) -> None:
    here = (DOCS / docname).parent

    def page_for(link: re.Match) -> str:
        target = (here / link[1]).resolve()
        if target.is_relative_to(DOCS):
            return link[0]
        page = GENERATED / "source" / target.relative_to(ROOT).with_suffix(".rst")
        for gallery, pattern in GALLERIES.items():
            if target in ROOT.glob(pattern):
                page = GENERATED / gallery / f"{target.stem}.rst"
        page = GENERATED / "exercises.md" if target.name == "README.md" else page
        return f"]({Path(os.path.relpath(page, here)).as_posix()})"

    source[0] = re.sub(r"\]\((\.\./[^)#]+)\)", page_for, source[0])


def keep_the_layout_of_docstrings(app, what, name, thing, options, lines: list[str]) -> None:
    """They are plain text, in which columns and equations are lined up with spaces."""
    summary, *rest = lines or [""]
    block = ["", ".. code-block:: text", "", *(f"   {line}" for line in rest)] if any(rest) else []
    lines[:] = [re.sub(r"([*|])", r"\\\1", summary).replace("`", "``"), *block, ""]


def show_settings(app, what, name, thing, *_) -> tuple[str, None] | None:
    """Sphinx would show a trainer's `__new__`, which takes anything."""
    if what == "class" and issubclass(thing, neuralobj.Trainer):
        settings = inspect.signature(thing.__init__).parameters.values()
        return f"({', '.join(f'{one.name}={one.default!r}' for one in list(settings)[1:])})", None
    return None


def setup(app) -> None:
    app.connect("autodoc-process-signature", show_settings)
    app.connect("source-read", follow_links_into_the_code)
    app.connect("autodoc-process-docstring", keep_the_layout_of_docstrings)


write_galleries()
write_reference()
write_sources()
