/* Reads the directives, checks their numbers, and hands them to their handlers. */
#include "input/scene/scene_reader.h"

#include <string.h>

#include "base/spelling.h"
#include "input/files/path.h"
#include "input/text/listing.h"
#include "input/text/text.h"

enum { PEEK_BYTES = 16384, DIRECTIVES_A_REPORT = 1024 };

/* How many numbers a directive may have, as a set of bits. OWN_WORDS leaves them to the handler. */
#define N(count) (1U << (count))
#define OWN_WORDS 0U

typedef struct {
    Bytes keyword;
    Handler *handle;
    const char *form;
    unsigned counts;
    bool changes_shape, changes_light;
} Directive;

static Handler scene_usemtl, scene_mtllib;

#define DIRECTIVE(keyword, number_counts, ...)                                                     \
    {                                                                                              \
        {#keyword, sizeof #keyword - 1}, scene_##keyword, .counts = (number_counts),               \
                                                          .form = __VA_ARGS__                      \
    }

/* Those that a large scene repeats come first. */
static const Directive DIRECTIVES[] = {
    DIRECTIVE(usemtl, OWN_WORDS, "NAME"),
    DIRECTIVE(sphere, N(0) | N(4) | N(7), "[x y z radius [r g b]]"),
    DIRECTIVE(translate, N(3), "x y z", .changes_shape = true),
    DIRECTIVE(scale, N(1) | N(3), "x [y z]", .changes_shape = true),
    DIRECTIVE(rotate, N(4), "angle x y z", .changes_shape = true),
    DIRECTIVE(color, N(3), "r g b", .changes_shape = true),
    DIRECTIVE(paint, N(3), "r g b", .changes_shape = true),
    DIRECTIVE(use, OWN_WORDS, "NAME"),
    DIRECTIVE(triangle, N(9), "ax ay az bx by bz cx cy cz"),
    DIRECTIVE(tapered_cylinder, N(0) | N(1), "[top_radius]"),
    DIRECTIVE(cylinder, N(0) | N(7) | N(8), "[ax ay az bx by bz radius [radius_at_b]]"),
    DIRECTIVE(cone, N(0), ""),
    DIRECTIVE(cube, N(0), ""),
    DIRECTIVE(square, N(0), ""),
    DIRECTIVE(plane, N(0), ""),
    DIRECTIVE(model, OWN_WORDS, "FILE"),
    {{"obj", 3}, scene_model, "FILE", OWN_WORDS, false, false},
    DIRECTIVE(fit, N(1), "height", .changes_shape = true),
    DIRECTIVE(group, N(0), ""),
    DIRECTIVE(define, OWN_WORDS, "NAME"),
    DIRECTIVE(end, N(0), ""),
    DIRECTIVE(include, OWN_WORDS, "FILE"),
    DIRECTIVE(newmtl, OWN_WORDS, "NAME"),
    DIRECTIVE(mtllib, OWN_WORDS, "FILE..."),
    DIRECTIVE(image, OWN_WORDS, "width height [name]"),
    DIRECTIVE(camera, N(10), "px py pz dx dy dz ux uy uz fov"),
    DIRECTIVE(lookat, N(6) | N(9) | N(10), "ex ey ez ax ay az [ux uy uz [fov]]"),
    DIRECTIVE(orthographic, N(1), "height"),
    DIRECTIVE(background, N(3), "r g b"),
    DIRECTIVE(light, N(6) | N(12), "x y z r g b' or 'light x y z ar ag ab dr dg db sr sg sb"),
    DIRECTIVE(sun, N(6), "dx dy dz r g b"),
    DIRECTIVE(radius, N(1), "size", .changes_light = true),
    DIRECTIVE(spot, N(4) | N(5), "dx dy dz angle [blend]", .changes_light = true),
    DIRECTIVE(fade, N(1), "distance", .changes_light = true),
    DIRECTIVE(ambient, N(3), "r g b"),
    DIRECTIVE(depth, N(1), "surfaces"),
    DIRECTIVE(gamma, N(1), "value"),
    DIRECTIVE(studio, N(0), ""),
    DIRECTIVE(photo, N(0), ""),
    DIRECTIVE(samples, N(1), "rays"),
    DIRECTIVE(focus, N(2), "distance aperture"),
    DIRECTIVE(environment, OWN_WORDS, "FILE [strength [degrees]]"),
};

static const Directive *find_directive(Bytes keyword) {
    for (const Directive *known = DIRECTIVES; known < DIRECTIVES + COUNT_OF(DIRECTIVES); known++)
        if (known->keyword.size == keyword.size &&
            known->keyword.data[0] == (keyword.data[0] | ' ') &&
            word_is(keyword, known->keyword.data))
            return known;
    return NULL;
}

static Guess nearest_directive(Bytes keyword) {
    Guess guess = {.typed = keyword};
    for (size_t i = 0; i < COUNT_OF(DIRECTIVES); i++)
        guess_offer(&guess, DIRECTIVES[i].keyword);
    return guess;
}

/* Short MTL keywords are near to much, so they are offered only once the scene has a material. */
static bool fail_unknown(const SceneReader *reader) {
    const Lexer *lexer = &reader->lexer;
    if (mtl_is_keyword(lexer->keyword))
        return lexer_fail(lexer,
                          "'%.*s' belongs to no material: expected it under 'newmtl NAME', before "
                          "another directive ends that",
                          QUOTE(lexer->keyword));
    Guess guess = nearest_directive(lexer->keyword);
    if (reader->graph->own_libraries.items[reader->source])
        mtl_offer_keywords(&guess);
    if (guess.nearest.data)
        return lexer_fail(lexer, "unknown keyword '%.*s'; did you mean '%s'?",
                          QUOTE(lexer->keyword), guess.nearest.data);
    Listing known = {0};
    for (size_t i = 0; i < COUNT_OF(DIRECTIVES); i++)
        listing_add(&known, "%s", DIRECTIVES[i].keyword.data);
    return lexer_fail(lexer, "unknown keyword '%.*s'; expected one of: %s", QUOTE(lexer->keyword),
                      known.text);
}

static bool read_numbers(SceneReader *reader, unsigned counts) {
    Lexer *lexer = &reader->lexer;
    size_t least = (size_t)__builtin_ctz(counts), most = (size_t)(31 - __builtin_clz(counts));
    if (most == 0 && !lexer_at_end(lexer))
        return lexer_fail(lexer, "too many numbers or words: expected '%.*s' alone on its line",
                          QUOTE(lexer->keyword));
    if (!lexer_numbers(lexer, reader->numbers, least, most, &reader->count, reader->form))
        return false;
    if (!(counts & N(reader->count)))
        return lexer_fail(lexer, "too few or too many numbers (%zu): expected '%.*s %s'",
                          reader->count, QUOTE(lexer->keyword), reader->form);
    for (size_t i = 0; i < reader->count; i++)
        if (fabs(reader->numbers[i]) > MAX_MAGNITUDE)
            return lexer_fail(lexer, "%g is too large: expected numbers from %g to %g",
                              reader->numbers[i], -MAX_MAGNITUDE, MAX_MAGNITUDE);
    return true;
}

bool reader_color(SceneReader *reader, size_t first, ColorUse use, Color *color) {
    Vec3 rgb = reader_vector(reader, first);
    *color = (Color){(float)rgb.x, (float)rgb.y, (float)rgb.z};
    if (rgb.x < 0 || rgb.y < 0 || rgb.z < 0)
        return lexer_fail(&reader->lexer, "the colour %g %g %g is negative: expected 0 or more",
                          rgb.x, rgb.y, rgb.z);
    bool grey = rgb.x == rgb.y && rgb.y == rgb.z;
    bool meant =
        (use != COLOR_PLAIN && grey) || (use == COLOR_OF_LIGHT && largest_magnitude(rgb) <= 100);
    if (reader->told_of_bytes || meant || !looks_like_bytes(*color))
        return true;
    reader->told_of_bytes = true;
    return job_warn(reader->job, lexer_place(&reader->lexer),
                    "the colour %g %g %g is far above 1, which is full; for 0 to 255, write %.3g "
                    "%.3g %.3g",
                    rgb.x, rgb.y, rgb.z, rgb.x / 255, rgb.y / 255, rgb.z / 255);
}

bool reader_direction(const SceneReader *reader, const char *what, Vec3 *direction) {
    double largest = largest_magnitude(*direction);
    if (largest == 0)
        return lexer_fail(&reader->lexer, "%s is zero: expected a direction", what);
    if (largest < 1 / MAX_MAGNITUDE)
        *direction = vec3(direction->x / largest, direction->y / largest, direction->z / largest);
    return true;
}

bool reader_check_name(const SceneReader *reader, Bytes name) {
    return name.size || lexer_fail(&reader->lexer, "the name is missing: expected '%.*s %s'",
                                   QUOTE(reader->lexer.keyword), reader->form);
}

/* Lists the name if its number is new. */
static bool add_reference(SceneReader *reader, ReferenceList *list, Bytes name, uint32_t index) {
    return index < list->count ||
           (index != NO_INDEX &&
            list_push(reader->job, list,
                      (Reference){name, reader->lexer.line, reader->lexer.file, reader->order}));
}

bool reader_file_name(SceneReader *reader, NameTable *table, ReferenceList *list, Bytes name,
                      uint32_t *index) {
    if (!reader_check_name(reader, name))
        return false;
    uint32_t key[] = {reader->source, names_add(reader->job, &reader->spellings, name)};
    *index = names_add_copy(reader->job, table, BYTES_OF_VALUE(key));
    return key[1] != NO_INDEX && add_reference(reader, list, name, *index);
}

/* Transforms stand below their shape, so newcomers put `usemtl` there too. */
bool reader_warn_of_idle_usemtl(SceneReader *reader) {
    if (!reader->idle_usemtl.line || reader->told_of_usemtl)
        return true;
    reader->told_of_usemtl = true;
    return job_warn(reader->job, reader->idle_usemtl,
                    "no shape follows this 'usemtl', so it has no effect; put it above the shapes "
                    "that it is meant for");
}

static bool scene_usemtl(SceneReader *reader) {
    Bytes name;
    if (!reader_warn_of_idle_usemtl(reader) || !lexer_name(&reader->lexer, &name) ||
        !reader_check_name(reader, name))
        return false;
    reader->idle_usemtl = lexer_place(&reader->lexer);
    reader->material = names_add(reader->job, &reader->materials, name);
    return add_reference(reader, &reader->graph->mtl.materials, name, reader->material);
}

static bool scene_mtllib(SceneReader *reader) {
    Bytes line;
    uint32_t index;
    return lexer_name(&reader->lexer, &line) &&
           reader_file_name(reader, &reader->libraries, &reader->graph->mtl.libraries, line,
                            &index);
}

/* A line that changes something needs that to be open, and any other closes it. */
static bool prepare_for(SceneReader *reader, const Directive *directive) {
    if (!directive->changes_shape && !directive->changes_light)
        return reader_close_node(reader);
    const char *what = directive->changes_shape ? "shape" : "light";
    return (directive->changes_shape ? reader->is_open : reader->light_is_open) ||
           lexer_fail(&reader->lexer,
                      "'%s' has no open %s to change: expected it right after a %s, before a lone "
                      "# or another directive closes that",
                      directive->keyword.data, what, what);
}

static bool read_directive(SceneReader *reader) {
    Lexer *lexer = &reader->lexer;
    if (lexer->keyword.data[0] == '#')
        return reader_close_node(reader);
    const Directive *directive = find_directive(lexer->keyword);
    if (!directive)
        return fail_unknown(reader);
    reader->form = directive->form;
    return prepare_for(reader, directive) &&
           (directive->counts == OWN_WORDS || read_numbers(reader, directive->counts)) &&
           directive->handle(reader);
}

bool reader_directives(SceneReader *reader) {
    Progress *progress = &reader->job->progress;
    const char *reported = reader->lexer.at;
    progress->total += (size_t)(reader->lexer.end - reported);
    while (lexer_next(&reader->lexer)) {
        if (++reader->order % DIRECTIVES_A_REPORT == 0) {
            progress->done += (size_t)(reader->lexer.at - reported);
            reported = reader->lexer.at;
        }
        if (!read_directive(reader))
            return false;
    }
    progress->done += (size_t)(reader->lexer.end - reported);
    return job_continues(reader->job);
}

/* A scene whose only spheres have no radius is empty, but no mistake. */
static bool check_shapes(const SceneReader *reader) {
    const SceneGraph *graph = reader->graph;
    bool only_defines = reader->named_groups.count && !graph->totals.shapes;
    if (graph->lacks_file || (reader->saw_shape && !only_defines))
        return true;
    return job_fail(reader->job, FAULT_CONTENT,
                    (Place){reader->lexer.file, reader->lexer.line ? reader->lexer.line : 1},
                    "the scene has no shapes: expected at least one, such as 'sphere' or '%s'",
                    only_defines ? "use NAME" : "model FILE");
}

bool scene_file_read(Import *import, uint32_t file, Scene *scene, SceneGraph *graph) {
    SceneReader reader = {
        .import = import, .job = import->job, .scene = scene, .graph = graph, .material = NO_INDEX};
    *graph = (SceneGraph){.totals = totals_of_nothing()};
    import->job->progress.total = import->job->progress.done = 0;
    return reader_read_file(&reader, file) && reader_warn_of_idle_usemtl(&reader) &&
           check_shapes(&reader);
}

bool scene_file_parts(Job *job, const char *file, Bytes text, ReferenceList *includes,
                      ReferenceList *models) {
    for (Lexer lexer = lexer_start(job, file, text); lexer_next(&lexer);) {
        const Directive *directive = find_directive(lexer.keyword);
        Handler *handle = directive ? directive->handle : NULL;
        ReferenceList *list = handle == scene_include ? includes
                              : handle == scene_model ? models
                                                      : NULL;
        Bytes rest;
        if (list &&
            !(lexer_name(&lexer, &rest) &&
              list_push(job, list, (Reference){path_in_line(rest), lexer.line, .file = file})))
            return false;
    }
    return job_continues(job);
}

bool looks_like_scene(Bytes content) {
    char buffer[PEEK_BYTES];
    Bytes text = text_peek(content, buffer, sizeof buffer);
    if (text.size == 0 || memchr(text.data, '\0', text.size))
        return false;
    Job idle = {0}; /* the lexer only asks it whether to go on */
    for (Lexer lexer = lexer_start(&idle, NULL, text); lexer_next(&lexer);) {
        double number;
        if (find_directive(lexer.keyword))
            return true;
        if (lexer.keyword.data[0] != '#')
            return nearest_directive(lexer.keyword).nearest.data &&
                   (lexer_at_end(&lexer) || lexer_try_number(&lexer, &number));
    }
    return false;
}
