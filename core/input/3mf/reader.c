#include "input/3mf/reader.h"

bool threemf_add_resource(ThreeMf *reader, const XmlElement *element, Resource resource) {
    resource.key.part = reader->part;
    if (!xml_index(element, "id", &resource.key.id))
        return false;
    if (threemf_find(reader, resource.key))
        return xml_refuse(element, "id", "unique");
    return names_add_copy(reader->job, &reader->keys, BYTES_OF_VALUE(resource.key)) != NO_INDEX &&
           list_push(reader->job, &reader->resources, resource);
}

bool threemf_skip(ThreeMf *reader, Place place, const char *what) {
    return names_find(&reader->skipped, bytes_of(what)) != NO_INDEX ||
           (names_add(reader->job, &reader->skipped, bytes_of(what)) != NO_INDEX &&
            job_warn(reader->job, place, "skipped %s", what));
}
