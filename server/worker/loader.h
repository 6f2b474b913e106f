/* Loads the libraries of core/libraries/ into this process, through the modules in the binary. */
#pragma once

#include "base/job.h"

enum { MAX_LIBRARIES = 32 };

/* A bit for each library's index. */
typedef uint32_t LibrarySet;

/* For a name that no module has, the index is one that none has either. */
size_t loader_index_of(const char *name);

/* The set of just that library. */
LibrarySet loader_set_of(const char *name);

/* Loads those that haven't been tried. A failure is kept for the jobs that ask for the library. */
void loader_preload(LibrarySet libraries);

bool loader_has_tried(size_t index);

/* Loads a library unless that was tried before. Any thread may call it. */
LibraryLoader loader_load;
