/* Gives every shape and face its material, once all the named files have been read. */
#pragma once

#include "input/material/libraries.h"
#include "input/material/palette.h"
#include "input/scene/scene_file.h"

/* A mesh of the scene, with the names that its file uses. */
typedef struct {
    const char *path;
    size_t line; /* where the scene first names it */
    bool is_stl;
    Model model;
    Shelf shelf;
} LoadedModel;

typedef struct {
    Job *job;
    Scene *scene;
    Libraries libraries;
    SceneNames names;
    Shelf shelf;              /* the scene's own libraries */
    LIST(LoadedModel) models; /* numbered as the scene's meshes */
    bool lacks_model;         /* one that the scene names is missing */
    bool lone_model;          /* there is no scene file */
} Binding;

/* Reads the libraries and maps, fills the scene's materials and textures, and replaces the names'
 * indices in shapes and meshes by the materials'. */
bool bind_materials(Binding *binding);
