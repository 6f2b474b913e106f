#include "scene/view.h"

#include "image/srgb.h"

enum { DEFAULT_SAMPLES = 4, SOFT_SHADOW_SAMPLES = 64 };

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
    view->shows_environment = option->kind == BACKGROUND_ENVIRONMENT ||
                              (!scene_is_physical(scene) && scene->environment.given && !colored &&
                               option->kind == BACKGROUND_AUTO);
    view->has_backdrop = option->kind == BACKGROUND_TRANSPARENT ||
                         (scene_is_physical(scene) && !view->shows_environment);
    view->transparent = option->kind == BACKGROUND_TRANSPARENT || (view->has_backdrop && !colored);
}

/* A shadow ray meets one point of a light, so a penumbra takes many. */
static bool has_soft_shadows(const Scene *scene) {
    for (size_t i = 0; i < scene->lights.count; i++)
        if (scene->lights.items[i].radius > 0)
            return true;
    return false;
}

/* A photo's scene can still be drawn in another look, with as many samples as that has. */
static bool choose_samples(Job *job, const Scene *scene, const Options *options, View *view) {
    uint32_t samples = options->samples ? options->samples : scene->samples;
    if (scene->photo) {
        view->photo = (PhotoPlan){true, options->denoise != SWITCH_OFF, samples,
                                  options_give_angles(options) ? (Focus){0} : scene->focus};
        return true;
    }
    if (options->samples > MAX_SAMPLES)
        return job_fail(job, FAULT_OPTION, NOWHERE,
                        "samples must be from 1 to %d outside the photo look, not %u", MAX_SAMPLES,
                        options->samples);
    if (samples)
        view->samples = samples < MAX_SAMPLES ? samples : MAX_SAMPLES;
    else if (has_soft_shadows(scene))
        view->samples = SOFT_SHADOW_SAMPLES;
    else
        view->adaptive = scene_is_physical(scene);
    return true;
}

bool view_plan(Job *job, const Scene *scene, const Options *options, View *view) {
    bool physical = scene_is_physical(scene);
    *view = (View){
        .depth = options->depth ? options->depth : scene->depth,
        .samples = DEFAULT_SAMPLES,
        .bicubic = options->filter == FILTER_BICUBIC,
        .exposure = (float)exp2(options->exposure.value),
        .tone_mapped =
            options->tonemap == TONEMAP_AUTO ? physical : options->tonemap == TONEMAP_NEUTRAL,
        .gamma = physical && !scene->has_gamma ? 0 : scene->gamma,
    };
    if (!choose_samples(job, scene, options, view) || !choose_size(job, scene, options, view) ||
        !frustum_choose(job, scene, options, (double)view->width / view->height, &view->frustum))
        return false;
    choose_background(scene, &options->background, view);
    view->lighting = lighting_for(scene, &view->frustum);
    view->floor =
        shadow_catcher_for(scene, &view->frustum, physical && options->shadow != SWITCH_OFF);
    return true;
}
