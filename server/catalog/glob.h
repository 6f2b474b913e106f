/* Patterns as in .gitignore. `*`, `?` and `[a-z]` stay within one part of a path, and `**` stands
 * for any number of folders. Without a slash before its end, a pattern may match at any depth. What
 * matches a folder matches all that is in it. */
#pragma once

#include <stdbool.h>

bool glob_matches(const char *pattern, const char *path);
