#include "json.h"

#include <stdlib.h>
#include <string.h>

#include "escape.h"

cJSON *json_text(const char *text) {
    char *valid = escape_copy(text, ESCAPE_UTF8);
    cJSON *item = valid ? cJSON_CreateString(valid) : NULL;
    free(valid);
    return item;
}

bool json_add(cJSON *parent, const char *key, cJSON *item) {
    bool added =
        key ? cJSON_AddItemToObjectCS(parent, key, item) : cJSON_AddItemToArray(parent, item);
    return json_if(added, item);
}

cJSON *json_if(bool whole, cJSON *item) {
    if (whole)
        return item;
    cJSON_Delete(item);
    return NULL;
}

cJSON *json_member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_string(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(json_member(object, key));
    return text ? text : "";
}

bool json_fail(Job *job) {
    return job_fail(job, FAULT_BUSY, NOWHERE, "the machine has no memory to spare; try again");
}

const char *json_line(Job *job, const cJSON *item) {
    char *printed = item ? cJSON_PrintUnformatted(item) : NULL;
    const char *line = printed ? job_string(job, bytes_of(printed)) : NULL;
    free(printed);
    if (!line)
        json_fail(job);
    return line;
}

cJSON *json_names(const char *const *names, size_t count) {
    cJSON *array = cJSON_CreateArray();
    bool whole = true;
    for (size_t i = 0; whole && i < count; i++)
        whole = json_add(array, NULL, json_text(names[i]));
    return json_if(whole, array);
}

bool json_add_place(cJSON *object, Place place) {
    return (!place.file || !*place.file || json_add(object, "file", json_text(place.file))) &&
           (!place.line || cJSON_AddNumberToObject(object, "line", (double)place.line));
}

static cJSON *json_warning(const Warning *warning) {
    cJSON *object = cJSON_CreateObject();
    return json_if(json_add_place(object, warning->place) &&
                       json_add(object, "detail", json_text(warning->text)),
                   object);
}

bool json_add_warnings(cJSON *object, const Job *job) {
    cJSON *array = cJSON_AddArrayToObject(object, "warnings");
    bool whole = array;
    for (size_t i = 0; whole && i < job_warnings_kept(job); i++)
        whole = json_add(array, NULL, json_warning(&job->warnings[i]));
    return whole && cJSON_AddNumberToObject(object, "warning_count", (double)job->warning_count);
}

static cJSON *json_bounds(Bounds bounds) {
    if (bounds_are_empty(bounds))
        return cJSON_CreateNull();
    cJSON *object = cJSON_CreateObject();
    return json_if(json_add(object, "min", cJSON_CreateDoubleArray(bounds.low.at, 3)) &&
                       json_add(object, "max", cJSON_CreateDoubleArray(bounds.high.at, 3)),
                   object);
}

static bool add_names(cJSON *object, const char *key, const NameList *names) {
    return json_add(object, key, json_names(names->items, names->count));
}

static cJSON *json_text_or_null(const char *text) {
    return text ? json_text(text) : cJSON_CreateNull();
}

const char *unit_name(double metres) {
    static const struct {
        const char *name;
        double metres;
    } UNITS[] = {{"um", 1e-6}, {"mm", 1e-3},   {"cm", 1e-2},
                 {"m", 1},     {"in", 0.0254}, {"ft", 0.3048}};
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (fabs(metres / UNITS[i].metres - 1) < 1e-6)
            return UNITS[i].name;
    return NULL;
}

/* A unit without a name is converted to metres. */
static bool add_dimensions(cJSON *object, Bounds bounds, double metres) {
    const char *unit = unit_name(metres);
    Vec3 size = bounds_size(bounds);
    if (metres && !unit) {
        size = vec3_scale(size, metres);
        unit = "m";
    }
    return json_add(object, "dimensions",
                    bounds_are_empty(bounds) ? cJSON_CreateNull()
                                             : cJSON_CreateDoubleArray(size.at, 3)) &&
           json_add(object, "unit", json_text_or_null(unit));
}

