/* What a picture depends on: the files that its job read, those that it looked for in vain, what
 * its searches could have found, its options, and the version. Asking the same questions again, and
 * comparing fingerprints, tells whether it would come out the same. */
#pragma once

#include <cjson/cJSON.h>

#include "catalog/catalog.h"

/* Notes a file that the job asks for, with its digest before the worker has read it. */
void dependencies_add(DiskView *view, const char *path);

/* Adds `options`, `inputs`, `absent`, `searched` and `fingerprint`. */
bool dependencies_describe(const Catalog *catalog, DiskView *view, cJSON *entry);

/* Whether all that an entry describes is the same for this job, which has not run. */
bool dependencies_hold(const Catalog *catalog, DiskView *view, const cJSON *entry);
