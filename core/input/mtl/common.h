/* What a definition means in every look, by the literal rules or by the exporter rules. */
#pragma once

#include "input/mtl/mtl.h"
#include "scene/scene.h"

/* Not negative, and from 0 to 1 where an exporter wrote bytes. */
Color definition_color(const Definition *definition, MtlColor which);

/* 2 if it is absent. */
float definition_illum(const Definition *definition);

/* Whether Tf and Ni count, and whether Ks mirrors. */
bool definition_refracts(const Definition *definition);
bool definition_reflects(const Definition *definition);

/* Ns, before any map_Ns multiplies it by 0 to 1. */
float definition_exponent(const Definition *definition, bool mapped);

/* Whether a map of Ks or Ke is multiplied by black. */
bool definition_mutes(const Definition *definition, MtlColor which);

/* Completes a material that has only its textures, but for its reflection model: its colours as
 * written, its index, its opacity and its bump. */
void mtl_apply_common(const Scene *scene, const Definition *definition, Material *material);

bool looks_like_tangent_normals(const Image *image);
