#include "input/3mf/build.h"

#include "input/3mf/appearance.h"

enum { MAX_NESTING = 256 };

static bool fail_nesting(const ThreeMf *reader, const Component *component) {
    return job_fail(reader->job, FAULT_CONTENT, component->place,
                    "object %u contains itself, or lies more than %d components deep",
                    component->object.id, MAX_NESTING);
}

/* Checks the references. It counts first, since a few lines can ask for billions of instances. */
static bool count_instances(ThreeMf *reader, const Component *component, int depth, double *sum) {
    Resource *resource = threemf_find(reader, component->object);
    if (!resource || resource->kind != RESOURCE_OBJECT)
        return job_fail(reader->job, FAULT_CONTENT, component->place,
                        "there is no object with the id %u in '%s'", component->object.id,
                        fileset_path(&reader->package.parts, component->object.part));
    if (resource->object.state == COUNTING || depth > MAX_NESTING)
        return fail_nesting(reader, component);
    if (resource->object.state == UNCOUNTED) {
        resource->object.state = COUNTING;
        resource->object.instance_count = 1;
        for (size_t i = 0; i < resource->count; i++)
            if (!count_instances(reader, &reader->components.items[resource->first + i], depth + 1,
                                 &resource->object.instance_count))
                return false;
        resource->object.state = COUNTED;
    }
    *sum += resource->object.instance_count;
    return true;
}

static bool place_object(ThreeMf *reader, const Component *component, const Affine *outer,
                         uint32_t filament, int depth) {
    const Resource *resource = threemf_find(reader, component->object);
    const Slicer *slicer = &reader->slicer;
    const SlicerObject *settings =
        resource->key.part == reader->root ? slicer_object(slicer, resource->key.id) : NULL;
    Affine map = affine_compose(outer, &component->transform);
    uint32_t material;
    if (depth > MAX_NESTING)
        return fail_nesting(reader, component);
    if (depth && resource->object.is_aid)
        return true;
    filament = settings && settings->filament ? settings->filament : filament;
    if (resource->object.mesh != NO_INDEX &&
        !(threemf_plain_material(reader, slicer_color(slicer, filament), &material) &&
          asset_add_instance(reader->import, reader->asset, resource->object.mesh, material, map)))
        return false;
    for (size_t i = 0; i < resource->count; i++) {
        const Component *inner = &reader->components.items[resource->first + i];
        const SlicerVolume *volume = slicer_component(slicer, settings, i, inner->object.id);
        uint32_t own = volume && volume->filament ? volume->filament : filament;
        if (!(volume && volume->role != VOLUME_PRINTED
                  ? threemf_skip_volume(reader, volume)
                  : place_object(reader, inner, &map, own, depth + 1)))
            return false;
    }
    return job_continues(reader->job);
}

bool threemf_build(ThreeMf *reader) {
    Affine identity = affine_identity();
    double count = 0;
    for (size_t i = 0; i < reader->items.count; i++)
        if (!count_instances(reader, &reader->items.items[i], 0, &count))
            return false;
    if (count > (double)reader->job->limits.max_primitives)
        return fail_primitives(reader->job, (Place){reader->asset->path, 0});
    for (size_t i = 0; i < reader->items.count; i++)
        if (!place_object(reader, &reader->items.items[i], &identity, 1, 0))
            return false;
    return true;
}
