"""The structure that core/README.md describes."""
import graphlib
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Each folder of core, with the layers that it may include besides itself.
BELOW = {
    "base": set(),
    "libraries": {"base"},
    "image": {"base", "libraries"},
    "scene": {"base", "image"},
    "input": {"base", "libraries", "image", "scene"},
    "trace": {"base", "image", "scene"},
    "sheet": {"base", "image", "scene", "trace"},
    "diff": {"base", "image", "scene", "trace", "sheet"},
    "bake": {"base", "image", "scene", "trace"},
}


def sources(top):
    return sorted(path.relative_to(ROOT) for path in (ROOT / top).rglob("*")
                  if path.suffix in (".c", ".h", ".cpp"))


def includes(source):
    """The project's headers that a file includes, found as the compiler finds them."""
    for name in re.findall(r'^#include "(.*)"', (ROOT / source).read_text(), re.M):
        places = [folder / name for folder in (source.parent, Path("core"), Path("server"))]
        yield from [place for place in places if (ROOT / place).exists()][:1]


EDGES = [(source, header) for source in sources("core") + sources("server")
         for header in includes(source)]


def test_a_layer_of_core_includes_only_those_below():
    assert {path.parts[1] for path in sources("core") if len(path.parts) > 2} == set(BELOW)
    assert [f"{source} includes {header}" for source, header in EDGES
            if source.parts[0] == "core" and (layer := source.parts[1]) in BELOW
            and (header.parts[0] != "core" or header.parts[1] not in BELOW[layer] | {layer})] == []


def test_no_folders_include_each_other_in_a_circle():
    folders = graphlib.TopologicalSorter()
    for source, header in EDGES:
        if source.parent != header.parent:
            folders.add(str(source.parent), str(header.parent))
    order = list(folders.static_order())  # or it raises an error that lists the circle
    assert order[0] == "core/base"


def test_the_server_includes_only_public_headers():
    interface = Path("core/raypost.h")
    public = {interface, *includes(interface), *sources("core/base")}
    assert [f"{source} includes {header}" for source, header in EDGES
            if source.parts[0] == "server" and header.parts[0] == "core"
            and header not in public] == []


def test_core_names_no_flag_and_no_client():
    manual = (ROOT / "api/raypost.1").read_text().replace("\\-", "-")
    flags = set(re.findall(r"--[a-z][a-z-]+", manual))
    assert {"--max-side", "--missing", "--data-binary"} <= flags
    forbidden = re.compile(rf"(?<![\w(\[])({'|'.join(flags)})\b(?!->)|\bcurl\b|\bmissing=skip\"")
    assert [f"{source}: {found[0]}" for source in sources("core")
            if (found := forbidden.search((ROOT / source).read_text()))] == []
