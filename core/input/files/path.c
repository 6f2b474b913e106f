#include "input/files/path.h"

#include <string.h>

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

/* Adds one part to a path of `size` bytes. */
static bool append_part(Path *path, size_t *size, Bytes part) {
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

static bool append(Path *path, size_t *size, Bytes name) {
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

bool path_resolve(const char *from, Bytes name, Path *path) {
    size_t size = 0;
    path->text[0] = '\0';
    return name.size <= MAX_NAME_BYTES && append(path, &size, (Bytes){from, folder_size(from)}) &&
           append(path, &size, name);
}

const char *path_base(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_same_folder(const char *a, const char *b) {
    size_t size = folder_size(a);
    return size == folder_size(b) && memcmp(a, b, size) == 0;
}

Bytes path_without_comment(Bytes rest) {
    if (rest.size && rest.data[0] == '#' && !memchr(rest.data, '.', rest.size))
        rest.size = 0;
    bool past_dot = false;
    for (size_t i = 1, end = 1; i < rest.size; i++) {
        if (past_dot && rest.data[i] == '#' && end < i)
            rest.size = end;
        else if ((unsigned char)rest.data[i] > ' ')
            end = i + 1;
        past_dot = rest.data[i] == '.' || (past_dot && !is_separator(rest.data[i]));
    }
    return rest;
}

Bytes path_in_line(Bytes rest) {
    rest = path_without_comment(rest);
    if (rest.size >= 2 && rest.data[0] == '"' && rest.data[rest.size - 1] == '"')
        return (Bytes){rest.data + 1, rest.size - 2};
    return rest;
}
