/* A material's references to textures, with their samplers and images. */
#pragma once

#include "input/gltf/material.h"

/* Fills a slot from the parent's textureInfo of this name, if it has one. */
void gltf_read_texture(Gltf *gltf, GltfMaterial *material, const cJSON *parent, const char *key,
                       TextureSlot slot, Channel channel);
