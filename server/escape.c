#include "escape.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { LAST_CHARACTER = 0x10FFFF, LONGEST_CHARACTER = 4 };

static bool is_control(wchar_t c) {
    return c < ' ' || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

/* The length of the first character if it may stand, and otherwise 0. */
static size_t safe_length(const char *text, Escape escape) {
    if (escape == ESCAPE_TERMINAL && strncmp(text, "##[", 3) == 0)
        return 0; /* anywhere in a line, CI runners take this for a command */
    if (*text >= ' ' && *text <= '~')
        return 1;
    wchar_t c;
    size_t length = mbrtowc(&c, text, strnlen(text, LONGEST_CHARACTER), &(mbstate_t){0});
    if (escape == ESCAPE_HEADER || length > LONGEST_CHARACTER || c > LAST_CHARACTER)
        return 0;
    return escape != ESCAPE_UTF8 && is_control(c) ? 0 : length;
}

void escape_write(FILE *out, const char *text, Escape escape) {
    while (*text) {
        const char *run = text;
        for (size_t length; *text && (length = safe_length(text, escape)); text += length)
            if (escape == ESCAPE_HTML && strchr("<>&\"'", *text))
                break;
        fwrite(run, 1, (size_t)(text - run), out);
        if (*text) {
            bool is_markup = safe_length(text, escape);
            fprintf(out, is_markup ? "&#%u;" : "\\x%02X", (unsigned char)*text++);
        }
    }
}

char *escape_copy(const char *text, Escape escape) {
    char *copy;
    size_t size;
    FILE *out = open_memstream(&copy, &size);
    if (!out)
        return NULL;
    escape_write(out, text, escape);
    bool whole = !ferror(out);
    if (fclose(out) == 0 && whole)
        return copy;
    free(copy);
    return NULL;
}
