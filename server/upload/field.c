#include "upload/field.h"

#include <strings.h>

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static Bytes after(Bytes text, size_t count) {
    return count ? (Bytes){text.data + count, text.size - count} : text;
}

static Bytes trimmed(Bytes text) {
    while (text.size && is_blank(text.data[0]))
        text = after(text, 1);
    while (text.size && is_blank(text.data[text.size - 1]))
        text.size--;
    return text;
}

bool field_is(Bytes text, const char *word) {
    text = trimmed(text);
    return text.size && text.size == strlen(word) && strncasecmp(text.data, word, text.size) == 0;
}

Bytes field_take(Bytes *rest, char separator) {
    const char *found = rest->size ? memchr(rest->data, separator, rest->size) : NULL;
    Bytes taken = {rest->data, found ? (size_t)(found - rest->data) : rest->size};
    *rest = after(*rest, taken.size + (found != NULL));
    return trimmed(taken);
}

Bytes field_kind(Bytes value) {
    return field_take(&value, ';');
}

/* Some clients put a backslash before a quote in a name, and others leave backslashes alone, so a
 * quote ends the value only where nothing or another parameter follows it. */
static Bytes take_quoted(Bytes *rest) {
    for (size_t i = 1; i < rest->size; i++) {
        if (rest->data[i] != '"')
            continue;
        Bytes tail = trimmed(after(*rest, i + 1));
        if (!tail.size || (tail.data[0] == ';' && rest->data[i - 1] != '\\')) {
            Bytes value = {rest->data + 1, i - 1};
            *rest = after(tail, tail.size > 0);
            return value;
        }
    }
    return field_take(rest, ';');
}

Bytes field_parameter(Bytes value, const char *name) {
    field_take(&value, ';');
    while (value.size) {
        Bytes key = field_take(&value, '=');
        value = trimmed(value);
        bool quoted = value.size && value.data[0] == '"';
        Bytes found = quoted ? take_quoted(&value) : field_take(&value, ';');
        if (field_is(key, name))
            return found;
    }
    return (Bytes){NULL, 0};
}
