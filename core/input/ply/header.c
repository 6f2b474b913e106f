#include "input/ply/layout.h"

#include "input/text/lexer.h"
#include "input/text/number.h"

/* The constant spherical harmonic, by which a Gaussian splat's `f_dc` values give its colour. */
#define HARMONIC_0 0.28209479177387814

typedef struct {
    int value;
    const char *names[6];
} Synonyms;

static const Synonyms ENCODINGS[] = {{PLY_TEXT, {"ascii"}},
                                     {PLY_LITTLE_ENDIAN, {"binary_little_endian"}},
                                     {PLY_BIG_ENDIAN, {"binary_big_endian"}},
                                     {-1, {NULL}}};

static const Synonyms TYPES[] = {
    {PLY_INT8, {"char", "int8"}},
    {PLY_UINT8, {"uchar", "uint8"}},
    {PLY_INT16, {"short", "int16"}},
    {PLY_UINT16, {"ushort", "uint16"}},
    {PLY_INT32, {"int", "int32"}},
    {PLY_UINT32, {"uint", "uint32"}},
    {PLY_INT64, {"int64"}},
    {PLY_UINT64, {"uint64"}},
    {PLY_FLOAT32, {"float", "float32"}},
    {PLY_FLOAT64, {"double", "float64"}},
    {PLY_NO_TYPE, {NULL}},
};

static const Synonyms KINDS[] = {{PLY_VERTICES, {"vertex"}},
                                 {PLY_FACES, {"face"}},
                                 {PLY_STRIPS, {"tristrips"}},
                                 {PLY_EDGES, {"edge"}},
                                 {PLY_OTHERS, {NULL}}};

static const Synonyms SCALAR_ROLES[] = {
    {PLY_X, {"x"}},
    {PLY_Y, {"y"}},
    {PLY_Z, {"z"}},
    {PLY_NX, {"nx", "normal_x"}},
    {PLY_NY, {"ny", "normal_y"}},
    {PLY_NZ, {"nz", "normal_z"}},
    {PLY_RED, {"red", "r", "diffuse_red", "f_dc_0"}},
    {PLY_GREEN, {"green", "g", "diffuse_green", "f_dc_1"}},
    {PLY_BLUE, {"blue", "b", "diffuse_blue", "f_dc_2"}},
    {PLY_U, {"u", "s", "texture_u", "texture_s"}},
    {PLY_V, {"v", "t", "texture_v", "texture_t"}},
    {PLY_TEXTURE, {"texnumber"}},
    {PLY_IGNORED, {NULL}},
};

static const Synonyms LIST_ROLES[] = {{PLY_INDICES, {"vertex_indices", "vertex_index"}},
                                      {PLY_CORNER_UVS, {"texcoord"}},
                                      {PLY_IGNORED, {NULL}}};

/* The row without names has the value for any other word. */
static int look_up(const Synonyms *row, Bytes word) {
    for (; row->names[0]; row++)
        for (const char *const *name = row->names; *name; name++)
            if (word_is(word, *name))
                return row->value;
    return row->value;
}

static Bytes next_word(Lexer *lexer) {
    Bytes word;
    return lexer_word(lexer, &word) ? word : bytes_of("");
}

static bool read_element(Lexer *lexer, PlyLayout *layout) {
    Bytes name = next_word(lexer), number = next_word(lexer);
    const char *end = number.data + number.size;
    int64_t count;
    if (integer_scan(number.data, end, &count) != end || count < 0)
        return lexer_fail(lexer, "expected 'element NAME COUNT', but the count is '%.*s'",
                          QUOTE(number));
    PlyElement element = {name, look_up(KINDS, name), (size_t)count, .white = 255};
    return list_push(lexer->job, &layout->elements, element);
}

static bool read_type(Lexer *lexer, Bytes word, PlyType *type) {
    return (*type = look_up(TYPES, word)) != PLY_NO_TYPE ||
           lexer_fail(lexer, "'%.*s' is not a type of PLY, such as uchar, int or float",
                      QUOTE(word));
}

