#include <draco/compression/decode.h>

extern "C" {
#include "libraries/draco_bridge.h"
}

struct DracoMesh : draco::Mesh {};

DracoMesh *draco_decode(const void *data, size_t size, size_t *vertex_count,
                        size_t *triangle_count) try {
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(data), size);
    auto mesh = std::make_unique<DracoMesh>();
    if (!draco::Decoder().DecodeBufferToGeometry(&buffer, mesh.get()).ok())
        return nullptr;
    *vertex_count = mesh->num_points();
    *triangle_count = mesh->num_faces();
    return mesh.release();
} catch (const std::exception &) {
    return nullptr;
}

void draco_free(DracoMesh *mesh) {
    delete mesh;
}

void draco_read_indices(const DracoMesh *mesh, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face)
        for (draco::PointIndex corner : mesh->face(face))
            *indices++ = corner.value();
}

bool draco_read_attribute(const DracoMesh *mesh, uint32_t id, size_t components, float *values) {
    const draco::PointAttribute *stored = mesh->GetAttributeByUniqueId(id);
    if (!stored || size_t(stored->num_components()) != components)
        return false;
    draco::GeometryAttribute attribute = *stored;
    attribute.set_normalized(false);
    for (draco::PointIndex point(0); point < mesh->num_points(); ++point, values += components)
        if (!attribute.ConvertValue(stored->mapped_index(point), values))
            return false;
    return true;
}
