"""A Stage in the languages of raypost, POV-Ray and Tachyon.

Meshes are indexed in all three. raypost's reflection is Ks times a Fresnel term that starts at Ks,
so the peers reflect Ks squared.
"""
import numpy as np

from bench.meshes import rows

DEPTH = 5
AMBIENT = 0.1


def words(*values, between=" "):
    return between.join(f"{x:.7g}" for value in values for x in np.ravel(value).tolist())


def text(lines):
    return "\n".join(lines) + "\n"


def raypost_cone(base, radius, apex, apex_radius):
    length = np.linalg.norm(apex - base)
    halfway = (apex - base) / length + [0, 0, 1]
    return (f"tapered_cylinder {apex_radius / radius:.7g}\ntranslate {words(base)}\n"
            f"rotate 180 {words(halfway if halfway.any() else [1, 0, 0])}\n"
            f"scale {words(radius, radius, length)}")


def raypost_polygons(stage):
    lines, current = ["mtllib scene.mtl", "s off"], None
    for surface, corners in stage.polygons:
        smooth = corners.shape[1] == 6
        lines += [f"usemtl m{surface}"] * (surface != current)
        lines += [f"v {words(c[:3])}" + (f"\nvn {words(c[3:])}" if smooth else "") for c in corners]
        lines.append("f " + " ".join(f"{i}//{i}" if smooth else str(i)
                                     for i in range(-len(corners), 0)))
        current = surface
    return text(lines)


def raypost_files(stage, side):
    scene = [f"image {side} {side}", f"depth {DEPTH}", f"background {words(stage.background)}",
             f"lookat {words(stage.eye, stage.target, stage.up, stage.angle)}",
             f"ambient {words([AMBIENT] * 3)}", "mtllib scene.mtl",
             *(f"light {words(place, [stage.light_power()] * 3)}" for place in stage.lights),
             *(f"usemtl m{m}\nsphere {words(*sphere)}" for m, *sphere in stage.spheres),
             *(f"usemtl m{m}\n{raypost_cone(*cone)}" for m, *cone in stage.cones),
             *(f"usemtl m{m}\nobj mesh{i}.obj" for i, (m, _) in enumerate(stage.meshes))]
    models = {f"mesh{i}.obj": mesh.obj(normals=True) for i, (_, mesh) in enumerate(stage.meshes)}
    if stage.polygons:
        scene.append("obj polygons.obj")
        models["polygons.obj"] = raypost_polygons(stage)
    mtl = [f"newmtl m{i}\nKa {words(s.color)}\nKd {words(s.color)}\nKs {s.specular:g}\n"
           f"Ns {s.exponent:g}\nTf {s.transmission:g}\nNi {s.refraction:g}"
           for i, s in enumerate(stage.surfaces)]
    return {"scene.scn": text(scene), "scene.mtl": text(mtl), **models}


def vector(value):
    return f"<{words(value, between=',')}>"


def povray_mesh(mesh):
    def listed(name, template, table):
        return f"{name}{{{len(table)}{rows(template, table)}}}\n"

    return (listed("vertex_vectors", ",<%.6f,%.6f,%.6f>\n", mesh.points)
            + listed("normal_vectors", ",<%.4f,%.4f,%.4f>\n", mesh.point_normals())
            + listed("face_indices", ",<%d,%d,%d>\n", mesh.triangles))


