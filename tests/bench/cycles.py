"""Draws a glTF model twice with Cycles, lit by an equirectangular picture. It runs in Blender:

    blender -b --factory-startup -P cycles.py -- SETTINGS

The settings are JSON, in glTF's axes. The pictures are plain sRGB from two seeds, with a box
filter and no denoiser, clamp or adaptive sampling. It prints the CPU seconds of each.
"""
import json
import math
import sys
import time

import bpy
import numpy
from mathutils import Vector

numpy.bool = bool  # Debian 12's importer still uses this name


def light_by(scene, path):
    scene.world = bpy.data.worlds.new("world")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    picture = tree.nodes.new("ShaderNodeTexEnvironment")
    picture.image = bpy.data.images.load(path)
    tree.links.new(picture.outputs["Color"], tree.nodes["Background"].inputs["Color"])


def look(scene, eye, target, fov):
    eye, target = (Vector((x, -z, y)) for x, y, z in (eye, target))
    lens = bpy.data.cameras.new("lens")
    lens.sensor_fit, lens.angle_y = "VERTICAL", math.radians(fov)
    lens.clip_start, lens.clip_end = (eye - target).length / 1000, (eye - target).length * 1000
    scene.camera = bpy.data.objects.new("camera", lens)
    scene.collection.objects.link(scene.camera)
    scene.camera.location = eye
    scene.camera.rotation_euler = (target - eye).to_track_quat("-Z", "Y").to_euler()


def expose(scene, side, samples, depth):
    scene.render.engine, cycles = "CYCLES", scene.cycles
    cycles.samples = samples
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.diffuse_bounces = cycles.glossy_bounces = cycles.max_bounces = depth
    cycles.transmission_bounces = depth
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.pixel_filter_type, cycles.filter_width = "BOX", 1
    scene.render.resolution_x = scene.render.resolution_y = side
    scene.render.film_transparent, scene.render.dither_intensity = True, 0
    scene.view_settings.view_transform = "Standard"


def main(settings):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=settings["model"])
    scene = bpy.context.scene
    for thing in bpy.data.objects:
        thing.animation_data_clear()
    light_by(scene, settings["environment"])
    look(scene, settings["eye"], settings["target"], settings["fov"])
    expose(scene, settings["side"], settings["samples"], settings["depth"])
    for scene.cycles.seed, scene.render.filepath in enumerate(settings["pictures"]):
        start = time.process_time()
        bpy.ops.render.render(write_still=True)
        print(f"rendered in {time.process_time() - start:.3f} CPU seconds")


main(json.loads(sys.argv[-1]))
