/* The `uri` of a buffer or an image. It is never fetched. */
#pragma once

#include "input/gltf/document.h"

/* Either is set, and lies in the job's memory. */
typedef struct {
    Bytes content; /* of a data URI */
    Bytes name;    /* of a file */
} UriContent;

bool gltf_resolve_uri(Gltf *gltf, const cJSON *owner, UriContent *resource);
