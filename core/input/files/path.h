/* File names as text. Nothing here touches a disk. */
#pragma once

#include "base/bytes.h"
#include "base/problem.h"

#include <stdbool.h>

typedef struct {
    char text[MAX_NAME_BYTES + 1];
} Path;

/* The path that `name` means when the file `from` says it; `from` may be "". The result has only
 * `/` between its parts, no `.` and no empty part, and `..` only at its start. False if it is too
 * long or holds a zero byte. */
bool path_resolve(const char *from, Bytes name, Path *path);

/* The last part. */
const char *path_base(const char *path);

bool path_same_folder(const char *a, const char *b);

/* The rest of a line, from lexer_name, without a comment after its file names. A `#` is part of a
 * name until the extension has come, as in `Material #25.png`. */
Bytes path_without_comment(Bytes rest);

/* The same, and without quotes around it. */
Bytes path_in_line(Bytes rest);
