/* The images that maps name. They are requested one by one, then decoded together, each once. */
#pragma once

#include "input/files/fileset.h"
#include "input/files/missing.h"
#include "input/material/material_rules.h"

typedef struct {
    uint32_t file;
    Place named_at;
    MapNeed need;     /* the greatest of all that name it */
    uint32_t texture; /* once decoded: its index in Scene.textures, or NO_INDEX if unreadable */
} TextureRequest;

typedef struct {
    FileSet *fileset;
    MissingFiles *missing;
    NameTable paths; /* numbered as the requests are */
    LIST(TextureRequest) requests;
} Textures;

/* `request` becomes NO_INDEX if the file is absent or not needed. */
bool textures_request(Textures *textures, Place named_at, Bytes name, MapNeed need,
                      uint32_t *request);

bool textures_decode(Textures *textures, Scene *scene);

static inline uint32_t textures_result(const Textures *textures, uint32_t request) {
    return request == NO_INDEX ? NO_INDEX : textures->requests.items[request].texture;
}
