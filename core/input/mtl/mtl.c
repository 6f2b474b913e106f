#include "input/mtl/mtl.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "input/mtl/map_line.h"

typedef enum { LINE_NEWMTL, LINE_COLOR, LINE_SCALAR, LINE_MAP, LINE_UNUSED } LineKind;

typedef struct {
    Bytes word;
    LineKind kind;
    int slot; /* an MtlColor, MtlScalar or TextureSlot */
    enum { PLAIN, SECOND_CHOICE, BLENDERS_SECOND_CHOICE, PBR } trait;
} Keyword;

#define KEYWORD(text, ...)                                                                         \
    { {text, sizeof(text) - 1}, __VA_ARGS__ }
#define UNUSED(text) KEYWORD(text, LINE_UNUSED, 0, PLAIN)

static const Keyword KEYWORDS[] = {
    KEYWORD("newmtl", LINE_NEWMTL, 0, PLAIN), KEYWORD("Ka", LINE_COLOR, MTL_KA, PLAIN),
    KEYWORD("Kd", LINE_COLOR, MTL_KD, PLAIN), KEYWORD("Ks", LINE_COLOR, MTL_KS, PLAIN),
    KEYWORD("Ke", LINE_COLOR, MTL_KE, PLAIN), KEYWORD("Tf", LINE_COLOR, MTL_TF, PLAIN),
    KEYWORD("Ns", LINE_SCALAR, MTL_NS, PLAIN), KEYWORD("Ni", LINE_SCALAR, MTL_NI, PLAIN),
    KEYWORD("d", LINE_SCALAR, MTL_D, PLAIN), KEYWORD("Tr", LINE_SCALAR, MTL_TR, PLAIN),
    KEYWORD("illum", LINE_SCALAR, MTL_ILLUM, PLAIN),
    KEYWORD("map_Ka", LINE_MAP, TEXTURE_AMBIENT, PLAIN),
    KEYWORD("map_Kd", LINE_MAP, TEXTURE_COLOR, PLAIN),
    KEYWORD("decal", LINE_MAP, TEXTURE_COLOR, SECOND_CHOICE),
    KEYWORD("map_Ks", LINE_MAP, TEXTURE_SPECULAR_COLOR, PLAIN),
    KEYWORD("map_Ke", LINE_MAP, TEXTURE_EMISSION, PLAIN),
    KEYWORD("map_Ns", LINE_MAP, TEXTURE_EXPONENT, PLAIN),
    KEYWORD("map_d", LINE_MAP, TEXTURE_OPACITY, PLAIN),
    KEYWORD("map_opacity", LINE_MAP, TEXTURE_OPACITY, PLAIN),
    KEYWORD("bump", LINE_MAP, TEXTURE_BUMP, SECOND_CHOICE),
    KEYWORD("map_bump", LINE_MAP, TEXTURE_BUMP, SECOND_CHOICE),
    KEYWORD("norm", LINE_MAP, TEXTURE_BUMP, PLAIN),
    KEYWORD("map_norm", LINE_MAP, TEXTURE_BUMP, PLAIN),
    KEYWORD("map_normal", LINE_MAP, TEXTURE_BUMP, PLAIN),
    KEYWORD("map_Kn", LINE_MAP, TEXTURE_BUMP, PLAIN), KEYWORD("Pr", LINE_SCALAR, MTL_PR, PBR),
    KEYWORD("Pm", LINE_SCALAR, MTL_PM, PBR), KEYWORD("Pc", LINE_SCALAR, MTL_PC, PBR),
    KEYWORD("Pcr", LINE_SCALAR, MTL_PCR, PBR), KEYWORD("aniso", LINE_SCALAR, MTL_ANISO, PBR),
    KEYWORD("anisor", LINE_SCALAR, MTL_ANISOR, PBR), KEYWORD("Ps", LINE_COLOR, MTL_PS, PBR),
    KEYWORD("map_Pr", LINE_MAP, TEXTURE_ROUGHNESS, PBR),
    KEYWORD("map_Pm", LINE_MAP, TEXTURE_METALLIC, PBR),
    KEYWORD("map_Ps", LINE_MAP, TEXTURE_SHEEN_COLOR, PBR),
    KEYWORD("map_Pc", LINE_MAP, TEXTURE_CLEARCOAT, PBR),
    KEYWORD("map_Pcr", LINE_MAP, TEXTURE_CLEARCOAT_ROUGHNESS, PBR),
    KEYWORD("refl", LINE_MAP, TEXTURE_METALLIC, BLENDERS_SECOND_CHOICE),
    KEYWORD("map_refl", LINE_MAP, TEXTURE_METALLIC, BLENDERS_SECOND_CHOICE),
    /* clang-format off */
    /* The rest of Wavefront's format, and what some exporters add. */
    UNUSED("sharpness"), UNUSED("disp"), UNUSED("map_aat"), UNUSED("map_RMA"), UNUSED("map_ORM"),
    UNUSED("map_ao"), UNUSED("map_disp"), UNUSED("map_Tr"), UNUSED("map_Tf"), UNUSED("Kt"),
    UNUSED("Km"),
    /* clang-format on */
};

