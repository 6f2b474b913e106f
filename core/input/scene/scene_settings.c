/* The directives that set the picture, the camera and the light from all around. */
#include "input/scene/scene_reader.h"

#include "input/files/path.h"
#include "input/text/number.h"

#define DEFAULT_FOV 45.0
#define LEAST_FOV 1e-9
#define LEAST_UP_SINE 1e-9 /* of the angle between up and the gaze */
#define MOST_GAMMA 1000.0

static bool read_side(SceneReader *reader, uint32_t *side) {
    double value;
    size_t most = reader->job->limits.max_side;
    if (!lexer_number(&reader->lexer, &value, reader->form))
        return false;
    if (value < 1 || value != floor(value))
        return lexer_fail(&reader->lexer,
                          "the image can't have a side of %g: expected a whole number of pixels "
                          "from 1 to %zu",
                          value, most);
    if (value > (double)most || value > UINT32_MAX)
        return job_fail_limit(
            reader->job, LIMIT_SIDE, lexer_place(&reader->lexer),
            "a side of %.10g pixels is more than the %zu allowed; make the image smaller", value,
            most);
    *side = (uint32_t)value;
    return true;
}

bool scene_image(SceneReader *reader) {
    if (!read_side(reader, &reader->scene->width) || !read_side(reader, &reader->scene->height))
        return false;
    Lexer ahead = reader->lexer;
    double number;
    bool only_a_number = lexer_try_number(&ahead, &number) && lexer_at_end(&ahead);
    return !only_a_number || lexer_finish(&reader->lexer, reader->form);
}

static bool set_camera(SceneReader *reader, Vec3 gaze, const char *gaze_name) {
    Vec3 up = reader->count > 6 ? reader_vector(reader, 6) : vec3(0, 1, 0);
    double fov = reader->count > 9 ? reader->numbers[9] : DEFAULT_FOV;
    if (!reader_direction(reader, gaze_name, &gaze) || !reader_direction(reader, "up", &up))
        return false;
    if (vec3_length(vec3_cross(vec3_unit(gaze), vec3_unit(up))) < LEAST_UP_SINE)
        return lexer_fail(&reader->lexer,
                          "up (%g %g %g) lies along the gaze: expected an up direction across it",
                          up.x, up.y, up.z);
    if (fov < LEAST_FOV || fov >= 180)
        return lexer_fail(&reader->lexer, "the fov is %g: expected an angle between 0 and 180",
                          fov);
    Scene *scene = reader->scene;
    scene->camera = (Camera){reader_vector(reader, 0), gaze, up, fov, scene->camera.height};
    scene->has_camera = true;
    return true;
}

bool scene_camera(SceneReader *reader) {
    return set_camera(reader, reader_vector(reader, 3), "the gaze");
}

bool scene_lookat(SceneReader *reader) {
    return set_camera(reader, vec3_sub(reader_vector(reader, 3), reader_vector(reader, 0)),
                      "the gaze from the eye to the target");
}

bool scene_orthographic(SceneReader *reader) {
    reader->scene->camera.height = reader->numbers[0];
    return reader->numbers[0] >= 1 / MAX_MAGNITUDE ||
           lexer_fail(&reader->lexer, "the view's height is %g: expected a height above 0",
                      reader->numbers[0]);
}

bool scene_background(SceneReader *reader) {
    reader->scene->has_background = true;
    return reader_color(reader, 0, COLOR_PLAIN, &reader->scene->background);
}

bool scene_ambient(SceneReader *reader) {
    reader->scene->has_ambient = true;
    return reader_color(reader, 0, COLOR_PLAIN, &reader->scene->ambient);
}

bool scene_depth(SceneReader *reader) {
    double depth = reader->numbers[0];
    if (depth < 1 || depth > MAX_DEPTH || depth != floor(depth))
        return lexer_fail(&reader->lexer, "the depth is %g: expected a whole number from 1 to %d",
                          depth, MAX_DEPTH);
    reader->scene->depth = (uint32_t)depth;
    return true;
}

bool scene_gamma(SceneReader *reader) {
    double gamma = reader->numbers[0];
    reader->scene->gamma = gamma;
    reader->scene->has_gamma = true;
    return (gamma >= 1 / MOST_GAMMA && gamma <= MOST_GAMMA) ||
           lexer_fail(&reader->lexer, "gamma is %g: expected %g to %g, such as 2.2", gamma,
                      1 / MOST_GAMMA, MOST_GAMMA);
}

bool scene_studio(SceneReader *reader) {
    reader->scene->studio = true;
    return true;
}

bool scene_photo(SceneReader *reader) {
    reader->scene->photo = true;
    return scene_studio(reader);
}

bool scene_samples(SceneReader *reader) {
    double samples = reader->numbers[0];
    if (samples < 1 || samples > MAX_PHOTO_SAMPLES || samples != floor(samples))
        return lexer_fail(&reader->lexer, "samples is %g: expected a whole number from 1 to %d",
                          samples, MAX_PHOTO_SAMPLES);
    reader->scene->samples = (uint32_t)samples;
    return true;
}

bool scene_focus(SceneReader *reader) {
    Focus focus = reader->scene->focus = (Focus){reader->numbers[0], reader->numbers[1]};
    if (focus.distance < 1 / MAX_MAGNITUDE)
        return lexer_fail(&reader->lexer, "the distance is %g: expected one above 0",
                          focus.distance);
    return (focus.aperture >= 0 && focus.aperture <= focus.distance) ||
           lexer_fail(&reader->lexer,
                      "the aperture is %g: expected the lens's diameter, from 0 to the distance",
                      focus.aperture);
}

/* Takes a number off the end of the text, if another word is left before it. */
static bool take_last_number(Bytes *text, double *value) {
    const char *end = text->data + text->size, *start = end;
    while (start > text->data && (unsigned char)start[-1] > ' ')
        start--;
    if (start == text->data || number_scan(start, end, value) != end)
        return false;
    while (start > text->data && (unsigned char)start[-1] <= ' ')
        start--;
    text->size = (size_t)(start - text->data);
    return true;
}

bool scene_environment(SceneReader *reader) {
    Lexer *lexer = &reader->lexer;
    Bytes rest;
    if (!lexer_name(lexer, &rest))
        return false;
    if (!rest.size)
        return lexer_fail(lexer, "the name is missing: expected 'environment %s'", reader->form);
    rest = path_without_comment(rest);
    double last, before, strength = 1, degrees = 0;
    if (take_last_number(&rest, &last)) {
        bool both = take_last_number(&rest, &before);
        strength = both ? before : last;
        degrees = both ? last : 0;
    }
    reader->graph->environment = (Reference){path_in_line(rest), lexer->line, .file = lexer->file};
    reader->graph->environment_strength = strength;
    reader->graph->environment_degrees = fmod(degrees, 360);
    return (strength >= 0 && strength <= MAX_MAGNITUDE) ||
           lexer_fail(lexer, "the strength is %g: expected 0 to %g", strength, MAX_MAGNITUDE);
}
