#include "input/files/path.h"

#include <ctype.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unicase.h>
#include <unistr.h>

bool path_is_absolute(Bytes name) {
    return name.size &&
           (name.data[0] == '/' || name.data[0] == '\\' || memchr(name.data, ':', name.size));
}

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

/* Adds one part to a path of `size` bytes. */
static bool append_part(FilePath *path, size_t *size, Bytes part) {
    if (part.size == 0 || (part.size == 1 && part.data[0] == '.'))
        return true;
    size_t root = path->text[0] == '/';
    if (part.size == 2 && memcmp(part.data, "..", 2) == 0) {
        const char *last = path_base(path->text);
        if (root || (*last && strcmp(last, "..") != 0)) {
            size_t start = (size_t)(last - path->text);
            *size = start > root ? start - 1 : root;
            path->text[*size] = '\0';
            return true;
        }
    }
    bool separated = *size > root;
    if (*size + separated + part.size > MAX_NAME_BYTES || memchr(part.data, 0, part.size))
        return false;
    if (separated)
        path->text[(*size)++] = '/';
    memcpy(path->text + *size, part.data, part.size);
    *size += part.size;
    path->text[*size] = '\0';
    return true;
}

static bool append(FilePath *path, size_t *size, Bytes name) {
    if (name.size && is_separator(name.data[0])) {
        memcpy(path->text, "/", 2);
        *size = 1;
    }
    for (size_t start = 0, end = 0; start < name.size; start = ++end) {
        while (end < name.size && !is_separator(name.data[end]))
            end++;
        if (!append_part(path, size, (Bytes){name.data + start, end - start}))
            return false;
    }
    return true;
}

static size_t folder_size(const char *path) {
    return (size_t)(path_base(path) - path);
}

bool path_resolve(const char *from, Bytes name, FilePath *path) {
    size_t size = 0;
    path->text[0] = '\0';
    return name.size <= MAX_NAME_BYTES && append(path, &size, (Bytes){from, folder_size(from)}) &&
           append(path, &size, name);
}

const char *path_base(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool ends_with(Bytes text, const char *ending) {
    size_t size = strlen(ending);
    return text.size >= size && strncasecmp(text.data + text.size - size, ending, size) == 0;
}

Bytes path_without_gz(const char *path) {
    Bytes text = bytes_of(path);
    text.size -= ends_with(text, ".gz") ? strlen(".gz") : 0;
    return text;
}

bool path_has_extension(const char *path, const char *extension) {
    return ends_with(path_without_gz(path), extension);
}

Bytes path_stem(const char *path) {
    Bytes inner = path_without_gz(path);
    const char *dot = memrchr(inner.data, '.', inner.size);
    return dot && dot > path_base(path) ? (Bytes){path, (size_t)(dot - path)} : inner;
}

bool path_same_folder(const char *a, const char *b) {
    size_t size = folder_size(a);
    return size == folder_size(b) && memcmp(a, b, size) == 0;
}

bool is_utf8(Bytes text) {
    return !u8_check((const uint8_t *)text.data, text.size);
}

const char *path_as_utf8(const char *path, FilePath *buffer) {
    if (is_utf8(bytes_of(path)))
        return path;
    iconv_t converter = iconv_open("UTF-8", "CP437");
    if ((intptr_t)converter == -1)
        return path;
    char *in = (char *)path, *out = buffer->text;
    size_t left = strlen(path) + 1, room = sizeof buffer->text;
    iconv(converter, &in, &left, &out, &room);
    iconv_close(converter);
    return left ? path : buffer->text;
}

bool path_from_latin1(Bytes name, FilePath *path) {
    size_t size = 0;
    for (size_t i = 0; i < name.size; i++) {
        int length = u8_uctomb((uint8_t *)path->text + size, (uint8_t)name.data[i],
                               (int)(MAX_NAME_BYTES - size));
        if (length < 0)
            return false;
        size += (size_t)length;
    }
    path->text[size] = '\0';
    return true;
}

bool is_ascii(Bytes text) {
    for (size_t i = 0; i < text.size; i++)
        if (!isascii(text.data[i]))
            return false;
    return true;
}

const char *path_folded(const char *path, FilePath *buffer) {
    if (is_ascii(bytes_of(path)))
        return path;
    FilePath converted;
    const char *text = path_as_utf8(path, &converted);
    uint8_t *room = (uint8_t *)buffer->text;
    size_t size = sizeof buffer->text;
    uint8_t *folded =
        u8_casefold((const uint8_t *)text, strlen(text) + 1, NULL, UNINORM_NFC, room, &size);
    if (folded == room)
        return buffer->text;
    free(folded); /* it is too long for a name */
    return path;
}

static bool starts_extension(Bytes text, size_t at) {
    return text.data[at] == '.' && at + 1 < text.size && isalpha((unsigned char)text.data[at + 1]);
}

Bytes path_without_comment(Bytes rest) {
    if (rest.size && rest.data[0] == '#' && !memchr(rest.data, '.', rest.size))
        rest.size = 0;
    bool past_extension = false;
    for (size_t i = 1, end = 1; i < rest.size; i++) {
        if (past_extension && rest.data[i] == '#' && end < i)
            return (Bytes){rest.data, end};
        if ((unsigned char)rest.data[i] > ' ')
            end = i + 1;
        past_extension =
            starts_extension(rest, i) || (past_extension && !is_separator(rest.data[i]));
    }
    return rest;
}

Bytes path_in_line(Bytes rest) {
    rest = path_without_comment(rest);
    if (rest.size >= 2 && rest.data[0] == '"' && rest.data[rest.size - 1] == '"')
        return (Bytes){rest.data + 1, rest.size - 2};
    return rest;
}
