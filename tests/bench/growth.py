"""What ten times the input costs. Pictures are small, so that the input is what counts."""
import numpy as np

from bench import meshes, samples
from bench.measure import Work, peak_of, time_fresh_server
from bench.meshes import rows
from bench.report import contact_sheet, count, mb, ms, table, times
from bench.samples import scattered, scene, spheres
from support import Server

TRIANGLE = "v -1 0 0\nv 1 0 0\nv 0 1 .5\n"
OUT_OF_LINE = 13


def model(text):
    return Work({"model.obj": text})


def numbered(template, n):
    return "".join(template.format(i=i) for i in range(n))


def each_sphere_after(template, n):
    return "".join(f"{template.format(i=i)}\n{sphere}\n"
                   for i, sphere in enumerate(spheres(n).splitlines()))


def materials(n):
    return scene(each_sphere_after("usemtl m{i}", n), numbered("newmtl m{i}\nKd .8 .3 .2\n", n))


def texture_files(n):
    """Named by paths that lead nowhere, so that each must be searched for."""
    library = numbered("newmtl m{i}\nKd 1\nmap_Kd C:\\art\\{i}\\Map.png\n", n)
    files = {f"maps/{i}/map.png": samples.png(16) for i in range(n)}
    return scene(each_sphere_after("usemtl m{i}", n), library, files)


