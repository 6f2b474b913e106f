#include "scene/options.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/spelling.h"
#include "scene/scene.h"

enum { LONGEST_WORD = 127, LONGEST_QUOTE = 60 };

#define FIELD(field, option_kind)                                                                  \
    .name = #field, .kind = (option_kind), .offset = offsetof(Options, field)
#define INTEGER(field, most) FIELD(field, OPTION_INTEGER), .low = 1, .high = (most)
#define NUMBER(field, least, most) FIELD(field, OPTION_NUMBER), .low = (least), .high = (most)
#define CHOICE(field, ...) FIELD(field, OPTION_CHOICE), .choices = {__VA_ARGS__}
#define SWITCH(field)                                                                              \
    FIELD(field, OPTION_SWITCH), .choices = {[SWITCH_OFF] = "false", [SWITCH_ON] = "true"}

const OptionInfo OPTION_TABLE[] = {
    {INTEGER(width, INFINITY), .help = "Width in pixels; alone, it keeps the aspect ratio"},
    {INTEGER(height, INFINITY), .help = "Height in pixels; alone, it keeps the aspect ratio"},
    {INTEGER(size, INFINITY), .help = "The longer side in pixels"},
    {INTEGER(samples, MAX_PHOTO_SAMPLES),
     .help = "Rays a pixel; more than 256 only in the photo look"},
    {INTEGER(depth, MAX_DEPTH), .help = "How many surfaces a ray may meet in a row"},
    {CHOICE(filter, [FILTER_NEAREST] = "nearest", [FILTER_BILINEAR] = "bilinear",
            [FILTER_BICUBIC] = "bicubic"),
     .help = "How maps are interpolated (default bilinear, or the model's)"},
    {FIELD(background, OPTION_BACKGROUND), .help = "What shows where a ray meets nothing"},
    {FIELD(color, OPTION_COLOR), .help = "The colour of faces that have no material"},
    {CHOICE(colors, [COLORS_SRGB] = "srgb", [COLORS_LINEAR] = "linear"),
     .help = "How MTL colours are encoded (default srgb; linear for Blender)"},
    {FIELD(environment, OPTION_FILE_NAME),
     .help = "An equirectangular picture that lights the studio"},
    {CHOICE(look, [LOOK_CLASSIC] = "classic", [LOOK_STUDIO] = "studio", [LOOK_PHOTO] = "photo"),
     .help = "Lighting (default classic for scenes, studio for models)"},
    {SWITCH(denoise), .help = "Whether a photo's grain is smoothed away (default true)"},
    {NUMBER(azimuth, -INFINITY, INFINITY),
     .help = "Degrees around the model: 0 is the front, 90 is from +x"},
    {NUMBER(elevation, -90, 90), .help = "Degrees above the horizon"},
    {NUMBER(zoom, 0.01, 100), .help = "Magnification; at 1 the model fills the frame"},
    {CHOICE(up, UP_AXIS_NAMES), .help = "The axis that points up (default auto)"},
    {CHOICE(projection, [PROJECTION_PERSPECTIVE] = "perspective",
            [PROJECTION_ORTHOGRAPHIC] = "orthographic"),
     .help = "The automatic camera's projection"},
    {FIELD(camera, OPTION_NAME),
     .help = "One of the model's own cameras, by name or by number from 0"},
    {FIELD(variant, OPTION_NAME), .help = "One of the model's material variants"},
    {SWITCH(shadow), .help = "The studio's contact shadow (default true)"},
    {CHOICE(tonemap, [TONEMAP_NEUTRAL] = "neutral", [TONEMAP_NONE] = "none"),
     .help = "Whether bright light rolls off or clips"},
    {NUMBER(exposure, -20, 20), .help = "Stops brighter, or if negative darker"},
    {FIELD(views, OPTION_VIEWS), .low = 1, .high = MAX_VIEWS,
     .choices = {[VIEW_FRONT] = "front",
                 [VIEW_BACK] = "back",
                 [VIEW_LEFT] = "left",
                 [VIEW_RIGHT] = "right",
                 [VIEW_TOP] = "top",
                 [VIEW_BOTTOM] = "bottom",
                 [VIEW_ISO] = "iso"},
     .help = "A sheet of views: so many around the model, or by name"},
    {INTEGER(columns, MAX_VIEWS), .help = "How many views a row of the sheet holds"},
    {NUMBER(animate, 0.1, 60), .help = "Seconds in which the views play as a loop"},
    {CHOICE(format, [FORMAT_PNG] = "png", [FORMAT_JPEG] = "jpeg", [FORMAT_WEBP] = "webp"),
     .help = "The picture's format (default png)"},
    {INTEGER(quality, 100), .help = "Of JPEG and WebP (default 90); WebP at 100 is lossless"},
    {CHOICE(compression, [COMPRESSION_FAST] = "fast", [COMPRESSION_SMALL] = "small"),
     .help = "Whether PNG and WebP save time or bytes (default fast)"},
    {FIELD(main, OPTION_FILE_NAME), .help = "The scene or model to render, among several"},
    {FIELD(against, OPTION_FILE_NAME),
     .help = "An earlier model among the files, to draw what changed"},
    {CHOICE(missing, [MISSING_FAIL] = "fail", [MISSING_SKIP] = "skip"),
     .help = "What to do about files that are absent (default fail)"},
    {SWITCH(strict), .help = "Make every warning an error (default false)"},
};
const size_t OPTION_COUNT = COUNT_OF(OPTION_TABLE);

