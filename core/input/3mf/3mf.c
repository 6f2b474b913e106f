/* The package, and the grammar of its model parts. */
#include "input/3mf/3mf.h"

#include "input/3mf/build.h"
#include "input/3mf/meshes.h"
#include "input/3mf/properties.h"
#include "input/files/path.h"
#include "input/files/zip_names.h"
#include "libraries/expat.h"

static const char RELATIONSHIPS[] = "_rels/.rels";

bool looks_like_3mf(Bytes content) {
    return (zip_has_file(content, RELATIONSHIPS) && zip_has_extension(content, ".model")) ||
           zip_has_file(content, "3D/3dmodel.model");
}

static bool open_model(void *context, const XmlElement *element) {
    static const struct {
        const char *name;
        double metres;
    } UNITS[] = {{"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
                 {"inch", 0.0254}, {"foot", 0.3048},     {"meter", 1}};
    ThreeMf *reader = context;
    for (size_t i = 0; reader->part == reader->root && i < COUNT_OF(UNITS); i++)
        if (xml_says(element, "unit", UNITS[i].name))
            reader->asset->unit = UNITS[i].metres;
    return true;
}

static bool open_metadata(void *context, const XmlElement *element) {
    ((ThreeMf *)context)->in_application = xml_says(element, "name", "Application");
    return true;
}

static bool close_metadata(void *context, Bytes text) {
    ThreeMf *reader = context;
    return !reader->in_application || reader->asset->exporter || !text.size ||
           (reader->asset->exporter = job_string(reader->job, text));
}

/* 3MF writes a matrix for row vectors, so each three numbers are a column here. */
static bool read_reference(ThreeMf *reader, const XmlElement *element, Component *component) {
    Bytes path = xml_attribute(element, "path"), transform = xml_attribute(element, "transform");
    double m[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    if (transform.size && !xml_scan_numbers(transform, m, COUNT_OF(m)))
        return xml_refuse(element, "transform", "twelve numbers");
    *component =
        (Component){{.part = reader->part},
                    {{vec3(m[0], m[3], m[6]), vec3(m[1], m[4], m[7]), vec3(m[2], m[5], m[8])},
                     vec3(m[9], m[10], m[11])},
                    xml_place(element)};
    if (path.size && !package_find(&reader->package, path, &component->object.part))
        return false;
    return component->object.part == NO_INDEX
               ? xml_refuse(element, "path", "a part of the package")
               : xml_index(element, "objectid", &component->object.id);
}

static bool read_component(void *context, const XmlElement *element) {
    ThreeMf *reader = context;
    Component component;
    threemf_current(reader)->count++;
    return read_reference(reader, element, &component) &&
           list_push(reader->job, &reader->components, component);
}

static bool read_item(void *context, const XmlElement *element) {
    ThreeMf *reader = context;
    Component item;
    return reader->part != reader->root ||
           (read_reference(reader, element, &item) && list_push(reader->job, &reader->items, item));
}

static bool skip_beams(void *context, const XmlElement *element) {
    return threemf_skip(context, xml_place(element), "beam lattices: only triangles are drawn");
}

static bool skip_displacement(void *context, const XmlElement *element) {
    return threemf_skip(context, xml_place(element), "displacement: the mesh is drawn without it");
}

static bool read_boolean_shape(void *context, const XmlElement *element) {
    return read_component(context, element) &&
           threemf_skip(context, xml_place(element),
                        "boolean operations: only their first object is drawn");
}

static bool skip_level_set(void *context, const XmlElement *element) {
    return threemf_skip(context, xml_place(element), "level sets: only triangles are drawn");
}

// clang-format off
enum {
    LEAF = 1, MODEL, RESOURCES, OBJECT, MESH, VERTICES, TRIANGLES, COMPONENTS, BUILD,
    BASES, COLORS, COMPOSITES, COORDINATES, LAYERS, RELATIONS,
};
// clang-format on

static const XmlRule MODEL_GRAMMAR[] = {
    {XML_DOCUMENT, "model", MODEL, .open = open_model},
    {MODEL, "metadata", LEAF, open_metadata, close_metadata},
    {MODEL, "resources", .id = RESOURCES},
    {MODEL, "build", .id = BUILD},
    {BUILD, "item", LEAF, .open = read_item},

    {RESOURCES, "object", OBJECT, threemf_open_object, threemf_close_object},
    {OBJECT, "components", .id = COMPONENTS},
    {COMPONENTS, "component", LEAF, .open = read_component},
    {OBJECT, "mesh", .id = MESH},
    {MESH, "vertices", .id = VERTICES},
    {VERTICES, "vertex", LEAF, .open = threemf_read_vertex},
    {MESH, "triangles", .id = TRIANGLES},
    {TRIANGLES, "triangle", LEAF, .open = threemf_read_triangle},
    {MESH, "beamlattice", LEAF, .open = skip_beams},
    {OBJECT, "displacementmesh", MESH, .open = skip_displacement},
    {OBJECT, "booleanshape", LEAF, .open = read_boolean_shape},
    {OBJECT, "levelset", LEAF, .open = skip_level_set},

    {RESOURCES, "basematerials", BASES, .open = threemf_open_base_materials},
    {BASES, "base", LEAF, .open = threemf_read_base},
    {RESOURCES, "colorgroup", COLORS, .open = threemf_open_colors},
    {COLORS, "color", LEAF, .open = threemf_read_color},
    {RESOURCES, "compositematerials", COMPOSITES, .open = threemf_open_composites},
    {COMPOSITES, "composite", LEAF, .open = threemf_read_composite},
    {RESOURCES, "texture2d", LEAF, .open = threemf_read_texture},
    {RESOURCES, "texture2dgroup", COORDINATES, .open = threemf_open_coordinates},
    {COORDINATES, "tex2coord", LEAF, .open = threemf_read_coordinate},
    {RESOURCES, "multiproperties", LAYERS, .open = threemf_open_layers},
    {LAYERS, "multi", LEAF, .open = threemf_read_layer_indices},
    {0},
};

static bool read_relationship(void *context, const XmlElement *element) {
    ThreeMf *reader = context;
    return !xml_says(element, "Type",
                     "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel") ||
           reader->root != NO_INDEX ||
           package_find(&reader->package, xml_attribute(element, "Target"), &reader->root);
}

static const XmlRule RELATIONSHIP_GRAMMAR[] = {
    {XML_DOCUMENT, "Relationships", .id = RELATIONS},
    {RELATIONS, "Relationship", LEAF, .open = read_relationship},
    {0},
};

static bool find_root(ThreeMf *reader) {
    Package *package = &reader->package;
    uint32_t part;
    if (!package_find(package, bytes_of(RELATIONSHIPS), &part) ||
        (part != NO_INDEX && !package_read_xml(package, part, RELATIONSHIP_GRAMMAR, reader)) ||
        (reader->root == NO_INDEX &&
         !package_find(package, bytes_of("3D/3dmodel.model"), &reader->root)))
        return false;
    return reader->root != NO_INDEX ||
           job_fail(reader->job, FAULT_CONTENT, (Place){package->path, 0},
                    "the package has no model part, such as 3D/3dmodel.model; export it again");
}

static bool read_part(ThreeMf *reader, uint32_t part) {
    FileEntry *entry = &reader->package.parts.files.items[part];
    if (entry->used)
        return true;
    entry->used = true;
    reader->part = part;
    if (!package_read_xml(&reader->package, part, MODEL_GRAMMAR, reader))
        return false;
    fileset_release(&reader->package.parts, part);
    return true;
}

/* The lists grow as the parts are read. */
static bool read_parts(ThreeMf *reader) {
    if (!read_part(reader, reader->root))
        return false;
    for (size_t i = 0; i < reader->items.count; i++)
        if (!read_part(reader, reader->items.items[i].object.part))
            return false;
    for (size_t i = 0; i < reader->components.count; i++)
        if (!read_part(reader, reader->components.items[i].object.part))
            return false;
    return reader->items.count ||
           job_fail(reader->job, FAULT_CONTENT, (Place){reader->asset->path, 0},
                    "the build has no items, so there is nothing to draw; a slicer's file for the "
                    "printer holds only G-code, so save the project instead");
}

bool threemf_read(Import *import, Bytes content, Asset *asset) {
    ThreeMf reader = {import, import->job, asset, .root = NO_INDEX};
    asset->up = UP_Z;
    asset->unit = 1e-3;
    return expat_library(import->job) &&
           package_open(import->fileset, asset->path, content, &reader.package) &&
           find_root(&reader) && slicer_read(&reader.package, &reader.slicer) &&
           read_parts(&reader) && threemf_build(&reader);
}