def model_files(n):
    files = {f"{i}.obj": f"mtllib {i}.mtl\nusemtl own\n{TRIANGLE}f 1 2 3\n" for i in range(n // 2)}
    files |= {f"{i}.mtl": "newmtl own\nKd .8 .3 .2\n" for i in range(n // 2)}
    shapes = scattered("model {}.obj", n // 2).format(*range(n // 2))
    return scene(shapes, files=files)


def painted(n):
    colours = rows("paint %.4f %.4f %.4f\n", np.random.default_rng(7).random((n, 3))).splitlines()
    return scene("".join(f"{a}\n{b}\n" for a, b in zip(spheres(n).splitlines(), colours)))


def nested_uses(n):
    """Each definition is a row of ten of the one before."""
    levels = round(np.log10(n))
    text = "define 0\nsphere 0 0 0 .4\nend\n"
    for level in range(levels):
        steps = np.outer(range(10), np.eye(3)[level % 3]) * 11 ** (level // 3)
        row = rows(f"use {level}\ntranslate %g %g %g\n", steps)
        text += f"define {level + 1}\n{row}end\n"
    return scene(text + f"use {levels}\n")


def polygons(outline):
    """A stack of 50 faces."""
    n = len(outline)
    face = "f " + " ".join(map(str, range(-n, 0))) + "\n"
    return model("".join(rows(f"v %.6f %.6f {z / 100}\n", outline) + face for z in range(50)))


def ring(radii, turns=1):
    angles = np.linspace(0, 2 * np.pi * turns, len(radii), endpoint=False)
    return np.stack([radii * np.cos(angles), radii * np.sin(angles)], 1)


def spiral(n):
    radii = np.linspace(0.2, 1, n // 2)
    return np.vstack([ring(radii + 0.03, 10), ring(radii, 10)[::-1]])


def around_one_point(n, face):
    rim = rows("v %.7f 0 %.7f\n", ring(np.ones(n + 1)))
    return model("v 0 1 0\nv 0 -1 0\n" + rim + rows(face, np.arange(n)[:, None] + [3, 4]))


def slivers(n):
    """Long, thin and crossing, so that their boxes all overlap."""
    ends = meshes.unit(np.random.default_rng(6).normal(size=(n, 2, 3)))
    corners = np.hstack([ends[:, 0], ends[:, 1], ends[:, 1] + 0.003])
    return model(rows("v %.5f %.5f %.5f\n" * 3 + "f -3 -2 -1\n", corners))


def nested_scales(n):
    """Crowded towards a point over nine decades, which makes a lopsided tree."""
    sizes = np.geomspace(1, 1e-9, n)[:, None]
    return scene(rows("sphere %.6g %.6g %.6g %.6g\n", samples.places(n) * sizes))


def texels(n, form):
    image = samples.encoded(samples.texture(round(n ** 0.5)), form, compress_level=1)
    return scene("sphere\n", "Ka 1\nKd 1\nmap_Kd map\n", {"map": image})


def cloud(points):
    return Work({"model.ply": meshes.Mesh(points, np.zeros((0, 3))).points_ply()})


def build_items(n, distinct):
    part = meshes.blob(20)
    objects = "".join(part.threemf_object(i) for i in range(n if distinct else 1))
    items = rows('<item objectid="%d" transform=".02 0 0 0 .02 0 0 0 .02 %.4f %.4f %.4f"/>',
                 np.column_stack([np.arange(n) * distinct, samples.places(n)[:, :3]]))
    return Work({"model.3mf": meshes.package(objects, items)})


# Each input's usual size, and how to make it in any size.
INPUTS = {
    "spheres": (30_000, lambda n: scene(spheres(n))),
    "turned cubes": (20_000, lambda n: scene(scattered("cube", n))),
    "planes": (100, lambda n: scene(samples.planes(n))),
    "instances": (10_000, lambda n: scene(scattered("model part.obj", n),
                                          files={"part.obj": samples.obj(meshes.blob, 180)})),
    "transforms of one shape": (30_000, lambda n: scene(
        "cube\n" + "rotate 1 1 2 3\n" * n + "scale .5\n")),
    "lights": (25, lambda n: scene(spheres(100), lights=samples.lamps(n))),
    "materials": (10_000, materials),
    "painted spheres": (30_000, painted),
    "shapes from nested uses": (10_000, nested_uses),
    "definitions": (10_000, lambda n: scene(numbered("define d{i}\ncube\nend\n", n) + "use d0\n")),
    "includes of one file": (3000, lambda n: scene(scattered("group\ninclude part.inc\nend", n),
                                                   files={"part.inc": "cube\n"})),
    "texture files": (400, texture_files),
    "texture files in a zip": (400, lambda n: samples.zipped(texture_files(n))),
    "model and MTL files": (400, model_files),
    "OBJ triangles": (100_000, lambda n: samples.model(meshes.blob, n)),
    "shuffled OBJ triangles": (100_000, lambda n: samples.model(meshes.heap, n)),
    "STL triangles": (100_000, lambda n: Work({"model.stl": meshes.knot(n).binary_stl()})),
    "PLY triangles": (100_000, lambda n: Work({"model.ply": meshes.knot(n).binary_ply()})),
    "3MF triangles": (100_000, lambda n: Work({"model.3mf": meshes.knot(n).threemf()})),
    "3MF objects": (1000, lambda n: build_items(n, distinct=True)),
    "3MF items": (10_000, lambda n: build_items(n, distinct=False)),
    "bytes of an XML comment": (10**6, lambda n: Work({"model.3mf": meshes.package(
        f"<!--{'>' * n}-->{meshes.blob(20).threemf_object()}")})),
    "points of a surface": (200_000, lambda n: cloud(meshes.blob(2 * n).points)),
    "points in a volume": (200_000, lambda n: cloud(samples.places(n)[:, :3])),
    "coincident points": (200_000, lambda n: cloud(np.zeros((n, 3)))),
    "corners of discs": (400, lambda n: polygons(ring(np.ones(n)))),
    "corners of stars": (400, lambda n: polygons(ring(np.resize([1, 0.5], n)))),
    "corners of spirals": (400, lambda n: polygons(spiral(n))),
    "PNG texels": (10**6, lambda n: texels(n, "PNG")),
    "JPEG texels": (10**6, lambda n: texels(n, "JPEG")),
    "texels under the studio look": (10**6, lambda n: texels(n, "PPM").having(look="studio")),
    "coincident spheres": (1000, lambda n: scene("sphere\n" * n)),
    "coincident glass spheres": (100, lambda n: scene("sphere\n" * n, samples.GLASS)),
    "nested see-through spheres": (20, lambda n: scene(
        rows("sphere 0 0 0 %.6f\n", np.linspace(1, 0.1, n)), samples.PAINT + "d .02\n")),
    "spheres over nine decades": (10_000, nested_scales),
    "coincident triangles": (1000, lambda n: model((TRIANGLE + "f -3 -2 -1\n") * n)),
    "triangles without area": (30_000, lambda n: model(TRIANGLE + "f 1 2 3\n" + "f 1 1 2\n" * n)),
    "triangles at one corner": (2000, lambda n: around_one_point(n, "f 1 %d %d\n")),
    "triangles at one edge": (1000, lambda n: around_one_point(n, "f 1 2 %d\nf 2 1 %d\n")),
    "crossing slivers": (1000, slivers),
    "unknown keywords": (30_000, lambda n: model(TRIANGLE + "f 1 2 3\n" + numbered("k{i} 1\n", n))),
}


def marked(ratio):
    return f"**{times(ratio)}**" if ratio > OUT_OF_LINE else times(ratio)


def run(bench):
    with Server() as server:
        idle = peak_of(server)
    lines, pictures = [], {}
    for name, (usual, make) in bench.chosen(INPUTS):
        usual, costs = usual // 10 if bench.quick else usual, []
        for n in usual, 10 * usual:
            work, folder = make(n).having(size=64), bench.folder("growth", name, str(n))
            work.write(folder)
            cost, png = time_fresh_server(work, bench.runs(3))
            costs.append(cost)
            pictures[name] = folder.with_suffix(".png")
            pictures[name].write_bytes(png)
        one, ten = costs
        lines.append([name, count(usual), ms(one.seconds), ms(ten.seconds),
                      marked(ten.seconds / one.seconds), mb(one.peak - idle), mb(ten.peak - idle),
                      marked((ten.peak - idle) / max(one.peak - idle, 1e6))])
    contact_sheet(pictures, bench.folder("growth"))
    yield table(["Input:", "n", "ms at n", "at 10n", "Time", "MB at n", "at 10n", "Memory"], lines)
