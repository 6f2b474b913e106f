"""Every feature, small and large, over HTTP and on the command line."""
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bench import meshes, samples
from bench.measure import Failure, Work, time_fresh_server, time_render
from bench.meshes import rows
from bench.report import contact_sheet, mb, ms, table
from bench.samples import (GLASS, MIRROR, PAINT, dressed_model, encoded, model, png, scattered,
                           scene, spheres, texture, textured_model)


class Scale(NamedTuple):
    name: str
    pixels: int
    shapes: int
    triangles: int
    texels: int  # a side
    few: int  # lights or planes, and a third of a folder's models


SCALES = [Scale("small", 256, 20, 2000, 256, 3), Scale("large", 1024, 20_000, 200_000, 2048, 20)]


def shapes(shape, **options):
    return lambda s: scene(scattered(shape, s.shapes, **options))


def balls(material=PAINT, files=None, **options):
    return scene(spheres(20), material, files, **options)


def mapped(line, kind="color", base=PAINT):
    return lambda s: balls(f"{base}{line} map\n", {"map": png(s.texels, kind)})


def stored_as(form, mode="RGB", **settings):
    return lambda s: balls(f"{PAINT}map_Kd map\n",
                           {"map": encoded(texture(s.texels).convert(mode), form, **settings)})


def painted_model(s):
    mesh = meshes.knot(s.triangles)
    points = rows("v %.6f %.6f %.6f %.3f %.3f %.3f\n", np.hstack([mesh.points, abs(mesh.points)]))
    return Work({"model.obj": points + rows("f %d %d %d\n", mesh.triangles + 1)})


def quad_model(s):
    mesh = meshes.knot(s.triangles)
    quads = mesh.triangles.reshape(-1, 6)[:, [0, 1, 2, 5]] + 1
    return Work({"model.obj": rows("v %.6f %.6f %.6f\n", mesh.points)
                 + rows("f %d %d %d %d\n", quads)})


def knot(s):
    return model(meshes.knot, s.triangles)


