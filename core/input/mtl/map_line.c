#include "input/mtl/map_line.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "input/files/path.h"

typedef enum {
    SET_SCALE,
    SET_OFFSET,
    SET_STRENGTH,
    SET_CLAMP,
    SET_CHANNEL,
    SKIP_NUMBERS,
    SKIP_WORD
} Effect;

typedef struct {
    const char *name;
    Effect effect;
} MapOption;

static const MapOption OPTIONS[] = {
    {"-s", SET_SCALE},        {"-o", SET_OFFSET},         {"-bm", SET_STRENGTH},
    {"-clamp", SET_CLAMP},    {"-t", SKIP_NUMBERS},       {"-mm", SKIP_NUMBERS},
    {"-boost", SKIP_NUMBERS}, {"-texres", SKIP_WORD},     {"-blendu", SKIP_WORD},
    {"-blendv", SKIP_WORD},   {"-cc", SKIP_WORD},         {"-imfchan", SET_CHANNEL},
    {"-type", SKIP_WORD},     {"-colorspace", SKIP_WORD},
};

static const MapOption *find_option(Bytes word) {
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        if (word_is(word, OPTIONS[i].name))
            return &OPTIONS[i];
    return NULL;
}

/* Reads one to three numbers, and keeps as many as there is room for. */
static bool read_values(Lexer *lexer, Bytes option, float *values, size_t room) {
    Lexer reader = *lexer;
    reader.keyword = option;
    double value;
    if (!lexer_number(&reader, &value, room == 1 ? "factor" : "u [v [w]]"))
        return false;
    size_t count = 0;
    do {
        if (fabs(value) > MAX_MAGNITUDE)
            return lexer_fail(lexer, "%g is too large for '%.*s'", value, QUOTE(option));
        if (count < room)
            values[count] = (float)value;
    } while (++count < (room == 1 ? 1 : 3) && lexer_try_number(&reader, &value));
    reader.keyword = lexer->keyword;
    *lexer = reader;
    return true;
}

static bool read_switch(Lexer *lexer, bool *value) {
    Lexer ahead = *lexer;
    Bytes word;
    if (!lexer_word(&ahead, &word))
        return false;
    *value = word_is(word, "on") || word_is(word, "1");
    if (!*value && !word_is(word, "off") && !word_is(word, "0"))
        return false;
    *lexer = ahead;
    return true;
}

static bool read_pair(Lexer *lexer, Bytes option, float *u, float *v) {
    float values[2] = {*u, *v};
    bool read = read_values(lexer, option, values, 2);
    *u = values[0];
    *v = values[1];
    return read;
}

static bool read_clamp(Lexer *lexer, Texture *texture) {
    bool on;
    if (!read_switch(lexer, &on))
        return lexer_fail(lexer, "expected '-clamp on' or '-clamp off'");
    texture->wrap[0] = texture->wrap[1] = on ? WRAP_CLAMP : WRAP_REPEAT;
    return true;
}

static void read_channel(Lexer *lexer, Texture *texture) {
    static const char *const NAMES[] = {[CHANNEL_RED] = "r",
                                        [CHANNEL_GREEN] = "g",
                                        [CHANNEL_BLUE] = "b",
                                        [CHANNEL_ALPHA] = "m",
                                        [CHANNEL_LUMINANCE] = "l"};
    Bytes word = {0};
    lexer_word(lexer, &word);
    for (size_t channel = 0; channel < COUNT_OF(NAMES); channel++)
        if (word_is(word, NAMES[channel]))
            texture->channel = (uint8_t)channel;
}

static void skip_values(Lexer *lexer) {
    double number;
    bool on;
    while (lexer_try_number(lexer, &number) || read_switch(lexer, &on))
        continue;
}

static bool apply_option(Lexer *lexer, Bytes option, Effect effect, MapLine *line) {
    Bytes word;
    switch (effect) {
    case SET_SCALE:
        return read_pair(lexer, option, &line->texture.transform[0][0],
                         &line->texture.transform[1][1]);
    case SET_OFFSET:
        return read_pair(lexer, option, &line->texture.transform[0][2],
                         &line->texture.transform[1][2]);
    case SET_STRENGTH:
        return read_values(lexer, option, &line->strength, 1);
    case SET_CLAMP:
        return read_clamp(lexer, &line->texture);
    case SET_CHANNEL:
        read_channel(lexer, &line->texture);
        return true;
    case SKIP_WORD:
        lexer_word(lexer, &word);
        return true;
    default:
        skip_values(lexer);
        return true;
    }
}

static bool looks_like_option(Bytes word) {
    return word.size > 1 && word.data[0] == '-' && isalpha((unsigned char)word.data[1]) &&
           !memchr(word.data, '.', word.size);
}

/* Stops before the first word that isn't an option or its value. */
static bool read_options(Lexer *lexer, MapLine *line) {
    for (;;) {
        Lexer ahead = *lexer;
        Bytes word;
        if (!lexer_word(&ahead, &word) || !looks_like_option(word))
            return true;
        const MapOption *option = find_option(word);
        *lexer = ahead;
        if (!apply_option(lexer, word, option ? option->effect : SKIP_NUMBERS, line))
            return false;
    }
}

/* Where the options after a file name start: at a known one, or at any once the extension has come.
 * The name's own size if there are none. */
static size_t name_size(Bytes rest) {
    bool past_dot = false;
    for (size_t start = 0, last_end = 0; start < rest.size; start++) {
        size_t end = start;
        while (end < rest.size && (unsigned char)rest.data[end] > ' ')
            end++;
        Bytes word = {rest.data + start, end - start};
        if (start && looks_like_option(word) && (past_dot || find_option(word)))
            return last_end;
        if (word.size) {
            past_dot = memchr(word.data, '.', word.size) != NULL;
            last_end = end;
        }
        start = end;
    }
    return rest.size;
}

MapLine map_line_plain(Bytes file, size_t line) {
    return (MapLine){file, line, .texture = texture_plain(NO_INDEX), .strength = 1};
}

/* Whoever scales or shifts a map means it to tile, also on a shape that otherwise clamps. */
static void tile_if_moved(Texture *texture) {
    const float *u = texture->transform[0], *v = texture->transform[1];
    if (texture->wrap[0] == WRAP_BY_SHAPE && (u[0] != 1 || v[1] != 1 || u[2] != 0 || v[2] != 0))
        texture->wrap[0] = texture->wrap[1] = WRAP_REPEAT;
}

bool map_line_read(Lexer *lexer, MapLine *map) {
    Bytes rest;
    *map = map_line_plain((Bytes){0}, lexer->line);
    if (!read_options(lexer, map) || !lexer_name(lexer, &rest))
        return false;
    rest = path_without_comment(rest);
    size_t size = name_size(rest);
    map->file = path_in_line((Bytes){rest.data, size});

    Lexer after = *lexer;
    after.at = rest.data + size;
    after.end = rest.data + rest.size;
    if (!read_options(&after, map))
        return false;
    if (!lexer_at_end(&after)) /* they were words of the name after all */
        map->file = path_in_line(rest);
    tile_if_moved(&map->texture);
    return true;
}
