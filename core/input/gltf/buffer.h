/* Buffers, and views of them. Their bytes last as long as the job. */
#pragma once

#include "input/gltf/document.h"

typedef struct {
    Bytes bytes;     /* no data if the buffer's file is missing, which has been reported */
    uint32_t stride; /* 0 if the elements are packed */
} BufferView;

/* The view that the parent's `bufferView` refers to, which it must have. NULL on failure. */
const BufferView *gltf_buffer_view(Gltf *gltf, const cJSON *parent);
