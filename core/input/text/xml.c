/* expat does the parsing, but for one shortcut. A large mesh is millions of elements as plain as
 * <vertex x="1" y="2" z="3"/>. Wherever expat has just finished a tag, those are read here, several
 * times as fast, and it never sees them. */
#include "input/text/xml.h"

#include <math.h>

#include "input/text/lexer.h"
#include "input/text/number.h"
#include "input/text/text.h"
#include "libraries/expat.h"

enum { MAX_DEPTH = 1024, MAX_ATTRIBUTES = 32, MAX_TEXT = 1024, LARGEST_SLICE = 1 << 28 };

typedef struct XmlReader {
    Job *job;
    const char *file;
    const XmlRule *rules;
    void *context;
    const ExpatLibrary *expat;
    XML_Parser parser;

    size_t bytes_fed, tag_end; /* as expat counts them */
    size_t lines_withheld;

    const XmlRule *open[MAX_DEPTH]; /* NULL for those that are passed over */
    size_t depth;
    const XmlRule *latest;
    char text[MAX_TEXT];
    size_t text_size;
} XmlReader;

static Place place_of(const XmlReader *reader) {
    size_t line = reader->expat->XML_GetCurrentLineNumber(reader->parser);
    return (Place){reader->file, line + reader->lines_withheld};
}

static bool fits(const XmlRule *rule, size_t parent, Bytes name) {
    return rule->parent == parent && bytes_equal(name, bytes_of(rule->name));
}

static const XmlRule *find_rule(XmlReader *reader, Bytes name) {
    if (reader->depth && !reader->open[reader->depth - 1])
        return NULL;
    size_t parent = reader->depth ? reader->open[reader->depth - 1]->id : XML_DOCUMENT;
    if (reader->latest && fits(reader->latest, parent, name))
        return reader->latest;
    for (const XmlRule *rule = reader->rules; rule->name; rule++)
        if (fits(rule, parent, name))
            return reader->latest = rule;
    return NULL;
}

static bool open_element(XmlReader *reader, const XmlElement *element) {
    if (reader->depth == MAX_DEPTH)
        return job_fail(reader->job, FAULT_LIMIT, place_of(reader),
                        "elements are nested more than %d deep; flatten the model", MAX_DEPTH);
    const XmlRule *rule = find_rule(reader, element->name);
    reader->open[reader->depth++] = rule;
    reader->text_size = 0;
    return !rule || !rule->open || rule->open(reader->context, element);
}

static bool close_element(XmlReader *reader) {
    const XmlRule *rule = reader->open[--reader->depth];
    return !rule || !rule->close ||
           rule->close(reader->context, (Bytes){reader->text, reader->text_size});
}

static Bytes local_name(const char *name) {
    const char *colon = strrchr(name, ':');
    return bytes_of(colon ? colon + 1 : name);
}

static void finish_tag(XmlReader *reader, bool handled) {
    const ExpatLibrary *expat = reader->expat;
    reader->tag_end = (size_t)(expat->XML_GetCurrentByteIndex(reader->parser) +
                               expat->XML_GetCurrentByteCount(reader->parser));
    if (!handled)
        expat->XML_StopParser(reader->parser, XML_FALSE);
}

/* expat may call once more after it was told to stop. */
static void on_start(void *data, const char *name, const char **pairs) {
    XmlReader *reader = data;
    XmlAttribute attributes[MAX_ATTRIBUTES];
    XmlElement element = {reader, local_name(name), attributes, 0};
    for (; *pairs && element.attribute_count < MAX_ATTRIBUTES; pairs += 2)
        if (strncmp(pairs[0], "xmlns", strlen("xmlns")) != 0)
            attributes[element.attribute_count++] =
                (XmlAttribute){local_name(pairs[0]), bytes_of(pairs[1])};
    finish_tag(reader, job_continues(reader->job) && open_element(reader, &element));
}

static void on_end(void *data, const char *name) {
    (void)name;
    XmlReader *reader = data;
    finish_tag(reader, job_continues(reader->job) && close_element(reader));
}

static void on_text(void *data, const char *text, int size) {
    XmlReader *reader = data;
    size_t room = MAX_TEXT - reader->text_size, taken = (size_t)size < room ? (size_t)size : room;
    memcpy(reader->text + reader->text_size, text, taken);
    reader->text_size += taken;
}

