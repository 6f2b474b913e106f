#include "trace/mipmap.h"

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

static void note_uses(const Material *material, World *world) {
    for (TextureSlot role = 0; role < TEXTURE_SLOTS; role++) {
        if (!material_texture(material, role))
            continue;
        Mipmap *mipmap = &world->mipmaps[material->textures[role].image];
        mipmap->srgb |= world->linear_light && role <= TEXTURE_EMISSION;
        mipmap->cut_out |= role == TEXTURE_OPACITY && mipmap->levels[0].has_alpha;
    }
}

bool mipmaps_build(Job *job, World *world) {
    const Scene *scene = world->scene;
    world->mipmaps = job_alloc(job, scene->images.count, sizeof(Mipmap));
    if (!world->mipmaps)
        return false;
    for (size_t i = 0; i < scene->images.count; i++)
        world->mipmaps[i] = (Mipmap){.levels = {scene->images.items[i].image}, .level_count = 1};
    for (size_t i = 0; i < scene->materials.count; i++)
        note_uses(&scene->materials.items[i], world);
    for (size_t i = 0; i < scene->images.count; i++)
        if (!add_levels(job, world->kernel, &world->mipmaps[i]))
            return false;
    return true;
}