typedef struct {
    Lexer lexer;
    Job *job;
    Library *library;
    NameTable *skipped;
    Definition open;        /* its `line` is 0 before the first `newmtl` */
    Warning deferred_error; /* the open material's first */
} MtlReader;

static Definition definition_empty(Library *library, Bytes name, size_t line) {
    Definition definition = {.library = library, .name = name, .line = line};
    for (int slot = 0; slot < TEXTURE_SLOTS; slot++)
        definition.maps[slot] = NO_INDEX;
    return definition;
}

/* Notes what will be an error if the material turns out to follow the literal rules. */
__attribute__((format(printf, 2, 3))) static bool defer_error(MtlReader *reader, const char *format,
                                                              ...) {
    if (reader->deferred_error.text || reader->library->deferred_error.text)
        return true;
    char text[MAX_DETAIL_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    reader->deferred_error =
        (Warning){lexer_place(&reader->lexer), job_string(reader->job, bytes_of(text))};
    return reader->deferred_error.text != NULL;
}

static bool close_material(MtlReader *reader) {
    Library *library = reader->library;
    if (reader->deferred_error.text && !reader->open.has_scalar[MTL_ILLUM])
        library->deferred_error = reader->deferred_error;
    else
        job_free(reader->job, reader->deferred_error.text);
    reader->deferred_error.text = NULL;
    if (!reader->open.line)
        return true;
    uint32_t index = names_add(reader->job, &library->names, reader->open.name);
    return index < library->definitions.count ||
           (index != NO_INDEX && list_push(reader->job, &library->definitions, reader->open));
}

static bool open_material(MtlReader *reader) {
    Bytes name;
    if (!close_material(reader) || !lexer_name(&reader->lexer, &name))
        return false;
    reader->open = definition_empty(reader->library, name, reader->lexer.line);
    return name.size || defer_error(reader, "the name is missing: expected 'newmtl NAME'");
}

/* Exporters add an alpha to a colour, or repeat a number three times, so `most` may be passed. */
static bool read_numbers(MtlReader *reader, double values[4], size_t most, size_t *count,
                         const char *form) {
    Lexer *lexer = &reader->lexer;
    lexer->saw_decimal_comma = false;
    if (!lexer_numbers(lexer, values, 1, 4, count, form) ||
        (lexer->saw_decimal_comma &&
         !defer_error(reader,
                      "a number has a decimal comma; write a point, with spaces between numbers")))
        return false;
    for (size_t i = 0; i < *count; i++)
        if (fabs(values[i]) > MAX_MAGNITUDE)
            return lexer_fail(lexer, "%g is too large: expected numbers up to %g", values[i],
                              MAX_MAGNITUDE);
    return *count <= most ||
           defer_error(reader, "too many numbers: expected '%.*s %s'", QUOTE(lexer->keyword), form);
}

static bool take_word_if(Lexer *lexer, const char *expected) {
    Lexer ahead = *lexer;
    Bytes word;
    if (!lexer_word(&ahead, &word) || !word_is(word, expected))
        return false;
    *lexer = ahead;
    return true;
}

static bool warn_once(MtlReader *reader, Bytes kind, const char *what, const char *advice) {
    size_t known = reader->skipped->names.count;
    uint32_t index = names_add(reader->job, reader->skipped, kind);
    return index < known ||
           (index != NO_INDEX && job_warn(reader->job, lexer_place(&reader->lexer),
                                          "%s '%.*s' is skipped; %s", what, QUOTE(kind), advice));
}

static bool read_color(MtlReader *reader, int slot) {
    Lexer *lexer = &reader->lexer;
    bool spectral = take_word_if(lexer, "spectral");
    if (spectral || take_word_if(lexer, "xyz"))
        return warn_once(reader, bytes_of(spectral ? "spectral" : "xyz"), "a colour given as",
                         "write it as r g b");
    double rgb[4];
    size_t count;
    if (!read_numbers(reader, rgb, 3, &count, "r [g b]"))
        return false;
    if (count == 2)
        return lexer_fail(lexer, "too few numbers: expected '%.*s r g b', or one number for grey",
                          QUOTE(lexer->keyword));
    Color color = count == 1 ? color_grey(rgb[0]) : (Color){rgb[0], rgb[1], rgb[2]};
    reader->open.colors[slot] = color;
    reader->open.has_color[slot] = true;
    return (color.r >= 0 && color.g >= 0 && color.b >= 0) ||
           defer_error(reader, "the colour is negative: expected 0 or more");
}

static bool read_scalar(MtlReader *reader, MtlScalar slot) {
    double values[4];
    size_t count;
    if (slot == MTL_D)
        take_word_if(&reader->lexer, "-halo");
    if (!read_numbers(reader, values, 1, &count, "number"))
        return false;
    double value = values[0];
    reader->open.scalars[slot] = (float)value;
    reader->open.has_scalar[slot] = true;
    if (slot == MTL_NS && value < 0)
        return defer_error(reader, "Ns is negative: expected 0 or more");
    if ((slot == MTL_D || slot == MTL_TR) && (value < 0 || value > 1))
        return defer_error(reader, "%g is out of range: expected 0 to 1", value);
    return true;
}

static bool read_map(MtlReader *reader, const Keyword *keyword) {
    MapLine line;
    if (!map_line_read(&reader->lexer, &line))
        return false;
    /* Blender writes `.` for an image that was never saved. */
    if (line.file.size == 0 || word_is(line.file, "."))
        return defer_error(reader, "the file name is missing: expected '%s FILE'",
                           keyword->word.data);
    line.second_choice =
        keyword->trait == SECOND_CHOICE || keyword->trait == BLENDERS_SECOND_CHOICE;
    const MapLine *before = definition_map(&reader->open, keyword->slot);
    if (before && !before->second_choice && line.second_choice)
        return true;
    reader->open.maps[keyword->slot] = (uint32_t)reader->library->maps.count;
    return list_push(reader->job, &reader->library->maps, line);
}

void mtl_offer_keywords(Guess *guess) {
    for (size_t i = 0; i < COUNT_OF(KEYWORDS) && KEYWORDS[i].kind != LINE_UNUSED; i++)
        guess_offer(guess, KEYWORDS[i].word);
}

static bool skip_unknown(MtlReader *reader) {
    Guess guess = {.typed = reader->lexer.keyword};
    if (reader->deferred_error.text && names_find(reader->skipped, guess.typed) != NO_INDEX)
        return true;
    mtl_offer_keywords(&guess);
    char advice[128] = "expected one such as newmtl, Ka, Kd, Ks, Ns or map_Kd";
    if (guess.nearest.data)
        snprintf(advice, sizeof advice, "did you mean '%s'?", guess.nearest.data);
    return defer_error(reader, "unknown keyword '%.*s'; %s", QUOTE(guess.typed), advice) &&
           warn_once(reader, guess.typed, "the unknown keyword", advice);
}

static const Keyword *find_keyword(Bytes word) {
    for (const Keyword *known = KEYWORDS; known < KEYWORDS + COUNT_OF(KEYWORDS); known++)
        if (known->word.size == word.size && word_is(word, known->word.data))
            return known;
    return NULL;
}

bool mtl_is_keyword(Bytes word) {
    return find_keyword(word) != NULL;
}

static bool read_line(MtlReader *reader) {
    const Keyword *keyword = find_keyword(reader->lexer.keyword);
    if (!keyword)
        return reader->lexer.keyword.data[0] == '#' || skip_unknown(reader);
    if (keyword->kind == LINE_NEWMTL)
        return open_material(reader);
    if (keyword->kind == LINE_UNUSED ||
        (keyword->trait == BLENDERS_SECOND_CHOICE && !reader->library->from_blender))
        return warn_once(reader, keyword->word, "the keyword",
                         "raypost doesn't draw it, so its lines can be removed");
    if (!reader->open.line)
        return lexer_fail(&reader->lexer,
                          "'%s' belongs to no material: expected 'newmtl NAME' before it",
                          keyword->word.data);
    if (keyword->trait == PBR && !reader->open.pbr_line)
        reader->open.pbr_line = reader->lexer.line;
    if (keyword->kind == LINE_COLOR)
        return read_color(reader, keyword->slot);
    return keyword->kind == LINE_SCALAR ? read_scalar(reader, keyword->slot)
                                        : read_map(reader, keyword);
}

static bool header_names_blender(Bytes text) {
    enum { HEADER_BYTES = 256 };
    size_t size = text.size < HEADER_BYTES ? text.size : HEADER_BYTES, end = 0;
    for (bool in_comment = false; end < size; end++) {
        char c = text.data[end];
        in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');
        if (!in_comment && (unsigned char)c > ' ')
            break;
    }
    return end && memmem(text.data, end, "Blender", strlen("Blender"));
}

Library *mtl_read(Job *job, const char *file, Bytes text, NameTable *skipped) {
    Library *library = job_calloc(job, 1, sizeof *library);
    if (!library)
        return NULL;
    library->file = file;
    library->linear_colors = library->from_blender = header_names_blender(text);
    MtlReader reader = {lexer_start(job, file, text), job, library, .skipped = skipped};
    reader.lexer.decimal_commas = true;
    while (lexer_next(&reader.lexer))
        if (!read_line(&reader))
            return NULL;
    return job_continues(job) && close_material(&reader) ? library : NULL;
}

bool mtl_read_embedded(Lexer *lexer, Library *library, NameTable *skipped) {
    MtlReader reader = {*lexer, lexer->job, library, .skipped = skipped};
    do {
        if (!read_line(&reader))
            return false;
        *lexer = reader.lexer;
    } while (lexer_next(&reader.lexer) &&
             (reader.lexer.keyword.data[0] == '#' || mtl_is_keyword(reader.lexer.keyword)));
    return job_continues(lexer->job) && close_material(&reader);
}

const Definition *mtl_for_image(Job *job, const char *path) {
    Library *library = job_calloc(job, 1, sizeof *library);
    Definition definition = definition_empty(library, (Bytes){0}, 0);
    definition.maps[TEXTURE_COLOR] = 0;
    bool made = library && list_push(job, &library->maps, map_line_plain(bytes_of(path), 0)) &&
                list_push(job, &library->definitions, definition);
    return made ? library->definitions.items : NULL;
}
