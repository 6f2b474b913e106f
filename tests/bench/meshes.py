"""Generated meshes. Each fits the unit ball and has about the number of triangles asked for."""
import io
import zipfile
from dataclasses import dataclass, replace
from functools import cache

import numpy as np


def unit(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)


def rows(template, table):
    """The template filled in with each row of a table."""
    return template * len(table) % tuple(np.ravel(table).tolist())


def package(resources, build='<item objectid="1"/>'):
    """A 3MF file."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("3D/3dmodel.model",
                         f"<model><resources>{resources}</resources><build>{build}</build></model>")
    return file.getvalue()


@dataclass
class Mesh:
    points: np.ndarray
    triangles: np.ndarray
    uvs: np.ndarray = None

    def face_normals(self):
        a, b, c = self.points[self.triangles.T]
        return unit(np.cross(b - a, c - a))

    def point_normals(self):
        each = np.repeat(self.face_normals(), 3, axis=0)
        return unit(np.stack([np.bincount(self.triangles.ravel(), axis) for axis in each.T], 1))

    def obj(self, normals=False, uvs=False):
        corner = "%d" + ("/%d" if uvs else "/" * normals) + "/%d" * normals
        return "".join([
            rows("v %.6f %.6f %.6f\n", self.points),
            rows("vt %.6f %.6f\n", self.uvs) if uvs else "",
            rows("vn %.4f %.4f %.4f\n", self.point_normals()) if normals else "",
            rows(f"f {corner} {corner} {corner}\n",
                 np.repeat(self.triangles + 1, 1 + uvs + normals, axis=1))])

    def facets(self):
        return np.hstack([self.face_normals(), self.points[self.triangles].reshape(-1, 9)])

    def binary_stl(self):
        records = np.zeros(len(self.triangles), [("facet", "<f4", 12), ("spare", "<u2")])
        records["facet"] = self.facets()
        return bytes(80) + len(records).to_bytes(4, "little") + records.tobytes()

    def text_stl(self):
        facet = ("facet normal %e %e %e\n outer loop\n" + "  vertex %e %e %e\n" * 3
                 + " endloop\nendfacet\n")
        return f"solid mesh\n{rows(facet, self.facets())}endsolid mesh\n"

    def ply_header(self, form):
        return (f"ply\nformat {form} 1.0\nelement vertex {len(self.points)}\n"
                "property float x\nproperty float y\nproperty float z\n"
                f"element face {len(self.triangles)}\n"
                "property list uchar int vertex_indices\nend_header\n").encode()

    def binary_ply(self):
        faces = np.zeros(len(self.triangles), [("count", "u1"), ("corners", "<i4", 3)])
        faces["count"], faces["corners"] = 3, self.triangles
        return (self.ply_header("binary_little_endian") + self.points.astype("<f4").tobytes()
                + faces.tobytes())

    def text_ply(self):
        return self.ply_header("ascii") + (rows("%.6f %.6f %.6f\n", self.points)
                                           + rows("3 %d %d %d\n", self.triangles)).encode()

    def points_ply(self):
        return replace(self, triangles=self.triangles[:0]).binary_ply()

    def threemf_object(self, number=1):
        vertices = rows('     <vertex x="%.6f" y="%.6f" z="%.6f"/>\n', self.points)
        triangles = rows('     <triangle v1="%d" v2="%d" v3="%d"/>\n', self.triangles)
        return (f'<object id="{number}"><mesh><vertices>{vertices}</vertices>'
                f"<triangles>{triangles}</triangles></mesh></object>")

    def threemf(self):
        return package(self.threemf_object())

    def words(self):
        """As the programs in versus/ read it."""
        parts = (np.uint32([len(self.points), len(self.triangles)]), np.float32(self.points),
                 np.uint32(self.triangles), np.float32(self.face_normals()))
        return b"".join(part.tobytes() for part in parts)


def fitted(mesh):
    return replace(mesh, points=mesh.points / np.linalg.norm(mesh.points, axis=1).max())


def sheet(surface, triangles, aspect):
    """A grid over `surface(u, v)`, with `aspect` times as many cells along u as along v."""
    down = max(3, round((triangles / 2 / aspect) ** 0.5))
    across = max(3, round(triangles / 2 / down))
    u, v = np.meshgrid(np.linspace(0, 1, across + 1), np.linspace(0, 1, down + 1), indexing="ij")
    uvs = np.stack([u.ravel(), v.ravel()], 1)
    first = np.arange(len(uvs)).reshape(u.shape)[:-1, :-1].reshape(-1, 1)
    cells = first + [0, down + 1, down + 2, 0, down + 2, 1]
    return fitted(Mesh(surface(uvs[:, :1], uvs[:, 1:]), cells.reshape(-1, 3), uvs))


def globe(u, v):
    ring = np.sin(np.pi * v)
    return np.hstack([ring * np.sin(2 * np.pi * u), -np.cos(np.pi * v),
                      ring * np.cos(2 * np.pi * u)])


@cache
def blob(triangles):
    """A smooth, bumpy, closed surface."""
    def surface(u, v):
        p = globe(u, v)
        return p * (1 + 0.12 * np.sin(7 * p + 1).prod(1) + 0.03 * np.sin(19 * p).prod(1))[:, None]
    return sheet(surface, triangles, 2)


@cache
def knot(triangles):
    """A thick tube along a torus knot, which hides and mirrors much of itself."""
    def path(u):
        turn = 2 * np.pi * u
        radius = 1 + 0.55 * np.cos(7 * turn)
        return np.hstack([radius * np.cos(4 * turn), radius * np.sin(4 * turn),
                          0.6 * np.sin(7 * turn)])

    def surface(u, v):
        before, here, after = path(u - 1e-4), path(u), path(u + 1e-4)
        side = unit(np.cross(after - before, after + before - 2 * here))
        top = unit(np.cross(after - before, side))
        return here + 0.17 * (side * np.sin(2 * np.pi * v) + top * np.cos(2 * np.pi * v))
    return sheet(surface, triangles, 32)


@cache
def heap(triangles):
    """Pebbles that cut through each other, with points and triangles in no order, as in a scan."""
    random, count = np.random.default_rng(1), max(2, round(triangles ** 0.5 / 2))
    pebble = sheet(globe, triangles / count, 2)
    centers = unit(random.normal(size=(count, 1, 3))) * random.random((count, 1, 1)) ** (1 / 3)
    turns = np.linalg.qr(random.normal(size=(count, 3, 3)))[0]
    sizes = random.uniform(0.5, 1.3, (count, 1, 3)) / count ** (1 / 3)
    points = (pebble.points * sizes @ turns + centers).reshape(-1, 3)
    corners = pebble.triangles + len(pebble.points) * np.arange(count)[:, None, None]
    order = random.permutation(len(points))
    return fitted(Mesh(points[order], random.permutation(order.argsort()[corners.reshape(-1, 3)])))