static bool read_property(Lexer *lexer, PlyLayout *layout) {
    if (!layout->elements.count)
        return lexer_fail(lexer, "a 'property' must follow an 'element'");
    PlyElement *element = &layout->elements.items[layout->elements.count - 1];
    PlyProperty property = {0};
    Bytes word = next_word(lexer);
    bool is_list = word_is(word, "list");
    if ((is_list && !read_type(lexer, next_word(lexer), &property.count_type)) ||
        !read_type(lexer, is_list ? next_word(lexer) : word, &property.type))
        return false;
    Bytes name = next_word(lexer);
    property.role = look_up(is_list ? LIST_ROLES : SCALAR_ROLES, name);
    if (is_list && element->kind == PLY_VERTICES)
        property.role = PLY_IGNORED;
    property.optional = property.role == PLY_IGNORED;
    if (property.role == PLY_RED && !ply_has(element->roles, PLY_RED, PLY_RED)) {
        bool harmonic = word_is(name, "f_dc_0");
        element->black = harmonic ? -0.5 / HARMONIC_0 : 0;
        element->white = harmonic ? 0.5 / HARMONIC_0 : property.type >= PLY_FLOAT32 ? 1 : 255;
    }
    return ply_add_property(lexer->job, element, property);
}

static bool names_exporter(Bytes comment) {
    static const char *const WORDS[] = {"generated", "created", "made by", "export"};
    for (; comment.size; comment.data++, comment.size--)
        for (size_t i = 0; i < COUNT_OF(WORDS); i++)
            if (word_starts_with(comment, WORDS[i]))
                return true;
    return false;
}

static bool read_comment(Lexer *lexer, PlyLayout *layout) {
    Lexer after_word = *lexer;
    Bytes text;
    if (word_is(next_word(&after_word), "TextureFile"))
        return lexer_name(&after_word, &text) &&
               (!text.size || list_push(lexer->job, &layout->textures,
                                        (Reference){.name = text, .line = lexer->line}));
    if (!lexer_name(lexer, &text))
        return false;
    if (!layout->exporter.size && names_exporter(text))
        layout->exporter = text;
    return true;
}

static bool read_format(Lexer *lexer, PlyLayout *layout) {
    Bytes word = next_word(lexer);
    int encoding = look_up(ENCODINGS, word);
    layout->encoding = encoding;
    return encoding >= 0 ||
           lexer_fail(lexer,
                      "the format '%.*s' is not ascii, binary_little_endian or binary_big_endian",
                      QUOTE(word));
}

/* Some exporters write comments without the keyword, so unknown lines are passed over. */
static bool read_line(Lexer *lexer, PlyLayout *layout) {
    return word_is(lexer->keyword, "format")     ? read_format(lexer, layout)
           : word_is(lexer->keyword, "element")  ? read_element(lexer, layout)
           : word_is(lexer->keyword, "property") ? read_property(lexer, layout)
           : word_is(lexer->keyword, "comment")  ? read_comment(lexer, layout)
                                                 : true;
}

static bool check_elements(const Lexer *lexer, const PlyLayout *layout) {
    size_t vertex_elements = 0;
    for (size_t i = 0; i < layout->elements.count; i++) {
        const PlyElement *element = &layout->elements.items[i];
        vertex_elements += element->kind == PLY_VERTICES;
        if (element->kind == PLY_VERTICES && !ply_has(element->roles, PLY_X, PLY_Y))
            return lexer_fail(lexer, "the element 'vertex' lacks the properties x and y");
        if ((element->kind == PLY_FACES || element->kind == PLY_STRIPS) && element->count &&
            !ply_has(element->roles, PLY_INDICES, PLY_INDICES))
            return lexer_fail(lexer, "the element '%.*s' lacks the list 'vertex_indices'",
                              QUOTE(element->name));
    }
    return vertex_elements == 1 ||
           lexer_fail(lexer, "the header must have one 'element vertex', and has %zu",
                      vertex_elements);
}

/* Each line gets a lexer of its own, since a comment may end in a backslash, and what follows the
 * last line may be no text. */
bool ply_read_header(Job *job, const char *file, Bytes content, PlyLayout *layout) {
    *layout = (PlyLayout){file, .content = content, .line_end = ply_line_end(content)};
    for (layout->body_line = 1; layout->body_offset < content.size && job_continues(job);) {
        Bytes line = {content.data + layout->body_offset, content.size - layout->body_offset};
        const char *end = memchr(line.data, layout->line_end, line.size);
        line.size = end ? (size_t)(end + 1 - line.data) : line.size;
        layout->body_offset += line.size;
        Lexer lexer = lexer_start(job, file, line);
        lexer.lines_read = layout->body_line++ - 1;
        if (!lexer_next(&lexer))
            continue;
        if (word_is(lexer.keyword, "end_header"))
            return check_elements(&lexer, layout);
        if (!read_line(&lexer, layout))
            return false;
    }
    return job_fail(job, FAULT_CONTENT, (Place){file, layout->body_line - 1},
                    "the file ends before 'end_header': it is cut off, or is not PLY");
}