static cJSON *json_size(const ModelSize *size) {
    cJSON *object = cJSON_CreateObject();
    return json_if(add_dimensions(object, (Bounds){.high = size->dimensions}, size->unit) &&
                       cJSON_AddNumberToObject(object, "triangles", (double)size->triangles),
                   object);
}

cJSON *json_difference(const Difference *difference) {
    cJSON *object = cJSON_CreateObject();
    return json_if(
        cJSON_AddBoolToObject(object, "changed", difference_found(difference)) &&
            cJSON_AddNumberToObject(object, "added_area", difference->added_area) &&
            cJSON_AddNumberToObject(object, "removed_area", difference->removed_area) &&
            cJSON_AddNumberToObject(object, "recolored_area", difference->recolored_area) &&
            cJSON_AddNumberToObject(object, "hidden_area", difference->hidden_area) &&
            json_add(object, "before", json_size(&difference->before)) &&
            json_add(object, "after", json_size(&difference->after)),
        object);
}

static bool add_model(cJSON *object, const ModelInfo *model) {
    return cJSON_AddStringToObject(object, "format", model->format ? model->format : "scene") &&
           json_add(object, "exporter", json_text_or_null(model->exporter)) &&
           add_names(object, "cameras", &model->cameras) &&
           add_names(object, "variants", &model->variants);
}

static bool add_subject(cJSON *object, const Report *report) {
    return json_add(object, "main", json_text(report->main_file)) &&
           cJSON_AddStringToObject(object, "look",
                                   report->photo    ? "photo"
                                   : report->studio ? "studio"
                                                    : "classic");
}

static bool add_files(cJSON *object, const Report *report) {
    return add_names(object, "textures", &report->textures) &&
           add_names(object, "unused_files", &report->unused_files);
}

bool json_add_roles(cJSON *object, const Report *report) {
    return add_subject(object, report) && add_names(object, "cameras", &report->model.cameras) &&
           add_names(object, "variants", &report->model.variants) && add_files(object, report);
}

bool json_add_report(cJSON *object, const Report *report) {
    return add_subject(object, report) &&
           cJSON_AddStringToObject(object, "up", (const char *[]){UP_AXIS_NAMES}[report->up]) &&
           cJSON_AddNumberToObject(object, "width", report->width) &&
           cJSON_AddNumberToObject(object, "height", report->height) &&
           cJSON_AddNumberToObject(object, "shapes", (double)report->shapes) &&
           cJSON_AddNumberToObject(object, "triangles", (double)report->triangles) &&
           cJSON_AddNumberToObject(object, "lights", (double)report->lights) &&
           json_add(object, "bounds", json_bounds(report->bounds)) &&
           add_dimensions(object, report->bounds, report->model.unit) &&
           add_model(object, &report->model) &&
           add_names(object, "materials", &report->materials) && add_files(object, report);
}

/* What cJSON takes for a list of names: a node and a copy for each, and a buffer that doubles. */
static size_t bytes_to_print(const NameList *names) {
    size_t bytes = 0;
    for (size_t i = 0; i < names->count; i++)
        bytes += 2 * sizeof(cJSON) + 4 * strlen(names->items[i]);
    return bytes;
}

bool json_print_report(Job *job, const Report *report, Bytes *text) {
    size_t charge = bytes_to_print(&report->materials) + bytes_to_print(&report->textures) +
                    bytes_to_print(&report->unused_files) + bytes_to_print(&report->model.cameras) +
                    bytes_to_print(&report->model.variants);
    if (!job_charge(job, charge))
        return false;
    cJSON *object = cJSON_CreateObject();
    bool whole = json_add_report(object, report) && json_add_warnings(object, job);
    char *printed = whole ? cJSON_Print(object) : NULL;
    cJSON_Delete(object);
    if (!printed)
        return json_fail(job);

    size_t size = strlen(printed);
    printed[size++] = '\n';
    *text = (Bytes){job_string(job, (Bytes){printed, size}), size};
    free(printed);
    job_refund(job, charge);
    return text->data;
}
