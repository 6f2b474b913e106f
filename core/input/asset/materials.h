/* The materials that drawn surfaces use. Only these enter the scene, and only their images are
 * read. Each gets its index at once, and is completed at the end, when the images are known. */
#pragma once

#include "input/asset/images.h"

typedef struct {
    const Asset *asset; /* whose images it names */
    AssetMaterial source;
    MaterialUse use;
} UsedMaterial;

typedef struct {
    Scene *scene;
    ImageSet images;
    LIST(UsedMaterial) used; /* they follow those that the scene has already */
    NameTable origins;       /* numbered as `used` */
    bool painting;           /* the shape that is being placed will get another colour */
} MaterialSet;

/* `index` becomes the material's in the scene. The source's address must stay its own, unless it
 * has an origin. */
bool materials_use(MaterialSet *set, const Asset *asset, const AssetMaterial *source,
                   bool on_curved_shape, uint32_t *index);

/* Loads the images, and adds the materials to the scene. */
bool materials_finish(MaterialSet *set);
