/* Render options. One table defines them for the query, form and JSON fields, and flags. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"
#include "image/picture_format.h"
#include "scene/up_axis.h"

typedef enum { FILTER_AUTO, FILTER_NEAREST, FILTER_BILINEAR, FILTER_BICUBIC } Filter;
typedef enum { COLORS_AUTO, COLORS_SRGB, COLORS_LINEAR } ColorSpace;
typedef enum { LOOK_AUTO, LOOK_CLASSIC, LOOK_STUDIO, LOOK_PHOTO } Look;
typedef enum { PROJECTION_AUTO, PROJECTION_PERSPECTIVE, PROJECTION_ORTHOGRAPHIC } Projection;
typedef enum { COMPRESSION_FAST, COMPRESSION_SMALL } Compression;
typedef enum { TONEMAP_AUTO, TONEMAP_NEUTRAL, TONEMAP_NONE } ToneMap;
typedef enum { MISSING_FAIL, MISSING_SKIP } Missing;
typedef enum { SWITCH_AUTO, SWITCH_OFF, SWITCH_ON } Switch;

typedef struct {
    bool given;
    double value;
} Number;

typedef struct {
    enum { BACKGROUND_AUTO, BACKGROUND_TRANSPARENT, BACKGROUND_COLOR, BACKGROUND_ENVIRONMENT } kind;
    uint8_t rgb[3];
} Background;

typedef struct {
    bool given;
    uint8_t rgb[3];
} HexColor;

typedef enum {
    VIEW_FRONT,
    VIEW_BACK,
    VIEW_LEFT,
    VIEW_RIGHT,
    VIEW_TOP,
    VIEW_BOTTOM,
    VIEW_ISO,
} NamedView;

enum { MAX_VIEWS = 360, MAX_NAMED_VIEWS = 16 };

typedef struct {
    uint32_t count;
    bool named; /* or else they go around the model */
    NamedView names[MAX_NAMED_VIEWS];
} Views;

/* Zeroed, it leaves everything to the scene and the defaults. */
typedef struct {
    Number azimuth, elevation, zoom, exposure, animate;
    uint32_t width, height, size, samples, depth, columns, quality;
    Filter filter;
    ColorSpace colors;
    Look look;
    UpAxis up;
    Projection projection;
    ToneMap tonemap;
    PictureFormat format;
    Compression compression;
    Missing missing;
    Switch denoise, shadow, strict;
    Background background;
    Views views;
    HexColor color;
    char main[MAX_NAME_BYTES + 1], against[MAX_NAME_BYTES + 1], environment[MAX_NAME_BYTES + 1];
    char camera[MAX_NAME_BYTES + 1], variant[MAX_NAME_BYTES + 1];
} Options;

typedef enum {
    OPTION_INTEGER,
    OPTION_NUMBER,
    OPTION_CHOICE,
    OPTION_SWITCH, /* true or false */
    OPTION_BACKGROUND,
    OPTION_COLOR,
    OPTION_VIEWS, /* a count, or a list of the choices */
    OPTION_FILE_NAME,
    OPTION_NAME, /* of something in a model */
} OptionKind;

enum { MAX_OPTION_CHOICES = 8 };

typedef struct {
    const char *name;
    OptionKind kind;
    size_t offset;    /* of its field in Options */
    double low, high; /* the range of an integer or number, inclusive; infinite where open */
    /* A choice's or switch's words, indexed by the value that each sets. Some may be NULL. */
    const char *choices[MAX_OPTION_CHOICES];
    const char *help; /* one line */
} OptionInfo;

extern const OptionInfo OPTION_TABLE[];
extern const size_t OPTION_COUNT;

/* NULL if there is no such option. */
const OptionInfo *option_find(Bytes name);

/* What an option allows, in words: "a whole number from 1 to 32", "y or z". */
typedef struct {
    char text[80];
} OptionValues;
OptionValues option_values(const OptionInfo *option);

/* Whether several views replace the one camera. */
static inline bool options_give_views(const Options *options) {
    return options->views.count || options->animate.given;
}

/* Sets one option from its text; an empty value counts as absent. An unknown name or a bad value
 * fails the job with FAULT_OPTION, and says what is allowed. */
bool options_set(Job *job, Options *options, Bytes name, Bytes value);
