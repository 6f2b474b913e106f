#include "input/obj/obj_geometry.h"

#include <float.h>

#include "input/text/number.h"

/* One corner of a face: an index for each attribute, or NO_INDEX. */
typedef struct {
    uint32_t of[OBJ_ATTRIBUTES];
} Corner;

static bool read_vertex(ObjReader *reader, Lexer *lexer) {
    const MeshBuilder *builder = reader->builder;
    size_t index = reader->so_far.of[OBJ_VERTEX]++, count;
    double numbers[7];
    if (!lexer_numbers(lexer, numbers, 3, COUNT_OF(numbers), &count, "x y z [r g b]"))
        return false;
    if (count == 5)
        return lexer_fail(lexer, "five numbers: expected 'v x y z', 'v x y z w' or "
                                 "'v x y z r g b'; is the line cut off?");
    builder->vertices[index] = vec3(numbers[0], numbers[1], numbers[2]);
    if (count >= 6) {
        reader->colors[index] = (Float3){{numbers[3], numbers[4], numbers[5]}};
        reader->has_byte_colors |= numbers[3] >= 2 || numbers[4] >= 2 || numbers[5] >= 2;
    } else if (reader->colors) {
        reader->colors[index].at[0] = NAN;
    }
    return true;
}

/* Reads `least` to three numbers. Exporters write NaN for the normals and map coordinates of faces
 * without area, so here it is a value. */
static bool read_attribute(Lexer *lexer, size_t least, const char *form, Vec3 *value) {
    *value = vec3(0, 0, 0);
    for (size_t i = 0; i < least || (i < 3 && !lexer_at_end(lexer)); i++) {
        if (lexer_try_number(lexer, &value->at[i]))
            continue;
        Lexer ahead = *lexer;
        Bytes word;
        if (!lexer_word(&ahead, &word) || !word_is_not_finite(word))
            return lexer_number(lexer, &value->at[i], form);
        *lexer = ahead;
        value->at[i] = NAN;
    }
    return lexer_finish(lexer, form);
}

static bool read_uv(ObjReader *reader, Lexer *lexer) {
    Vec3 uv;
    if (!read_attribute(lexer, 1, "u v [w]", &uv))
        return false;
    bool usable = fabs(uv.x) <= FLT_MAX && fabs(uv.y) <= FLT_MAX;
    if (!usable && !reader->bad_uv_line)
        reader->bad_uv_line = lexer->line;
    reader->builder->mesh.uvs[reader->so_far.of[OBJ_UV]++] = usable ? (Uv){uv.x, uv.y} : (Uv){0, 0};
    return true;
}

static bool read_normal(ObjReader *reader, Lexer *lexer) {
    Vec3 normal;
    if (!read_attribute(lexer, 3, "x y z", &normal))
        return false;
    reader->builder->mesh.normals[reader->so_far.of[OBJ_NORMAL]++] =
        usable_normal(normal, &reader->has_bad_normals);
    return true;
}

/* Only a vertex is needed. Exporters write indices for lines that they left out, and 0 for none. */
__attribute__((cold)) static bool pass_bad_index(ObjReader *reader, const Lexer *lexer,
                                                 int attribute, int64_t number, Bytes index) {
    if (attribute != OBJ_VERTEX) {
        if (!reader->bad_index_line && number && reader->totals.of[attribute])
            reader->bad_index_line = lexer->line;
        return true;
    }
    return lexer_fail(lexer, "'v' index %.*s is out of range: %s %zu 'v' lines%s", QUOTE(index),
                      number < 0 ? "before this face come" : "the file has",
                      (number < 0 ? &reader->so_far : &reader->totals)->of[OBJ_VERTEX],
                      number < 0 ? "" : ", counted from 1");
}

__attribute__((cold)) static void fail_corner(Lexer *lexer, const char *start) {
    Bytes word = {"", 0};
    lexer->at = start;
    lexer_word(lexer, &word);
    lexer_fail(lexer, "'%.*s' is not a corner: expected v, v/vt, v//vn or v/vt/vn%s", QUOTE(word),
               lexer_cut_off_hint(lexer));
}