const OptionInfo *option_find(Bytes name) {
    for (const OptionInfo *option = OPTION_TABLE; option < OPTION_TABLE + OPTION_COUNT; option++)
        if (strlen(option->name) == name.size && memcmp(option->name, name.data, name.size) == 0)
            return option;
    return NULL;
}

static void append(char *text, size_t size, const char *separator, const char *word) {
    size_t length = strlen(text);
    snprintf(text + length, size - length, "%s%s", length ? separator : "", word);
}

OptionValues option_values(const OptionInfo *option) {
    OptionValues values = {""};
    char *text = values.text;
    size_t size = sizeof values.text;
    const char *noun = option->kind == OPTION_INTEGER ? "a whole number" : "a number";
    switch (option->kind) {
    case OPTION_INTEGER:
    case OPTION_NUMBER:
        if (isfinite(option->high))
            snprintf(text, size, "%s from %g to %g", noun, option->low, option->high);
        else if (isfinite(option->low))
            snprintf(text, size, "%s from %g up", noun, option->low);
        else
            append(text, size, "", noun);
        break;
    case OPTION_CHOICE:
    case OPTION_SWITCH:
        for (size_t i = 0; i < MAX_OPTION_CHOICES; i++) {
            bool last = i + 1 == MAX_OPTION_CHOICES || !option->choices[i + 1];
            if (option->choices[i])
                append(text, size, last ? " or " : ", ", option->choices[i]);
        }
        break;
    case OPTION_BACKGROUND:
        return (OptionValues){"transparent, environment, or a hex colour rrggbb"};
    case OPTION_COLOR:
        return (OptionValues){"a hex colour rrggbb"};
    case OPTION_VIEWS:
        snprintf(text, size, "1 to %d, or a list of front, back, left, right, top, bottom, iso",
                 MAX_VIEWS);
        break;
    case OPTION_NAME:
        return (OptionValues){"a name"};
    case OPTION_FILE_NAME:
        snprintf(text, size, "a file name of up to %d bytes", MAX_NAME_BYTES);
    }
    return values;
}

static bool made_of(const char *word, const char *characters) {
    return word[strspn(word, characters)] == '\0';
}

static bool parse_number(const OptionInfo *option, const char *word, double *value) {
    char *end;
    *value = strtod(word, &end);
    return made_of(word, "0123456789+-.eE") && *end == '\0' && isfinite(*value) &&
           *value >= option->low && *value <= option->high;
}

static bool parse_integer(const OptionInfo *option, const char *word, uint32_t *field) {
    double value;
    if (!parse_number(option, word, &value) || value != floor(value))
        return false;
    *field = (uint32_t)fmin(value, UINT32_MAX); /* far past any limit on a side */
    return true;
}

/* Every choice's field is an enum, which is as wide as an unsigned. */
static bool parse_choice(const OptionInfo *option, const char *word, unsigned *field) {
    for (unsigned i = 0; i < MAX_OPTION_CHOICES; i++) {
        if (option->choices[i] && strcasecmp(option->choices[i], word) == 0) {
            *field = i;
            return true;
        }
    }
    return false;
}

/* Forms and scripts have other words for a switch. */
static const char *switch_word(const char *word) {
    static const char *const SYNONYMS[] = {"0", "1", "off", "on", "no", "yes"};
    for (size_t i = 0; i < COUNT_OF(SYNONYMS); i++)
        if (strcasecmp(word, SYNONYMS[i]) == 0)
            return i % 2 ? "true" : "false";
    return word;
}

