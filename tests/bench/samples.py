"""Generated inputs that several parts use."""
import io
import tarfile
import zipfile
from functools import cache

import numpy as np
from PIL import Image

from bench import meshes
from bench.measure import Work
from bench.meshes import rows
from support.client import as_bytes
from support.gltf import Gltf

VIEW = "lookat .8 1.1 3  0 0 0  0 1 0  40\nbackground .3 .45 .7\nambient .15 .15 .15\n"
LIGHTS = "light -3 5 4 .6 .6 .6\nlight 4 3 2 .4 .4 .4\n"
PAINT = "Ka .8 .5 .3\nKd .8 .5 .3\n"
GLASS = "Ks .15\nNs 200\nTf .9 1 .9\nNi 1.5\n"
MIRROR = PAINT + "Ks .7\nNs 80\n"


def scene(shapes, material=PAINT, files=None, lights=LIGHTS):
    """The shapes, all of one material, in a view of the unit ball over a floor."""
    floor = "usemtl floor\nplane\ntranslate 0 -1 0\nrotate -90 1 0 0\n"
    return Work({"scene.scn": f"{VIEW}{lights}mtllib scene.mtl\n{floor}usemtl main\n{shapes}",
                 "scene.mtl": f"newmtl floor\nKa .6\nKd .6\nnewmtl main\n{material}",
                 **(files or {})})


def places(count):
    """Rows of a centre and a radius, which fill the unit ball about as densely for any count."""
    random = np.random.default_rng(3)
    centers = meshes.unit(random.normal(size=(count, 3))) * random.random((count, 1)) ** (1 / 3)
    return np.hstack([0.85 * centers, np.full((count, 1), 0.4 / count ** (1 / 3))])


def spheres(count):
    return rows("sphere %.5f %.5f %.5f %.5f\n", places(count))


def scattered(shape, count, stretch=(1, 1, 1)):
    """Copies of a shape, each turned in its own way."""
    place, turns = places(count), np.random.default_rng(4).uniform(-180, 180, (count, 4))
    return rows(shape + "\ntranslate %.5f %.5f %.5f\nrotate %.1f %.1f %.1f %.1f\n"
                "scale %.5f %.5f %.5f\n", np.hstack([place[:, :3], turns, place[:, 3:] * stretch]))


def planes(count):
    """A curved wall behind the unit ball."""
    return rows("plane\nrotate %.2f 0 1 0\ntranslate 0 0 -7\n", np.linspace(-60, 60, count))


def lamps(count):
    turn = np.arange(count) * 2.4
    return rows("light %.3f 5 %.3f" + f" {1 / count:.4f}" * 3 + "\n",
                4 * np.stack([np.sin(turn), np.cos(turn)], 1))


@cache
def texture(side, kind="color"):
    """Waves with some grain, which compress about as a photograph does."""
    x, y = np.meshgrid(*[np.linspace(0, 16 * np.pi, side, dtype=np.float32)] * 2)
    waves = np.stack([np.sin(x), np.sin(y), np.sin((x + y) / 2)], -1)
    levels = waves * ((60, 60, 10) if kind == "normals" else 100)
    levels += (128, 128, 235) if kind == "normals" else 128
    levels += np.random.default_rng(5).integers(-3, 4, levels.shape, np.int8)
    image = Image.fromarray(levels.astype(np.uint8))
    if kind == "holes":
        image.putalpha(Image.fromarray(waves[..., 0] * waves[..., 1] < 0.15))
    return image.convert("L") if kind == "grey" else image


def encoded(image, form, **settings):
    if form == "P3":
        numbers = np.array([b"%3d " % level for level in range(256)])
        return b"P3 %d %d 255\n" % image.size + numbers[np.asarray(image)].tobytes()
    file = io.BytesIO()
    image.save(file, form, **settings)
    return file.getvalue()


@cache
def png(side, kind="color"):
    return encoded(texture(side, kind), "PNG", compress_level=3)


@cache
def obj(kind, triangles, **attributes):
    return kind(triangles).obj(**attributes).encode()


def model(kind, triangles):
    return Work({"model.obj": obj(kind, triangles)})


def dressed_model(triangles, material, files=None):
    """A knot with normals, map coordinates and a material."""
    geometry = obj(meshes.knot, triangles, normals=True, uvs=True)
    return Work({"model.obj": b"mtllib model.mtl\nusemtl main\n" + geometry,
                 "model.mtl": f"newmtl main\n{material}", **(files or {})})


def textured_model(triangles, side, kind="color"):
    return dressed_model(triangles, "Kd 1 1 1\nmap_Kd map.png\n", {"map.png": png(side, kind)})


def zipped(work):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in work.files.items():
            archive.writestr(name, content)
    return Work({"files.zip": file.getvalue()}, work.options)


def tarred(work):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz", compresslevel=3) as archive:
        for name, content in work.files.items():
            entry, data = tarfile.TarInfo(name), as_bytes(content)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return Work({"files.tar.gz": file.getvalue()}, work.options)


def gltf_model(shape, triangles, side=0):
    """A GLB. With a side, it has the five maps of a game's asset, as JPEG."""
    def jpeg(kind, turns):
        file = io.BytesIO()
        texture(side, kind).rotate(90 * turns).save(file, "JPEG", quality=90)
        return model.texture(file.getvalue())

    mesh, model = shape(triangles), Gltf()
    pbr, maps = {"metallicFactor": 0.7, "roughnessFactor": 0.4}, {}
    if side:
        pbr.update(baseColorTexture=jpeg("color", 0), metallicRoughnessTexture=jpeg("color", 1))
        maps = {"normalTexture": jpeg("normals", 0), "occlusionTexture": jpeg("grey", 0),
                "emissiveTexture": jpeg("color", 2), "emissiveFactor": [0.1] * 3}
    attributes = {"NORMAL": mesh.point_normals(), "TEXCOORD_0": mesh.uvs}
    material = model.material(pbr, doubleSided=True, **maps)
    model.node(mesh=model.mesh(model.primitive(mesh.points, mesh.triangles, attributes,
                                               material=material)))
    return Work({"model.glb": model.glb()})
