/* `mtllib` lines. One names a file or several, any of which may have spaces in its name. */
#pragma once

#include "input/mtl/library_set.h"

/* Fills the list with what the lines of `file` name. Each is the whole rest of its line. */
bool mtllib_read(LibrarySet *set, const char *file, const ReferenceList *lines, LibraryList *list);
