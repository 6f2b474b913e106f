#include "input/ply/records.h"

#include <math.h>
#include <stdio.h>

#include "input/text/lexer.h"

static Bytes word_at(PlyCursor cursor) {
    const char *start = cursor.at;
    ply_pass_word(&cursor);
    return (Bytes){start, (size_t)(cursor.at - start)};
}

const char *ply_scan_odd_number(PlyCursor cursor, double *value) {
    Bytes word = word_at(cursor);
    char copy[64];
    *value = NAN;
    if (word_is_not_finite(word))
        return word.data + word.size;
    if (word.size > sizeof copy)
        return NULL;
    for (size_t i = 0; i < word.size; i++)
        copy[i] = word.data[i] == ',' ? '.' : word.data[i];
    bool whole = number_scan(copy, copy + word.size, value) == copy + word.size;
    return whole ? word.data + word.size : NULL;
}

static const char *end_of(const PlyLayout *layout) {
    return layout->content.data + layout->content.size;
}

PlyWalk ply_walk_start(const PlyLayout *layout) {
    return (PlyWalk){layout, .next = layout->content.data + layout->body_offset,
                     .line = layout->body_line - 1};
}

/* Passes over blank lines and comments. */
static bool next_line(PlyWalk *walk, PlyCursor *line) {
    const char *end = end_of(walk->layout);
    while (walk->next < end) {
        const char *stop = memchr(walk->next, walk->layout->line_end, (size_t)(end - walk->next));
        *line = (PlyCursor){walk->next, stop ? stop : end, PLY_TEXT};
        walk->next = stop ? stop + 1 : end;
        walk->line++;
        if (ply_find_word(line))
            return true;
    }
    return ply_flawed(walk, PLY_CUT_OFF, (PlyCursor){end, end, PLY_TEXT}, 0);
}

static bool lacks_value(PlyWalk *walk, PlyCursor at) {
    bool at_end = at.encoding != PLY_TEXT || at.at == end_of(walk->layout);
    return ply_flawed(walk, at_end ? PLY_CUT_OFF : PLY_BAD_VALUE, at, 0);
}

__attribute__((always_inline)) static inline bool
read_list(PlyWalk *walk, PlyCursor *cursor, const PlyProperty *property, PlyRecord *record) {
    double count;
    if (!ply_value(cursor, property->count_type, &count))
        return lacks_value(walk, *cursor);
    if (!(count >= 0 && count <= UINT32_MAX))
        return ply_flawed(walk, PLY_BAD_COUNT, *cursor, count);
    PlyList list = {*cursor, property->type, (uint32_t)count};
    if (property->role != PLY_IGNORED)
        *(property->role == PLY_INDICES ? &record->indices : &record->corner_uvs) = list;
    return ply_skip(cursor, list.type, list.count) || lacks_value(walk, *cursor);
}

__attribute__((always_inline)) static inline bool read_record(PlyWalk *walk, PlyRecord *record,
                                                              PlyEncoding encoding, bool skim) {
    PlyCursor cursor = {walk->next, end_of(walk->layout), encoding}, line;
    walk->record++;
    if (encoding == PLY_TEXT) {
        if (!next_line(walk, &line))
            return false;
        cursor = (PlyCursor){line.at, line.end, PLY_TEXT};
    }
    const PlyProperty *property = walk->element->properties.items;
    for (size_t left = walk->element->properties.count; left--; property++) {
        if (encoding == PLY_TEXT && property->optional && !ply_find_word(&cursor))
            record->values[property->role] = NAN;
        else if (property->count_type != PLY_NO_TYPE) {
            if (!read_list(walk, &cursor, property, record))
                return false;
        } else if (skim || property->role == PLY_IGNORED
                       ? !ply_skip(&cursor, property->type, 1)
                       : !ply_value(&cursor, property->type, &record->values[property->role]))
            return lacks_value(walk, cursor);
    }
    if (encoding != PLY_TEXT)
        walk->next = cursor.at;
    return true;
}

