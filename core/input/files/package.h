/* A model that is a zip of parts, such as a 3MF file. */
#pragma once

#include "input/files/fileset.h"
#include "input/text/xml.h"

typedef struct {
    const char *path;
    FileSet parts;
} Package;

/* The parts count towards the limits of the request's files. */
bool package_open(FileSet *request, const char *path, Bytes content, Package *package);

/* The part with this name, seen from the package's top; or NO_INDEX. */
bool package_find(Package *package, Bytes name, uint32_t *part);

/* The first part with this extension, or NO_INDEX. */
uint32_t package_first(const Package *package, const char *extension);

static inline Bytes package_content(const Package *package, uint32_t part) {
    return package->parts.files.items[part].content;
}

/* Messages name the part as if the package were a folder. */
bool package_read_xml(Package *package, uint32_t part, const XmlRule *rules, void *context);
