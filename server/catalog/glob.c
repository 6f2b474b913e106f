#include "catalog/glob.h"

#include <fnmatch.h>
#include <stdio.h>

#include "raypost.h"

static const char *next_part(const char *text) {
    text += strcspn(text, "/");
    return text + (*text == '/');
}

static FilePath first_part(const char *text) {
    FilePath part;
    size_t size = strcspn(text, "/");
    *(char *)mempcpy(part.text, text, size < MAX_NAME_BYTES ? size : MAX_NAME_BYTES) = '\0';
    return part;
}

/* As with `*` in a name, only the latest `**` ever needs another try. */
bool glob_matches(const char *pattern, const char *path) {
    bool wants_folder = *pattern && pattern[strlen(pattern) - 1] == '/';
    const char *retry_pattern = *next_part(pattern) ? NULL : pattern, *retry_path = path;
    pattern += strncmp(pattern, "./", 2) == 0 ? 2 : *pattern == '/';
    while (*pattern && *path) {
        FilePath part = first_part(pattern);
        if (strcmp(part.text, "**") == 0) {
            retry_pattern = pattern = next_part(pattern);
            retry_path = path;
        } else if (fnmatch(part.text, first_part(path).text, 0) == 0) {
            pattern = next_part(pattern);
            path = next_part(path);
        } else if (retry_pattern) {
            pattern = retry_pattern;
            path = retry_path = next_part(retry_path);
        } else {
            return false;
        }
    }
    return !*pattern && (*path || !wants_folder);
}
