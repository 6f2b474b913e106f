#include "input/3mf/properties.h"

#include "input/3mf/appearance.h"
#include "input/3mf/hex.h"

/* Takes the next word off a list. False at its end. */
static bool take_word(Bytes *list, Bytes *word) {
    while (list->size && *list->data == ' ')
        *list = (Bytes){list->data + 1, list->size - 1};
    if (!list->size)
        return false;
    const char *space = memchr(list->data, ' ', list->size);
    *word = (Bytes){list->data, space ? (size_t)(space - list->data) : list->size};
    *list = (Bytes){list->data + word->size, list->size - word->size};
    return true;
}

/* NULL unless the text is the id of an earlier resource in this part. */
static const Resource *find_by_text(const ThreeMf *reader, Bytes text) {
    ResourceKey key = {.part = reader->part};
    return xml_scan_index(text, &key.id) ? threemf_find(reader, key) : NULL;
}

static bool add_color(ThreeMf *reader, uint32_t color) {
    threemf_current(reader)->count++;
    return list_push(reader->job, &reader->colors, color);
}

static bool read_color(ThreeMf *reader, const XmlElement *element, const char *name) {
    uint32_t color;
    return hex_color(xml_attribute(element, name), &color)
               ? add_color(reader, color)
               : xml_refuse(element, name, "a colour such as #FF8000");
}

bool threemf_open_base_materials(void *context, const XmlElement *element) {
    ThreeMf *reader = context;
    return threemf_add_resource(reader, element,
                                (Resource){RESOURCE_BASE_MATERIALS, .first = reader->colors.count});
}

bool threemf_read_base(void *context, const XmlElement *element) {
    return xml_attribute(element, "displaycolor").size
               ? read_color(context, element, "displaycolor")
               : add_color(context, 0);
}

bool threemf_open_colors(void *context, const XmlElement *element) {
    ThreeMf *reader = context;
    return threemf_add_resource(reader, element,
                                (Resource){RESOURCE_COLORS, .first = reader->colors.count});
}

bool threemf_read_color(void *context, const XmlElement *element) {
    return read_color(context, element, "color");
}

bool threemf_open_composites(void *context, const XmlElement *element) {
    ThreeMf *reader = context;
    const Resource *bases = find_by_text(reader, xml_attribute(element, "matid"));
    if (!bases || bases->kind != RESOURCE_BASE_MATERIALS)
        return xml_refuse(element, "matid", "the id of earlier base materials");
    reader->constituents.count = 0;
    for (Bytes list = xml_attribute(element, "matindices"), word; take_word(&list, &word);) {
        uint32_t index;
        if (!xml_scan_index(word, &index) || index >= bases->count)
            return xml_refuse(element, "matindices", "a list of indices in the base materials");
        if (!list_push(reader->job, &reader->constituents,
                       reader->colors.items[bases->first + index]))
            return false;
    }
    return threemf_open_base_materials(reader, element);
}

bool threemf_read_composite(void *context, const XmlElement *element) {
    ThreeMf *reader = context;
    Bytes list = xml_attribute(element, "values"), word;
    Quad sum = {0};
    float total = 0;
    for (size_t i = 0; i < reader->constituents.count && take_word(&list, &word); i++) {
        double share;
        if (!xml_scan_numbers(word, &share, 1) || share < 0)
            return xml_refuse(element, "values", "a list of shares");
        sum += texel_levels(reader->constituents.items[i]) * (float)share;
        total += (float)share;
    }
    return add_color(reader, total > 0 ? vertex_color(sum / total) : 0);
}

/* "none" leaves all beyond the image clear, and such an image's border usually is. */
static Wrap wrap_of(const XmlElement *element, const char *name) {
    return xml_says(element, name, "mirror")                                     ? WRAP_MIRROR
           : xml_says(element, name, "clamp") || xml_says(element, name, "none") ? WRAP_CLAMP
                                                                                 : WRAP_REPEAT;
}

bool threemf_read_texture(void *context, const XmlElement *element) {
    ThreeMf *reader = context;
    Bytes path = xml_attribute(element, "path");
    Resource resource = {RESOURCE_TEXTURE, .texture.sampling = texture_plain(0)};
    resource.texture.sampling.wrap[0] = wrap_of(element, "tilestyleu");
    resource.texture.sampling.wrap[1] = wrap_of(element, "tilestylev");
    resource.texture.sampling.nearest = xml_says(element, "filter", "nearest");
    if (!path.size)
        return xml_refuse(element, "path", "the name of a part");
    return (resource.texture.name = job_string(reader->job, path)) &&
           package_find(&reader->package, path, &resource.texture.part) &&
           threemf_add_resource(reader, element, resource);
}

bool threemf_open_coordinates(void *context, const XmlElement *element) {
    ThreeMf *reader = context;
    const Resource *texture = find_by_text(reader, xml_attribute(element, "texid"));
    if (!texture || texture->kind != RESOURCE_TEXTURE)
        return xml_refuse(element, "texid", "the id of an earlier texture");
    return threemf_add_resource(
        reader, element,
        (Resource){RESOURCE_COORDINATES, .first = reader->coordinates.count,
                   .texture_resource = (uint32_t)(texture - reader->resources.items)});
}

bool threemf_read_coordinate(void *context, const XmlElement *element) {
    ThreeMf *reader = context;
    double u, v;
    if (!xml_number(element, "u", &u) || !xml_number(element, "v", &v))
        return false;
    threemf_current(reader)->count++;
    return list_push(reader->job, &reader->coordinates,
                     fabs(u) + fabs(v) < FLT_MAX ? (Uv){(float)u, (float)v} : (Uv){0, 0});
}

bool threemf_open_layers(void *context, const XmlElement *element) {
    ThreeMf *reader = context;
    Resource resource = {RESOURCE_LAYERS, .first = reader->layers.count, .layers = {.count = 0}};
    Bytes ids = xml_attribute(element, "pids"), methods = xml_attribute(element, "blendmethods");
    for (Bytes word; take_word(&ids, &word); resource.layers.count++) {
        const Resource *group = find_by_text(reader, word);
        if (!group || group->kind < RESOURCE_BASE_MATERIALS || group->kind == RESOURCE_LAYERS ||
            resource.layers.count == MAX_LAYERS)
            return xml_refuse(element, "pids", "a list of up to 8 earlier groups of properties");
        resource.layers.groups[resource.layers.count] = (uint32_t)(group - reader->resources.items);
        if (resource.layers.count && take_word(&methods, &word) &&
            bytes_equal(word, bytes_of("multiply")))
            resource.layers.multiplies |= 1U << resource.layers.count;
    }
    return threemf_add_resource(reader, element, resource);
}

bool threemf_read_layer_indices(void *context, const XmlElement *element) {
    ThreeMf *reader = context;
    Resource *resource = threemf_current(reader);
    Bytes list = xml_attribute(element, "pindices"), word;
    LayerIndices layers = {0};
    for (size_t i = 0; i < resource->layers.count; i++)
        if ((take_word(&list, &word) && !xml_scan_index(word, &layers.indices[i])) ||
            layers.indices[i] >= reader->resources.items[resource->layers.groups[i]].count)
            return xml_refuse(element, "pindices", "a list of indices in the layers' groups");
    resource->count++;
    return list_push(reader->job, &reader->layers, layers);
}
