/* Spare libraries: those beside the main file that no `mtllib` names. Call these only once all the
 * named ones are read. */
#pragma once

#include "input/mtl/library_set.h"

/* Fills the set's `spares`, the first time that it is called. */
bool spares_read(LibrarySet *set);

/* Lets the spares stand in for a list's absent libraries, or reports those as missing. */
bool spares_replace_absent(LibrarySet *set, LibraryList *list, bool needed);
