#include "scene/view.h"

#include "image/srgb.h"

enum { DEFAULT_SAMPLES = 4, STUDIO_EDGE_SAMPLES = 16 };

static bool choose_size(Job *job, const Scene *scene, const Options *options, View *view) {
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
    view->width = (uint32_t)width;
    view->height = (uint32_t)height;
    return true;
}

static void choose_lights(const Scene *scene, View *view) {
    view->lights = scene->lights.items;
    view->light_count = scene->lights.count;
    view->ambient = scene->ambient;
    for (size_t i = 0; i < view->light_count; i++) {
        Color share = view->lights[i].ambient;
        view->ambient = (Color){view->ambient.r + share.r, view->ambient.g + share.g,
                                view->ambient.b + share.b};
    }
    if (view->light_count || scene->has_ambient)
        return;
    view->flat = !scene->studio;
    if (scene->studio) {
        studio_switch_on(&view->studio, &view->frustum);
        view->lights = view->studio.lights;
        view->light_count = COUNT_OF(view->studio.lights);
    }
}

static float decode(const View *view, uint8_t byte) {
    double level = byte / 255.0;
    return view->gamma ? (float)pow(level, view->gamma) : srgb_decode((float)level);
}

static void choose_background(const Scene *scene, const Background *option, View *view) {
    bool colored = option->kind == BACKGROUND_COLOR || scene->has_background;
    view->background = scene->background;
    if (option->kind == BACKGROUND_COLOR)
        view->background = (Color){decode(view, option->rgb[0]), decode(view, option->rgb[1]),
                                   decode(view, option->rgb[2])};
    view->transparent = option->kind == BACKGROUND_TRANSPARENT || (scene->studio && !colored);
    view->has_backdrop = view->transparent || scene->studio;
    view->studio.sky_is_background = scene->studio && !scene->has_background;
}

bool view_plan(Job *job, const Scene *scene, const Options *options, View *view) {
    *view = (View){
        .depth = options->depth ? options->depth : scene->depth,
        .samples = options->samples ? options->samples : DEFAULT_SAMPLES,
        .edge_samples = scene->studio && !options->samples ? STUDIO_EDGE_SAMPLES : 0,
        .bicubic = options->filter == FILTER_BICUBIC,
        .has_studio = scene->studio,
        .gamma = scene->studio && !scene->has_gamma ? 0 : scene->gamma,
    };
    if (!choose_size(job, scene, options, view) ||
        !frustum_choose(job, scene, options, (double)view->width / view->height, &view->frustum))
        return false;
    if (scene->studio)
        view->studio = studio_around(scene->bounds, &view->frustum, scene->z_up,
                                     options->shadow != SWITCH_OFF);
    choose_lights(scene, view);
    choose_background(scene, &options->background, view);
    return true;
}