static bool parse_color(const char *word, HexColor *field) {
    word += *word == '#';
    if (strlen(word) != 6 || !made_of(word, "0123456789abcdefABCDEF"))
        return false;
    unsigned long rgb = strtoul(word, NULL, 16);
    *field = (HexColor){true, {rgb >> 16, rgb >> 8 & 255, rgb & 255}};
    return true;
}

static bool parse_background(const char *word, Background *field) {
    HexColor color;
    if (strcasecmp(word, "transparent") == 0)
        *field = (Background){.kind = BACKGROUND_TRANSPARENT};
    else if (strcasecmp(word, "environment") == 0)
        *field = (Background){.kind = BACKGROUND_ENVIRONMENT};
    else if (parse_color(word, &color))
        *field = (Background){BACKGROUND_COLOR, {color.rgb[0], color.rgb[1], color.rgb[2]}};
    else
        return false;
    return true;
}

/* `text` has room for `longest` bytes and a terminator. */
static bool copy_text(char *text, size_t longest, Bytes value) {
    if (value.size > longest || memchr(value.data, '\0', value.size))
        return false;
    memcpy(text, value.data, value.size);
    text[value.size] = '\0';
    return true;
}

/* The list is cut up in place. */
static bool parse_views(const OptionInfo *option, char *list, Views *field) {
    Views views = {.named = !isdigit((uint8_t)*list)};
    if (!views.named && !parse_integer(option, list, &views.count))
        return false;
    for (char *name, *rest; views.named && (name = strtok_r(list, ", ", &rest)); list = NULL)
        if (views.count == MAX_NAMED_VIEWS ||
            !parse_choice(option, name, &views.names[views.count++]))
            return false;
    *field = views;
    return views.count > 0;
}

static bool parse_value(const OptionInfo *option, Bytes value, void *field) {
    if (option->kind == OPTION_FILE_NAME || option->kind == OPTION_NAME)
        return copy_text(field, MAX_NAME_BYTES, value);
    char word[LONGEST_WORD + 1];
    if (!copy_text(word, LONGEST_WORD, value))
        return false;
    double number;
    switch (option->kind) {
    case OPTION_INTEGER:
        return parse_integer(option, word, field);
    case OPTION_NUMBER:
        if (!parse_number(option, word, &number))
            return false;
        *(Number *)field = (Number){.given = true, .value = number};
        return true;
    case OPTION_BACKGROUND:
        return parse_background(word, field);
    case OPTION_COLOR:
        return parse_color(word, field);
    case OPTION_VIEWS:
        return parse_views(option, word, field);
    default:
        return parse_choice(option, option->kind == OPTION_SWITCH ? switch_word(word) : word,
                            field);
    }
}

static int quoted_length(Bytes text) {
    return text.size < LONGEST_QUOTE ? (int)text.size : LONGEST_QUOTE;
}

static bool fail_unknown(Job *job, Bytes name) {
    char guess[LONGEST_WORD + 1] = "", names[MAX_DETAIL_BYTES / 4] = "";
    Guess spelling = {.typed = name};
    for (size_t i = 0; i < OPTION_COUNT; i++)
        guess_offer(&spelling, bytes_of(OPTION_TABLE[i].name));
    if (spelling.nearest.data)
        snprintf(guess, sizeof guess, " (did you mean \"%s\"?)", spelling.nearest.data);
    for (size_t i = 0; i < OPTION_COUNT; i++)
        append(names, sizeof names, ", ", OPTION_TABLE[i].name);
    return job_fail(job, FAULT_OPTION, NOWHERE, "unknown option \"%.*s\"%s; the options are %s",
                    quoted_length(name), name.size ? name.data : "", guess, names);
}

static Bytes trimmed(Bytes text) {
    while (text.size && isspace((uint8_t)text.data[text.size - 1]))
        text.size--;
    while (text.size && isspace((uint8_t)text.data[0]))
        text = (Bytes){text.data + 1, text.size - 1};
    return text;
}

bool options_set(Job *job, Options *options, Bytes name, Bytes value) {
    const OptionInfo *option = option_find(name);
    if (!option)
        return fail_unknown(job, name);
    value = trimmed(value);
    return value.size == 0 || parse_value(option, value, (char *)options + option->offset) ||
           job_fail(job, FAULT_OPTION, NOWHERE, "%s must be %s, not \"%.*s\"", option->name,
                    option_values(option).text, quoted_length(value), value.data);
}
