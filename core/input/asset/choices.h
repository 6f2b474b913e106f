/* The options that choose among what a model offers: `camera` and `variant`. */
#pragma once

#include "input/asset/asset.h"

/* The index in the asset's variants of the one asked for, or NO_INDEX. */
uint32_t chosen_variant(const Import *import, const Asset *asset);

/* Once all models are read: fails if a variant is asked for that none of them has. */
bool check_variant(const Import *import);

/* Gives the scene the camera asked for, if any, and the proportions of its picture. */
bool choose_camera(const Import *import, const Asset *asset, Scene *scene);
