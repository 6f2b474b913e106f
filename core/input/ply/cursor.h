/* Reads the values of a PLY body one by one. In text, a record is a line. */
#pragma once

#include "input/ply/layout.h"
#include "input/text/number.h"

typedef struct {
    const char *at, *end; /* `end` is that of the line in text, and else of the file */
    PlyEncoding encoding;
} PlyCursor;

static inline size_t ply_size(PlyType type) {
    static const uint8_t SIZES[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return SIZES[type];
}

/* Moves to the next word. False if the line has no more. */
static inline bool ply_find_word(PlyCursor *cursor) {
    while (cursor->at < cursor->end && (unsigned char)*cursor->at <= ' ')
        cursor->at++;
    return cursor->at < cursor->end && *cursor->at != '#';
}

static inline void ply_pass_word(PlyCursor *cursor) {
    while (cursor->at < cursor->end && (unsigned char)*cursor->at > ' ')
        cursor->at++;
}

/* For NaN, infinity and decimal commas. Returns the word's end, or NULL if it is no number. */
const char *ply_scan_odd_number(PlyCursor cursor, double *value);

__attribute__((always_inline)) static inline double ply_decode(const char *at, PlyType type,
                                                               bool big_endian) {
    union {
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;
    } number;
    switch (type) {
    case PLY_INT8:
        return (int8_t)*at;
    case PLY_UINT8:
        return (uint8_t)*at;
    case PLY_INT16:
    case PLY_UINT16:
        memcpy(&number, at, 2);
        number.u16 = big_endian ? be16toh(number.u16) : le16toh(number.u16);
        return type == PLY_INT16 ? (int16_t)number.u16 : number.u16;
    case PLY_INT32:
    case PLY_UINT32:
    case PLY_FLOAT32:
        memcpy(&number, at, 4);
        number.u32 = big_endian ? be32toh(number.u32) : le32toh(number.u32);
        return type == PLY_FLOAT32 ? number.f32
               : type == PLY_INT32 ? (double)(int32_t)number.u32
                                   : (double)number.u32;
    default:
        memcpy(&number, at, 8);
        number.u64 = big_endian ? be64toh(number.u64) : le64toh(number.u64);
        return type == PLY_FLOAT64 ? number.f64
               : type == PLY_INT64 ? (double)(int64_t)number.u64
                                   : (double)number.u64;
    }
}

/* On failure the cursor is at the word that is no number, or at the end. */
__attribute__((always_inline)) static inline bool ply_value(PlyCursor *cursor, PlyType type,
                                                            double *value) {
    if (cursor->encoding != PLY_TEXT) {
        if ((size_t)(cursor->end - cursor->at) < ply_size(type))
            return false;
        *value = ply_decode(cursor->at, type, cursor->encoding == PLY_BIG_ENDIAN);
        cursor->at += ply_size(type);
        return true;
    }
    if (!ply_find_word(cursor))
        return false;
    const char *after = number_scan(cursor->at, cursor->end, value);
    if (!after || (after < cursor->end && (unsigned char)*after > ' ' && *after != '#'))
        after = ply_scan_odd_number(*cursor, value);
    cursor->at = after ? after : cursor->at;
    return after != NULL;
}

__attribute__((always_inline)) static inline bool ply_skip(PlyCursor *cursor, PlyType type,
                                                           size_t count) {
    if (cursor->encoding != PLY_TEXT) {
        size_t size = count * ply_size(type);
        bool fits = size <= (size_t)(cursor->end - cursor->at);
        cursor->at += fits ? size : 0;
        return fits;
    }
    for (; count && ply_find_word(cursor); count--)
        ply_pass_word(cursor);
    return !count;
}
