#include "input/asset/asset.h"

#include "input/asset/defaults.h"

/* Of a flattened instance, as a share of its width. */
#define LEAST_THICKNESS 1e-6

MeshBuilder asset_mesh_builder(const Import *import, const Asset *asset) {
    return (MeshBuilder){.job = import->job,
                         .file = asset->path,
                         .room = import->job->limits.max_primitives - import->triangle_count};
}

bool asset_add_mesh(Import *import, Asset *asset, MeshBuilder *builder, uint32_t *index) {
    *index = (uint32_t)asset->meshes.count;
    import->triangle_count += builder->mesh.triangle_count;
    return builder_finish(builder) && list_push(import->job, &asset->meshes, builder->mesh);
}

static double frobenius_norm(const Vec3 rows[3]) {
    return vec3_length(vec3(vec3_length(rows[0]), vec3_length(rows[1]), vec3_length(rows[2])));
}

/* The cofactors of a map that flattens take the direction that it loses to the normal of what is
 * left, so a little of them makes it invertible. False if there is no area left either. */
static bool thicken(Affine *map) {
    Vec3 cofactors[3];
    for (int i = 0; i < 3; i++)
        cofactors[i] = vec3_cross(map->rows[(i + 1) % 3], map->rows[(i + 2) % 3]);
    double length = frobenius_norm(map->rows), area = frobenius_norm(cofactors);
    if (!(area > 1e-12 * length * length))
        return false;
    if (fabs(affine_determinant(map)) < 1e-12 * length * area)
        for (int i = 0; i < 3; i++)
            map->rows[i] =
                vec3_add(map->rows[i], vec3_scale(cofactors[i], LEAST_THICKNESS * length / area));
    return true;
}

bool asset_add_instance(const Import *import, Asset *asset, uint32_t mesh, uint32_t material,
                        Affine to_model) {
    Job *job = import->job;
    Place place = {asset->path, 0};
    if (!isfinite(frobenius_norm(to_model.rows) + vec3_length(to_model.shift)))
        return job_fail(job, FAULT_CONTENT, place, "a transform is NaN or infinite");
    if (asset->instances.count >= job->limits.max_primitives)
        return fail_primitives(job, place);
    return !thicken(&to_model) ||
           list_push(job, &asset->instances, (AssetInstance){mesh, material, to_model});
}

bool asset_add_material(const Import *import, Asset *asset, AssetMaterial material,
                        uint32_t *index) {
    *index = (uint32_t)asset->materials.count;
    return list_push(import->job, &asset->materials, material);
}

bool asset_add_clay(const Import *import, Asset *asset, uint32_t *index) {
    return asset_add_material(import, asset, default_clay(), index);
}

bool asset_add_image(const Import *import, Asset *asset, ImageSource source, uint32_t *index) {
    *index = (uint32_t)asset->images.count;
    return list_push(import->job, &asset->images, source);
}

bool import_side_file(Import *import, Place named_at, const char *field, Bytes name,
                      Bytes *content) {
    FileSet *fileset = import->fileset;
    uint32_t file;
    *content = (Bytes){0};
    if (!fileset_find(fileset, named_at, name, &file))
        return false;
    if (file == NO_INDEX)
        return missing_add_part(import->missing, named_at, field, name);
    if (!fileset_read(fileset, file, content))
        return false;
    fileset->files.items[file].used = true;
    fileset->files.items[file].owned = false;
    return true;
}

bool fail_primitives(Job *job, Place place) {
    return job_fail_limit(job, LIMIT_PRIMITIVES, place,
                          "there are more than %zu primitives, counting each shape and the "
                          "triangles of each mesh; use fewer",
                          job->limits.max_primitives);
}