def at_half_the_side(material):
    return lambda s: dressed_model(s.triangles, material).having(size=s.pixels // 2)


def retyped(change):
    return lambda s: Work({"model.obj": change(knot(s).files["model.obj"])})


def textured(s):
    return textured_model(s.triangles, s.texels // 2)


def folder_of_models(s):
    return Work({f"models/{i}.obj": samples.obj(meshes.knot, 2000) for i in range(3 * s.few)},
                {"size": 256})


FEATURES = {
    "spheres": lambda s: scene(spheres(s.shapes)),
    "ellipsoids": shapes("sphere", stretch=(1.3, 1, 0.6)),
    "squares": shapes("square"),
    "cubes": shapes("cube", stretch=0.7 * np.ones(3)),
    "cylinders": shapes("cylinder"),
    "cones": shapes("cone", stretch=(1, 1, 2)),
    "triangles": shapes("triangle -1 -1 0 1 -1 0 0 1 0"),
    "instances": lambda s: scene(scattered("model part.obj", s.shapes),
                                 files={"part.obj": samples.obj(meshes.blob, 500)}),
    "planes": lambda s: scene(samples.planes(s.few) + spheres(20)),
    "20 balls": lambda s: balls(),
    "20 balls, ambient light only": lambda s: balls(lights=""),
    "20 balls, many lights": lambda s: balls(lights=samples.lamps(s.few)),
    "20 balls, sun": lambda s: balls(lights="sun -3 5 4 .6 .6 .6\nsun 4 3 2 .4 .4 .4\n"),
    "20 balls, studio look": lambda s: balls().having(look="studio"),
    "mirrors": lambda s: balls(MIRROR),
    "glass": lambda s: balls(GLASS),
    "see-through": lambda s: balls(PAINT + "d .5\n"),
    "map_Ka": mapped("map_Ka"),
    "map_Kd": mapped("map_Kd"),
    "map_Kd, bicubic": lambda s: mapped("map_Kd")(s).having(filter="bicubic"),
    "map_Ke": mapped("Ke .5\nmap_Ke"),
    "map_Ks": mapped("map_Ks", base=MIRROR),
    "map_Ns": mapped("Ns 1\nmap_Ns", base=MIRROR),
    "map_d, cut-outs": mapped("map_d", "holes"),
    "bump, heights": mapped("bump", "grey"),
    "bump, normals": mapped("bump"),
    "norm": mapped("norm", "normals"),
    "palette PNG texture": stored_as("PNG", "P", compress_level=3),
    "JPEG texture": stored_as("JPEG", quality=90),
    "progressive JPEG texture": stored_as("JPEG", quality=90, progressive=True),
    "P6 texture": stored_as("PPM"),
    "P3 texture": stored_as("P3"),
    "1 sample": lambda s: balls().having(samples=1),
    "16 samples": lambda s: balls().having(samples=16),
    "960×540 and 4K": lambda s: balls().having(width=s.pixels * 15 // 4, size=s.pixels * 15 // 4,
                                               height=s.pixels * 135 // 64),
    "compression=small": lambda s: balls().having(compression="small"),
    "background=transparent": lambda s: balls().having(background="transparent"),
    "OBJ": knot,
    "OBJ in a scene": lambda s: scene("model model.obj\n", files=knot(s).files),
    "OBJ, no floor shadow": lambda s: knot(s).having(shadow="false"),
    "OBJ, orthographic": lambda s: knot(s).having(projection="orthographic"),
    "OBJ, quads": quad_model,
    "OBJ, shuffled": lambda s: model(meshes.heap, s.triangles),
    "OBJ, CRLF": retyped(lambda data: data.replace(b"\n", b"\r\n")),
    "OBJ, UTF-16": retyped(lambda data: data.decode().encode("utf-16")),
    "OBJ, vertex colours": painted_model,
    "OBJ, normals": lambda s: dressed_model(s.triangles, PAINT),
    "OBJ, mirror, half the side": at_half_the_side(MIRROR + "illum 3\n"),
    "OBJ, glass, half the side": at_half_the_side(GLASS + "Kd .05\nillum 7\n"),
    "OBJ, see-through": lambda s: dressed_model(s.triangles, PAINT + "d .5\n"),
    "OBJ, cut-outs": lambda s: textured_model(s.triangles, s.texels // 2, "holes"),
    "binary STL": lambda s: Work({"model.stl": meshes.knot(s.triangles).binary_stl()}, {"up": "y"}),
    "ASCII STL": lambda s: Work({"model.stl": meshes.knot(s.triangles).text_stl()}, {"up": "y"}),
    "OBJ as a raw body": lambda s: replace(knot(s), sent_as="raw"),
    "textured OBJ": textured,
    "textured OBJ in a zip": lambda s: samples.zipped(textured(s)),
    "textured OBJ in a tar.gz": lambda s: samples.tarred(textured(s)),
    "textured OBJ in JSON, base64": lambda s: replace(textured(s), sent_as="json"),
    "textured OBJ, progress events": lambda s: replace(textured(s), sent_as="events"),
    "folder of 9 and 60 models": folder_of_models,
}


def measure(work, folder, runs):
    """The costs over HTTP and as a command, or None where there is no such way."""
    path, picture = work.write(folder), folder.with_suffix(".png")
    request = command = None
    if work.sent_as == "form":
        command = time_render(path, picture, runs, work.options, cwd=folder)
    if not path.is_dir():
        request, served = time_fresh_server(work, runs)
        if command and served != picture.read_bytes():
            raise Failure(f"the server and the command draw {path} differently")
        picture.write_bytes(served)
    return request, command


def run(bench):
    scales, lines, pictures = SCALES[:1] if bench.quick else SCALES, [], {}
    for name, make in bench.chosen(FEATURES):
        lines.append([name])
        for scale in scales:
            work, folder = make(scale), bench.folder("survey", name, scale.name)
            work.options = {"size": scale.pixels, **work.options}
            costs = measure(work, folder, bench.runs(3 if scale is SCALES[0] else 2))
            lines[-1] += [ms(cost.seconds) if cost else "" for cost in costs]
            lines[-1].append(" / ".join(mb(cost.peak) for cost in costs if cost))
            if costs[0]:
                pictures[name] = folder.with_suffix(".png")
    contact_sheet(pictures, bench.folder("survey"))
    heads = [head for s in scales for head in (f"{s.name.title()}: HTTP ms", "command ms", "MB")]
    yield table(["Feature:", *heads], lines)
