#include "input/files/package.h"

#include <stdio.h>

#include "input/files/path.h"

bool package_open(FileSet *request, const char *path, Bytes content, Package *package) {
    Job *job = request->job;
    *package = (Package){path, {.job = job, .unpacker = request->unpacker}};
    package->parts.unpacker.takes_hidden = true;
    if (content.size < 2 || memcmp(content.data, "PK", 2) != 0)
        return job_fail(
            job, FAULT_CONTENT, (Place){path, 0},
            "this format is a zip inside, but the file isn't; is it empty or misnamed?");
    if (!fileset_add_archive(&package->parts, path, content))
        return false;
    path_index_sort(&package->parts.path_index);
    request->unpacker.bytes = package->parts.unpacker.bytes;
    return true;
}

bool package_find(Package *package, Bytes name, uint32_t *part) {
    *part = NO_INDEX;
    if (name.size && *name.data == '/')
        name = (Bytes){name.data + 1, name.size - 1};
    return !name.size || fileset_find(&package->parts, NOWHERE, name, part);
}

uint32_t package_first(const Package *package, const char *extension) {
    for (uint32_t part = 0; part < package->parts.files.count; part++) {
        const char *path = fileset_path(&package->parts, part);
        if (*path_base(path) != '.' && path_has_extension(path, extension))
            return part;
    }
    return NO_INDEX;
}

bool package_read_xml(Package *package, uint32_t part, const XmlRule *rules, void *context) {
    Job *job = package->parts.job;
    char path[2 * sizeof(FilePath)];
    snprintf(path, sizeof path, "%s/%s", package->path, fileset_path(&package->parts, part));
    const char *kept = job_string(job, bytes_of(path));
    return kept && xml_read(job, kept, package_content(package, part), rules, context);
}