/* Returns the end of the word that starts at `start`, or NULL on failure. */
static inline const char *read_corner(ObjReader *reader, Lexer *lexer, const char *start,
                                      Corner *corner) {
    const char *at = start, *end = lexer->end;
    *corner = (Corner){{NO_INDEX, NO_INDEX, NO_INDEX}};
    for (int attribute = 0; attribute < OBJ_ATTRIBUTES; attribute++) {
        int64_t number;
        const char *after = integer_scan(at, end, &number);
        if (after) {
            uint64_t index =
                number < 0 ? (int64_t)reader->so_far.of[attribute] + number : number - 1;
            if (index < reader->totals.of[attribute])
                corner->of[attribute] = index;
            else if (!pass_bad_index(reader, lexer, attribute, number,
                                     (Bytes){at, (size_t)(after - at)}))
                return NULL;
            at = after;
        }
        if (at == end || *at != '/' || attribute == OBJ_NORMAL)
            break;
        at++;
    }
    if (corner->of[OBJ_VERTEX] != NO_INDEX && lexer_word_ends(lexer, at))
        return at;
    fail_corner(lexer, start);
    return NULL;
}

static bool is_last_directive(const ObjReader *reader, Lexer lexer) {
    lexer.end = reader->text_end;
    return !lexer_next(&lexer);
}

/* In a file that ends without a line end, a last corner shorter than the one before it. */
static bool looks_cut_off(const Lexer *lexer, Corner previous, Corner last) {
    if (!lexer->end || lexer->at != lexer->end)
        return false;
    return memcmp(lexer->end - 2, "/0", 2) != 0 &&
           ((last.of[OBJ_UV] == NO_INDEX && previous.of[OBJ_UV] != NO_INDEX) ||
            (last.of[OBJ_NORMAL] == NO_INDEX && previous.of[OBJ_NORMAL] != NO_INDEX));
}

/* A face has an attribute only if all its corners do. */
static inline void write_fan(ObjReader *reader, int attribute, Corners *triangles,
                             const Corner *corners, size_t count) {
    if (!triangles)
        return;
    triangles += reader->so_far.triangles;
    bool whole = true;
    for (size_t i = 0; i < count && attribute != OBJ_VERTEX; i++)
        whole &= corners[i].of[attribute] != NO_INDEX;
    reader->faces_with[attribute] += whole;
    uint32_t hub = whole ? corners[0].of[attribute] : NO_INDEX;
    for (size_t i = 2; i < count; i++)
        triangles[i - 2] = (Corners){{hub, corners[i - 1].of[attribute], corners[i].of[attribute]}};
}

static bool read_face(ObjReader *reader, Lexer *lexer, Corner *corners) {
    size_t count = 0;
    for (const char *at = lexer->at; (at = lexer_word_after(lexer, at)); count++)
        if (count == MAX_POLYGON_CORNERS || !(at = read_corner(reader, lexer, at, &corners[count])))
            return false;
    if (count < 3)
        return !is_last_directive(reader, *lexer) ||
               lexer_fail(lexer,
                          "the last face has fewer than three corners: is the file cut off?");
    if (looks_cut_off(lexer, corners[count - 2], corners[count - 1]))
        return lexer_fail(lexer, "the last corner lacks an index%s", lexer_cut_off_hint(lexer));

    const Mesh *mesh = &reader->builder->mesh;
    write_fan(reader, OBJ_VERTEX, mesh->triangles, corners, count);
    write_fan(reader, OBJ_UV, mesh->uv_corners, corners, count);
    write_fan(reader, OBJ_NORMAL, mesh->normal_corners, corners, count);
    for (size_t i = 3; i < count; i++)
        reader->builder->continues_fan[reader->so_far.triangles + i - 2] = true;
    reader->so_far.triangles += count - 2;
    reader->faces++;
    return true;
}

bool obj_read_geometry(ObjReader *reader, Lexer *lexer) {
    Corner corners[MAX_POLYGON_CORNERS];
    lexer->decimal_commas = true;
    for (bool fine = true; fine;) {
        if (!lexer_next(lexer))
            return true;
        ObjKeyword keyword = obj_keyword(lexer->keyword);
        fine = keyword == OBJ_FACE     ? read_face(reader, lexer, corners)
               : keyword == OBJ_VERTEX ? read_vertex(reader, lexer)
               : keyword == OBJ_UV     ? read_uv(reader, lexer)
                                       : keyword != OBJ_NORMAL || read_normal(reader, lexer);
    }
    return false;
}
