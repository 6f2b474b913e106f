#include "input/gltf/meshopt.h"

#include "input/gltf/json.h"
#include "libraries/meshopt.h"

typedef enum { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES } Codec;
typedef enum { UNFILTERED, OCTAHEDRAL, QUATERNION, EXPONENTIAL } CodecFilter;

/* The attribute codec spends two bits on 16 bytes at the least, and the others more. */
enum { MAX_STRIDE = 256, BEST_RATIO = 64 };

/* The library asserts these rules. */
static bool is_valid(Codec codec, CodecFilter filter, size_t count, size_t stride) {
    if (codec != MODE_ATTRIBUTES)
        return (stride == 2 || stride == 4) && filter == UNFILTERED &&
               (codec == MODE_INDICES || count % 3 == 0);
    return stride && stride % 4 == 0 && stride <= MAX_STRIDE &&
           (filter != OCTAHEDRAL || stride <= 8) && (filter != QUATERNION || stride == 8);
}

bool gltf_meshopt_decode(Gltf *gltf, const cJSON *extension, Bytes *bytes) {
    static const char *const CODECS[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const FILTERS[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    Codec codec = gltf_choice(gltf, extension, "mode", CODECS);
    CodecFilter filter = gltf_choice(gltf, extension, "filter", FILTERS);
    size_t count = gltf_integer(gltf, extension, "count", 0);
    size_t stride = gltf_integer(gltf, extension, "byteStride", 0);
    if (!is_valid(codec, filter, count, stride))
        return gltf_fail(gltf, extension, "has a count or byteStride that its mode and filter bar");
    if (count * stride > BEST_RATIO * bytes->size)
        return gltf_fail(gltf, extension, "has too few bytes for its count of %zu", count);
    const MeshoptLibrary *meshopt = meshopt_library(gltf->job);
    char *decoded = meshopt ? job_alloc(gltf->job, count, stride) : NULL;
    if (!decoded || !job_continues(gltf->job))
        return false;

    __auto_type decode = codec == MODE_ATTRIBUTES  ? meshopt->meshopt_decodeVertexBuffer
                         : codec == MODE_TRIANGLES ? meshopt->meshopt_decodeIndexBuffer
                                                   : meshopt->meshopt_decodeIndexSequence;
    __auto_type unfilter = filter == OCTAHEDRAL   ? meshopt->meshopt_decodeFilterOct
                           : filter == QUATERNION ? meshopt->meshopt_decodeFilterQuat
                                                  : meshopt->meshopt_decodeFilterExp;
    if (decode(decoded, count, stride, (const uint8_t *)bytes->data, bytes->size) != 0)
        return gltf_fail(gltf, extension, "holds damaged data");
    if (filter != UNFILTERED)
        unfilter(decoded, count, stride);
    *bytes = (Bytes){decoded, count * stride};
    return true;
}
