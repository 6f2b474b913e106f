/* `mtllib` lines. One names a file or several, any of which may have spaces in its name. */
#pragma once

#include "input/mtl/library_set.h"

/* Adds what the lines name to the list. Each is the whole rest of its line. */
bool mtllib_read(LibrarySet *set, const ReferenceList *lines, LibraryList *list);