def povray_scene(stage):
    lines = [f"#version 3.7; global_settings{{assumed_gamma 1 max_trace_level {DEPTH}}}",
             f"background{{rgb{vector(stage.background)}}}",
             f"camera{{location{vector(stage.eye)} right -x up y sky{vector(stage.up)} "
             f"angle {stage.angle} look_at{vector(stage.target)}}}"]
    lines += [f"light_source{{{vector(p)} rgb {stage.light_power()}}}" for p in stage.lights]
    lines += [f"#declare M{i}=material{{texture{{pigment{{rgbt{vector([*s.color, s.transmission])}"
              f"}} finish{{ambient {AMBIENT} diffuse 1 specular {s.specular} "
              f"roughness {1 / s.exponent} reflection {s.specular ** 2}}}}} "
              f"interior{{ior {s.refraction}}}}}" for i, s in enumerate(stage.surfaces)]
    lines += [f"sphere{{{vector(center)},{radius:.7g} material{{M{m}}}}}"
              for m, center, radius in stage.spheres]
    lines += [f"cone{{{vector(a)},{r0:.7g},{vector(b)},{r1:.7g} material{{M{m}}}}}"
              for m, a, r0, b, r1 in stage.cones]
    lines += [f"mesh2{{{povray_mesh(mesh)} material{{M{m}}}}}" for m, mesh in stage.meshes]
    by_surface = {}
    for m, corners in stage.triangles():
        keyword = "smooth_triangle" if corners.shape[1] == 6 else "triangle"
        by_surface.setdefault(m, []).append(
            f"{keyword}{{{','.join(map(vector, corners.reshape(-1, 3)))}}}")
    return text(lines + [f"mesh{{{text(mesh)}material{{M{m}}}}}" for m, mesh in by_surface.items()])


def mirrored(points):
    """Tachyon is left-handed."""
    return np.multiply(points, [-1, 1, 1])


def tachyon_texture(s):
    return (f"AMBIENT {AMBIENT} DIFFUSE 1 SPECULAR {s.specular ** 2} OPACITY {1 - s.transmission} "
            f"PHONG PLASTIC {s.specular} PHONG_SIZE {s.exponent} COLOR {words(s.color)} TEXFUNC 0")


def tachyon_mesh(mesh, surface):
    return "".join([
        f"VERTEXARRAY NUMVERTS {len(mesh.points)}\nCOORDS\n",
        rows("%.6f %.6f %.6f\n", mirrored(mesh.points)), "NORMALS\n",
        rows("%.4f %.4f %.4f\n", mirrored(mesh.point_normals())),
        f"TEXTURE {tachyon_texture(surface)}\nTRIMESH {len(mesh.triangles)}\n",
        rows("%d %d %d\n", mesh.triangles[:, ::-1]), "END_VERTEXARRAY"])


def tachyon_scene(stage, side):
    def at(point):
        return words(mirrored(point))

    lines = [f"BEGIN_SCENE RESOLUTION {side} {side}",
             f"CAMERA ZOOM {0.5 / np.tan(np.radians(stage.angle) / 2)} ASPECTRATIO 1 "
             f"ANTIALIASING 0 RAYDEPTH {DEPTH} CENTER {at(stage.eye)} "
             f"VIEWDIR {at(np.subtract(stage.target, stage.eye))} UPDIR {at(stage.up)} END_CAMERA",
             f"BACKGROUND {words(stage.background)}"]
    lines += [f"LIGHT CENTER {at(place)} RAD 0 COLOR {words([stage.light_power()] * 3)}"
              for place in stage.lights]
    lines += [f"TEXDEF M{i} {tachyon_texture(s)}" for i, s in enumerate(stage.surfaces)]
    lines += [f"SPHERE CENTER {at(center)} RAD {radius:.7g} M{m}"
              for m, center, radius in stage.spheres]
    lines += [f"FCYLINDER BASE {at(a)} APEX {at(b)} RAD {(r0 + r1) / 2:.7g} M{m}"
              for m, a, r0, b, r1 in stage.cones]
    lines += [tachyon_mesh(mesh, stage.surfaces[m]) for m, mesh in stage.meshes]
    for m, corners in stage.triangles():
        points = [f"V{i} {at(c[:3])}" for i, c in enumerate(corners[::-1])]
        normals = [f"N{i} {at(c[3:])}" for i, c in enumerate(corners[::-1]) if len(c) == 6]
        lines.append(" ".join(["STRI" if normals else "TRI", *points, *normals, f"M{m}"]))
    return text([*lines, "END_SCENE"])