static bool is_space(char c) {
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

/* The scans of plain elements all stop at a '<', so with one ahead they need no other bound. */
static const char *scan_name(const char *at, Bytes *local) {
    const char *start = at;
    for (;; at++) {
        if (*at == ':')
            start = at + 1;
        else if (!is_lower_case((char)(*at | 0x20)) && !is_digit(*at) && *at != '_')
            break;
    }
    *local = (Bytes){start, (size_t)(at - start)};
    return at;
}

static const char *scan_attribute(const char *at, XmlAttribute *attribute) {
    at = scan_name(at, &attribute->name);
    if (!attribute->name.size || at[0] != '=' || at[1] != '"')
        return NULL;
    const char *value = at += 2;
    while (((signed char)*at > '&' && *at != '<') || *at == ' ' || *at == '#')
        at++;
    attribute->value = (Bytes){value, (size_t)(at - value)};
    return *at == '"' ? at + 1 : NULL;
}

/* Returns the end of an empty element in ASCII, on one line and without entities; or NULL. */
static const char *scan_plain_element(const char *at, XmlElement *element,
                                      XmlAttribute attributes[MAX_ATTRIBUTES]) {
    at = scan_name(at + 1, &element->name);
    for (element->attribute_count = 0; at && element->name.size;) {
        bool spaced = *at == ' ';
        while (*at == ' ')
            at++;
        if (at[0] == '/')
            return at[1] == '>' ? at + 2 : NULL;
        if (!spaced || element->attribute_count == MAX_ATTRIBUTES)
            break;
        at = scan_attribute(at, &attributes[element->attribute_count++]);
    }
    return NULL;
}

/* Returns where expat is to go on. `last_tag` is the document's last '<'. */
static const char *read_plain_elements(XmlReader *reader, const char *at, const char *last_tag) {
    XmlAttribute attributes[MAX_ATTRIBUTES];
    XmlElement element = {reader, .attributes = attributes};
    while (job_continues(reader->job)) {
        const char *tag = at;
        size_t lines = 0;
        for (; tag < last_tag && is_space(*tag); tag++)
            lines += *tag == '\n';
        const char *after =
            tag < last_tag && *tag == '<' ? scan_plain_element(tag, &element, attributes) : NULL;
        if (!after)
            break;
        reader->lines_withheld += lines;
        at = after;
        if (!open_element(reader, &element) || !close_element(reader))
            break;
    }
    return at;
}

static bool fail_syntax(const XmlReader *reader, bool at_end) {
    enum XML_Error error = reader->expat->XML_GetErrorCode(reader->parser);
    return job_fail(reader->job, FAULT_CONTENT, place_of(reader), "the XML is damaged (%s)%s",
                    reader->expat->XML_ErrorString(error),
                    at_end ? ": is it cut off?" : "; export the model again");
}

/* A tag at a time. While no tag ends the slices double, as expat may read them all again. */
static bool feed(XmlReader *reader, Bytes text) {
    const char *at = text.data, *end = at + text.size, *last_tag = memrchr(at, '<', text.size);
    while (at < end && job_continues(reader->job)) {
        size_t left = (size_t)(end - at), least = reader->bytes_fed - reader->tag_end;
        left = left < LARGEST_SLICE ? left : LARGEST_SLICE;
        const char *stop = least < left ? memchr(at + least, '>', left - least) : NULL;
        size_t size = stop ? (size_t)(stop + 1 - at) : left;
        if (!reader->expat->XML_Parse(reader->parser, at, (int)size, XML_FALSE))
            return fail_syntax(reader, false);
        at += size;
        reader->bytes_fed += size;
        if (reader->depth && reader->tag_end == reader->bytes_fed)
            at = read_plain_elements(reader, at, last_tag);
    }
    return job_continues(reader->job) &&
           (reader->expat->XML_Parse(reader->parser, "", 0, XML_TRUE) || fail_syntax(reader, true));
}

bool xml_read(Job *job, const char *file, Bytes content, const XmlRule *rules, void *context) {
    const ExpatLibrary *expat = expat_library(job);
    Bytes text;
    if (!expat || !text_decode(job, file, content, &text))
        return false;
    XmlReader reader = {job, file, rules, context, .expat = expat};
    if (!(reader.parser = expat->XML_ParserCreate(text.size == content.size ? NULL : "UTF-8")))
        return job_fail(job, FAULT_BUSY, NOWHERE, "out of memory; try again");
    expat->XML_SetUserData(reader.parser, &reader);
    expat->XML_SetElementHandler(reader.parser, on_start, on_end);
    expat->XML_SetCharacterDataHandler(reader.parser, on_text);
    bool read = feed(&reader, text);
    expat->XML_ParserFree(reader.parser);
    text_release(job, content, text);
    return read;
}

Place xml_place(const XmlElement *element) {
    return place_of(element->reader);
}

static const char *skip_spaces(const char *at, const char *end) {
    while (at < end && is_space(*at))
        at++;
    return at;
}

bool xml_scan_numbers(Bytes text, double *values, size_t count) {
    if (!text.size)
        return false;
    const char *at = text.data, *end = at + text.size;
    for (size_t i = 0; at && i < count; i++)
        at = number_scan(skip_spaces(at, end), end, &values[i]);
    return at && skip_spaces(at, end) == end;
}

bool xml_scan_index(Bytes text, uint32_t *value) {
    if (!text.size)
        return false;
    const char *end = text.data + text.size;
    int64_t number;
    const char *after = integer_scan(skip_spaces(text.data, end), end, &number);
    if (!after || skip_spaces(after, end) != end || number < 0 || number >= UINT32_MAX)
        return false;
    *value = (uint32_t)number;
    return true;
}

bool xml_refuse(const XmlElement *element, const char *name, const char *expected) {
    Bytes value = xml_attribute(element, name);
    Job *job = element->reader->job;
    if (!value.data)
        return job_fail(job, FAULT_CONTENT, xml_place(element), "<%.*s> lacks the attribute '%s'",
                        QUOTE(element->name), name);
    return job_fail(job, FAULT_CONTENT, xml_place(element),
                    "<%.*s> has %s=\"%.*s\", which is not %s", QUOTE(element->name), name,
                    QUOTE(value), expected);
}
