/* File names as text. Nothing here touches a disk. */
#pragma once

#include "base/bytes.h"
#include "base/problem.h"

#include <stdbool.h>

typedef struct {
    char text[MAX_NAME_BYTES + 1];
} FilePath;

/* The path that `name` means when the file `from` says it; `from` may be "". The result has only
 * `/` between its parts, no `.` and no empty part, and `..` only at its start. False if it is too
 * long or holds a zero byte. */
bool path_resolve(const char *from, Bytes name, FilePath *path);

/* On any system: also with a drive letter, or as a URL. */
bool path_is_absolute(Bytes name);

/* The last part. */
const char *path_base(const char *path);

/* The path without a last `.gz`, so that a gzipped file goes by its inner name. */
Bytes path_without_gz(const char *path);

/* Whether the inner name ends in this extension, such as ".obj", in any case. */
bool path_has_extension(const char *path, const char *extension);

/* The inner name without its extension. */
Bytes path_stem(const char *path);

bool path_same_folder(const char *a, const char *b);

/* These two return either their argument or the buffer's text. */

/* A name that isn't UTF-8 is read as code page 437, as the zip format prescribes. */
const char *path_as_utf8(const char *path, FilePath *buffer);

/* One spelling for all that differ only in case or in how accents are composed, which macOS does
 * otherwise than the rest. A path in plain ASCII keeps its case. */
const char *path_folded(const char *path, FilePath *buffer);

/* A name in Latin-1, as older Windows programs write it. False if it is too long. */
bool path_from_latin1(Bytes name, FilePath *path);

bool is_utf8(Bytes text);
bool is_ascii(Bytes text);

/* The rest of a line, from lexer_name, without a comment after its file names. A `#` is part of a
 * name until the extension has come, as in `Material #25.png`. */
Bytes path_without_comment(Bytes rest);

/* The same, and without quotes around it. */
Bytes path_in_line(Bytes rest);
