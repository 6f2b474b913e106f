#include "scene/shot.h"

#include "image/srgb.h"
#include "scene/extent.h"

enum { DEFAULT_SAMPLES = 4, STUDIO_EDGE_SAMPLES = 16 };

static bool choose_size(Job *job, const Scene *scene, const Options *options, Shot *shot) {
    double width = options->width, height = options->height;
    double aspect = (double)scene->width / scene->height;
    if (!width && !height) {
        width = scene->width;
        height = scene->height;
    } else if (!width || !height) {
        width = width ? width : height * aspect;
        height = height ? height : width / aspect;
    }
    double scale = options->size ? options->size / fmax(width, height) : 1;
    width = fmax(1, round(width * scale));
    height = fmax(1, round(height * scale));
    if (fmax(width, height) > (double)job->limits.max_side)
        return job_fail_limit(job, LIMIT_SIDE, NOWHERE,
                              "a picture of %.0f x %.0f pixels is past the limit of %zu a side; "
                              "ask for a smaller one",
                              width, height, job->limits.max_side);
    shot->width = (uint32_t)width;
    shot->height = (uint32_t)height;
    return true;
}

static void choose_lights(const Scene *scene, Shot *shot) {
    shot->lights = scene->lights.items;
    shot->light_count = scene->lights.count;
    shot->ambient = scene->ambient;
    for (size_t i = 0; i < shot->light_count; i++) {
        Color share = shot->lights[i].ambient;
        shot->ambient = (Color){shot->ambient.r + share.r, shot->ambient.g + share.g,
                                shot->ambient.b + share.b};
    }
    if (shot->light_count || scene->has_ambient)
        return;
    shot->flat = !scene->studio;
    if (scene->studio) {
        studio_switch_on(&shot->studio, &shot->view);
        shot->lights = shot->studio.lights;
        shot->light_count = COUNT_OF(shot->studio.lights);
    }
}

static float decode(const Shot *shot, uint8_t byte) {
    double level = byte / 255.0;
    return shot->gamma ? (float)pow(level, shot->gamma) : srgb_decode((float)level);
}

static void choose_background(const Scene *scene, const Background *option, Shot *shot) {
    bool colored = option->kind == BACKGROUND_COLOR || scene->has_background;
    shot->background = scene->background;
    if (option->kind == BACKGROUND_COLOR)
        shot->background = (Color){decode(shot, option->rgb[0]), decode(shot, option->rgb[1]),
                                   decode(shot, option->rgb[2])};
    shot->transparent = option->kind == BACKGROUND_TRANSPARENT || (scene->studio && !colored);
    shot->has_backdrop = shot->transparent || scene->studio;
    shot->studio.sky_is_background = scene->studio && !scene->has_background;
}

bool shot_plan(Job *job, const Scene *scene, const Options *options, Shot *shot) {
    *shot = (Shot){
        .depth = options->depth ? options->depth : scene->depth,
        .samples = options->samples ? options->samples : DEFAULT_SAMPLES,
        .edge_samples = scene->studio && !options->samples ? STUDIO_EDGE_SAMPLES : 0,
        .bicubic = options->filter == FILTER_BICUBIC,
        .has_studio = scene->studio,
        .gamma = scene->studio && !scene->has_gamma ? 0 : scene->gamma,
    };
    if (!choose_size(job, scene, options, shot) || !scene_bounds(job, scene, &shot->bounds) ||
        !view_choose(job, scene, options, shot->bounds, (double)shot->width / shot->height,
                     &shot->view))
        return false;
    if (scene->studio)
        shot->studio =
            studio_around(shot->bounds, &shot->view, scene->z_up, options->shadow != SWITCH_OFF);
    choose_lights(scene, shot);
    choose_background(scene, &options->background, shot);
    return true;
}
