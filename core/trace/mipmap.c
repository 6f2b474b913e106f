#include "trace/mipmap.h"

#include "trace/baked.h"
#include "trace/kernel.h"

enum { TEXELS_A_TASK = 1 << 15 };

typedef struct {
    const Kernel *kernel;
    const Mipmap *mipmap;
} Shrinking;

static void shrink(void *context, size_t begin, size_t end) {
    const Shrinking *work = context;
    work->kernel->shrink_rows(work->mipmap, work->mipmap->level_count, (uint32_t)begin,
                              (uint32_t)(end - begin));
}

static bool add_levels(Job *job, const Kernel *kernel, Mipmap *mipmap) {
    for (; mipmap->level_count < MAX_MIP_LEVELS; mipmap->level_count++) {
        const Image *last = &mipmap->levels[mipmap->level_count - 1];
        if (last->width == 1 && last->height == 1)
            break;
        Image *next = &mipmap->levels[mipmap->level_count];
        next->rgbe = last->rgbe;
        next->has_alpha = last->has_alpha;
        next->width = (last->width + 1) / 2;
        next->height = (last->height + 1) / 2;
        next->texels = job_alloc(job, (size_t)next->width * next->height, sizeof *next->texels);
        size_t rows_a_task = 1 + TEXELS_A_TASK / (1 + (size_t)next->width);
        if (!next->texels || !job_parallel_ranges(job, next->height, rows_a_task, shrink,
                                                  &(Shrinking){kernel, mipmap}))
            return false;
    }
    return true;
}

static bool build_for(Job *job, World *world, const Material *material, TextureSlot slot) {
    size_t index = mipmap_index(world, material, slot);
    if (world->mipmaps[index])
        return true;
    Mipmap *mipmap = world->mipmaps[index] = job_alloc(job, 1, sizeof *mipmap);
    if (!mipmap)
        return false;
    *mipmap = (Mipmap){.levels = {world->scene->images.items[index / MIPMAP_USES].image},
                       .level_count = 1,
                       .srgb = index & USE_SRGB,
                       .cut_out = index & USE_CUT_OUT};
    return add_levels(job, world->kernel, mipmap);
}

bool mipmaps_build(Job *job, World *world) {
    const Scene *scene = world->scene;
    world->mipmaps = job_calloc(job, scene->images.count * MIPMAP_USES, sizeof *world->mipmaps);
    for (size_t i = 0; world->mipmaps && i < scene->materials.count; i++) {
        const Material *material = &scene->materials.items[i];
        for (TextureSlot slot = 0; material->textured >> slot; slot++)
            if (material_texture(material, slot) && !build_for(job, world, material, slot))
                return false;
    }
    return world->mipmaps != NULL;
}

bool mipmaps_build_environment(Job *job, World *world) {
    const EnvironmentSource *source = &world->scene->environment;
    const Image *image = source->given ? &world->scene->images.items[source->image].image : NULL;
    Environment *own = image ? job_alloc(job, 1, sizeof *own) : NULL;
    if (image && !(own && environment_build(job, image, own)))
        return false;
    world->environment = own ? own : &BAKED.studio;
    Mipmap *prefiltered = &world->prefiltered;
    uint32_t *texels = (uint32_t *)world->environment->texels;
    for (; prefiltered->level_count < ENVIRONMENT_LEVELS; prefiltered->level_count++) {
        uint32_t width = environment_width(prefiltered->level_count);
        prefiltered->levels[prefiltered->level_count] =
            (Image){.width = width, .height = width / 2, .texels = texels, .rgbe = true};
        texels += width * width / 2;
    }
    world->panorama = (Mipmap){.levels = {image ? *image : prefiltered->levels[0]},
                               .level_count = 1,
                               .srgb = image && !image->rgbe};
    return true;
}