/* The constant arguments give each case a loop of its own. */
bool ply_read_record(PlyWalk *walk, PlyRecord *record) {
    PlyEncoding encoding = walk->layout->encoding;
    return encoding == PLY_LITTLE_ENDIAN ? read_record(walk, record, PLY_LITTLE_ENDIAN, false)
                                         : read_record(walk, record, encoding, false);
}

bool ply_skim_record(PlyWalk *walk, PlyRecord *record) {
    PlyEncoding encoding = walk->layout->encoding;
    return encoding == PLY_LITTLE_ENDIAN ? read_record(walk, record, PLY_LITTLE_ENDIAN, true)
                                         : read_record(walk, record, encoding, true);
}

/* 0 if there are lists. */
static size_t record_size(const PlyElement *element) {
    size_t size = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        if (element->properties.items[i].count_type != PLY_NO_TYPE)
            return 0;
        size += ply_size(element->properties.items[i].type);
    }
    return size;
}

bool ply_skip_records(PlyWalk *walk, size_t count) {
    bool text = walk->layout->encoding == PLY_TEXT;
    size_t size = text ? 0 : record_size(walk->element);
    if (size && count <= (size_t)(end_of(walk->layout) - walk->next) / size) {
        walk->next += count * size;
        walk->record += count;
        return true;
    }
    for (PlyRecord record; count--;) {
        walk->record += text;
        if (!(text ? next_line(walk, &record.indices.items) : ply_skim_record(walk, &record)))
            return false;
    }
    return true;
}

size_t ply_skip_alike(PlyWalk *walk, const char *start, PlyList list, size_t most) {
    const PlyElement *element = walk->element;
    size_t lists = 0, count_size = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        lists += element->properties.items[i].count_type != PLY_NO_TYPE;
        count_size += ply_size(element->properties.items[i].count_type);
    }
    if (walk->layout->encoding == PLY_TEXT || lists != 1 || count_size != 1)
        return 0;
    size_t size = (size_t)(walk->next - start), alike = 0;
    size_t present = (size_t)(end_of(walk->layout) - walk->next) / size;
    const char *count = list.items.at - 1;
    while (alike < most && alike < present && count[(alike + 1) * size] == *count)
        alike++;
    walk->next += alike * size;
    walk->record += alike;
    return alike;
}

bool ply_fail(Job *job, const PlyWalk *walk, size_t vertex_count) {
    const PlyLayout *layout = walk->layout;
    Place place = {layout->file, layout->encoding == PLY_TEXT ? walk->line : 0};
    char where[200];
    int size = snprintf(where, sizeof where, "%.*s %zu of %zu", QUOTE(walk->element->name),
                        walk->record, walk->element->count);
    if (!place.line)
        snprintf(where + size, sizeof where - (size_t)size, " (at byte %zu)",
                 (size_t)(walk->flawed.at - layout->content.data));
    PlyCursor rest = walk->flawed;
    switch (walk->flaw) {
    case PLY_CUT_OFF:
        return job_fail(job, FAULT_CONTENT, place, "the file ends at %s: is it cut off?", where);
    case PLY_BAD_COUNT:
        return job_fail(job, FAULT_CONTENT, place, "%s has a list of %.10g items", where,
                        walk->value);
    case PLY_BAD_INDEX:
        return job_fail(job, FAULT_CONTENT, place,
                        "%s has the index %.10g, but there are %zu vertices, numbered from 0",
                        where, walk->value, vertex_count);
    default:
        return ply_find_word(&rest)
                   ? job_fail(job, FAULT_CONTENT, place, "%s has '%.*s' in place of a number",
                              where, QUOTE(word_at(rest)))
                   : job_fail(job, FAULT_CONTENT, place,
                              "%s has too few numbers; are the header's counts right?", where);
    }
}
