#include "input/3mf/slicer.h"

#include "input/3mf/hex.h"

/* Bambu Studio's settings are JSON, and PrusaSlicer's are lines. A later list overrides. */
static const struct {
    const char *part, *start;
    char separator, end;
} COLOR_LISTS[] = {
    {"Metadata/project_settings.config", "\"filament_colour\"", ',', ']'},
    {"Metadata/Slic3r_PE.config", "; filament_colour =", ';', '\n'},
    {"Metadata/Slic3r_PE.config", "; extruder_colour =", ';', '\n'},
};

static const char *const OBJECT_SETTINGS[] = {"Metadata/model_settings.config",
                                              "Metadata/Slic3r_PE_model.config"};

static bool read_colors(Slicer *slicer, Bytes text, size_t list) {
    const char *start = COLOR_LISTS[list].start, *end = text.data + text.size;
    const char *at = memmem(text.data, text.size, start, strlen(start));
    for (size_t filament = 0; at && ++at < end && *at != COLOR_LISTS[list].end;) {
        uint32_t color;
        filament += *at == COLOR_LISTS[list].separator;
        if (*at != '#' || !hex_color((Bytes){at, (size_t)(end - at)}, &color))
            continue;
        while (slicer->filaments.count <= filament)
            if (!list_push(slicer->job, &slicer->filaments, 0))
                return false;
        slicer->filaments.items[filament] = color | OPAQUE;
    }
    return true;
}

static bool open_object(void *context, const XmlElement *element) {
    Slicer *slicer = context;
    SlicerObject object = {.first_volume = slicer->volumes.count};
    if (!xml_index(element, "id", &object.id))
        return false;
    if (slicer_object(slicer, object.id))
        return xml_refuse(element, "id", "unique");
    return names_add_copy(slicer->job, &slicer->object_ids, BYTES_OF_VALUE(object.id)) !=
               NO_INDEX &&
           list_push(slicer->job, &slicer->objects, object);
}

static void take_role(SlicerVolume *volume, Bytes name) {
    if (bytes_equal(name, bytes_of("negative_part")) ||
        bytes_equal(name, bytes_of("NegativeVolume")))
        volume->role = VOLUME_NEGATIVE;
    else if (name.size && !bytes_equal(name, bytes_of("normal_part")) &&
             !bytes_equal(name, bytes_of("ModelPart")))
        volume->role = VOLUME_AID;
}

static bool open_volume(void *context, const XmlElement *element) {
    Slicer *slicer = context;
    SlicerVolume volume = {.id = NO_INDEX, .first_triangle = NO_INDEX};
    take_role(&volume, xml_attribute(element, "subtype"));
    slicer->objects.items[slicer->objects.count - 1].volume_count++;
    return xml_optional_index(element, "id", &volume.id) &&
           xml_optional_index(element, "firstid", &volume.first_triangle) &&
           xml_optional_index(element, "lastid", &volume.last_triangle) &&
           list_push(slicer->job, &slicer->volumes, volume);
}

static void take_filament(const XmlElement *element, uint32_t *filament) {
    if (xml_says(element, "key", "extruder"))
        xml_scan_index(xml_attribute(element, "value"), filament);
}

static bool read_object_setting(void *context, const XmlElement *element) {
    Slicer *slicer = context;
    take_filament(element, &slicer->objects.items[slicer->objects.count - 1].filament);
    return true;
}

static bool read_volume_setting(void *context, const XmlElement *element) {
    Slicer *slicer = context;
    SlicerVolume *volume = &slicer->volumes.items[slicer->volumes.count - 1];
    take_filament(element, &volume->filament);
    if (xml_says(element, "key", "volume_type"))
        take_role(volume, xml_attribute(element, "value"));
    else if (xml_says(element, "key", "modifier") && xml_says(element, "value", "1") &&
             volume->role == VOLUME_PRINTED)
        volume->role = VOLUME_AID;
    return true;
}

enum { CONFIG = 1, OBJECT, VOLUME, SETTING };

static const XmlRule GRAMMAR[] = {
    {XML_DOCUMENT, "config", .id = CONFIG},
    {CONFIG, "object", OBJECT, .open = open_object},
    {OBJECT, "metadata", SETTING, .open = read_object_setting},
    {OBJECT, "part", VOLUME, .open = open_volume},
    {OBJECT, "volume", VOLUME, .open = open_volume},
    {VOLUME, "metadata", SETTING, .open = read_volume_setting},
    {0},
};

bool slicer_read(Package *package, Slicer *slicer) {
    *slicer = (Slicer){.job = package->parts.job};
    uint32_t part = NO_INDEX;
    for (size_t i = 0; i < COUNT_OF(OBJECT_SETTINGS) && part == NO_INDEX; i++)
        if (!package_find(package, bytes_of(OBJECT_SETTINGS[i]), &part) ||
            (part != NO_INDEX && !package_read_xml(package, part, GRAMMAR, slicer)))
            return false;
    for (size_t i = 0; i < COUNT_OF(COLOR_LISTS); i++)
        if (!package_find(package, bytes_of(COLOR_LISTS[i].part), &part) ||
            (part != NO_INDEX && !read_colors(slicer, package_content(package, part), i)))
            return false;
    return true;
}

const SlicerObject *slicer_object(const Slicer *slicer, uint32_t id) {
    uint32_t index = names_find(&slicer->object_ids, BYTES_OF_VALUE(id));
    return index == NO_INDEX ? NULL : &slicer->objects.items[index];
}

const SlicerVolume *slicer_component(const Slicer *slicer, const SlicerObject *object,
                                     size_t position, uint32_t id) {
    enum { MOST_SEARCHED = 256 };
    size_t count = object ? object->volume_count : 0;
    for (size_t i = 0; i < count && i < MOST_SEARCHED; i++) {
        const SlicerVolume *volume =
            &slicer->volumes.items[object->first_volume + (position + i) % count];
        if (volume->id == id)
            return volume;
    }
    return NULL;
}

const SlicerVolume *slicer_range(const Slicer *slicer, const SlicerObject *object, size_t triangle,
                                 size_t *next) {
    for (; object && *next < object->volume_count; ++*next) {
        const SlicerVolume *volume = &slicer->volumes.items[object->first_volume + *next];
        if (triangle <= volume->last_triangle)
            return triangle >= volume->first_triangle ? volume : NULL;
    }
    return NULL;
}
