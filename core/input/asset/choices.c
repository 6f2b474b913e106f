#include "input/asset/choices.h"

#include <stdlib.h>

static uint32_t find_name(const NameList *names, const char *wanted) {
    for (uint32_t i = 0; *wanted && i < names->count; i++)
        if (strcmp(names->items[i], wanted) == 0)
            return i;
    return NO_INDEX;
}

uint32_t chosen_variant(const Import *import, const Asset *asset) {
    return find_name(&asset->variants, import->options->variant);
}

static bool fail_choice(const Import *import, const char *option, const char *value,
                        const Listing *choices) {
    return job_fail(import->job, FAULT_OPTION, (Place){import->scene->main_file, 0},
                    "there is no %s '%.80s'; %s%s", option, value,
                    choices->count ? "choose among "
                                   : "the model has none, so leave the option out",
                    choices->text);
}

bool check_variant(const Import *import) {
    const char *wanted = import->options->variant;
    if (!*wanted || find_name(&import->variants, wanted) != NO_INDEX)
        return true;
    Listing choices = {0};
    for (size_t i = 0; i < import->variants.count; i++)
        listing_add(&choices, "'%s'", import->variants.items[i]);
    return fail_choice(import, "variant", wanted, &choices);
}

/* A name goes before a number, which counts from 0. */
static const AssetCamera *find_camera(const Asset *asset, const char *wanted) {
    const AssetCamera *cameras = asset->cameras.items;
    size_t count = asset->cameras.count;
    for (size_t i = 0; i < count; i++)
        if (strcmp(cameras[i].name, wanted) == 0)
            return &cameras[i];
    for (size_t i = 0; i < count; i++)
        if (cameras[i].node_name && strcmp(cameras[i].node_name, wanted) == 0)
            return &cameras[i];
    size_t number = wanted[strspn(wanted, "0123456789")] ? count : strtoul(wanted, NULL, 10);
    return number < count ? &cameras[number] : NULL;
}

bool choose_camera(const Import *import, const Asset *asset, Scene *scene) {
    const char *wanted = import->options->camera;
    if (!*wanted)
        return true;
    const AssetCamera *chosen = find_camera(asset, wanted);
    if (!chosen) {
        Listing choices = {0};
        for (size_t i = 0; i < asset->cameras.count; i++) {
            const char *name = asset->cameras.items[i].name;
            listing_add(&choices, *name ? "%zu ('%s')" : "%zu%s", i, name);
        }
        return fail_choice(import, "camera", wanted, &choices);
    }
    scene->camera = chosen->camera;
    scene->has_camera = true;
    if (chosen->aspect > 0) {
        scene->width = (uint32_t)fmax(1, round(DEFAULT_SIDE * fmin(1, chosen->aspect)));
        scene->height = (uint32_t)fmax(1, round(DEFAULT_SIDE / fmax(1, chosen->aspect)));
    }
    return true;
}
