/* Reads XML by a grammar: a table that says, for each element within each parent, what to call.
 * Other elements are passed over with all they hold. Names are compared without their prefixes. */
#pragma once

#include "base/memory.h"

enum { XML_DOCUMENT }; /* the root's parent; a grammar numbers its elements from 1 */

typedef struct {
    Bytes name, value;
} XmlAttribute;

/* It lasts for the call. */
typedef struct {
    const struct XmlReader *reader;
    Bytes name;
    const XmlAttribute *attributes;
    size_t attribute_count;
} XmlElement;

/* Both functions are optional, and return false once they have failed the job. */
typedef struct {
    size_t parent;
    const char *name;
    size_t id; /* by which its children name it */
    bool (*open)(void *context, const XmlElement *element);
    bool (*close)(void *context, Bytes text); /* the start of its text */
} XmlRule;

/* The last rule has no name. */
bool xml_read(Job *job, const char *file, Bytes content, const XmlRule *rules, void *context);

/* `data` is NULL if the attribute is absent. */
__attribute__((always_inline)) static inline Bytes xml_attribute(const XmlElement *element,
                                                                 const char *name) {
    for (size_t i = 0; i < element->attribute_count; i++) {
        const XmlAttribute *attribute = &element->attributes[i];
        if (attribute->name.size == strlen(name) &&
            memcmp(attribute->name.data, name, strlen(name)) == 0)
            return attribute->value;
    }
    return (Bytes){0};
}

static inline bool xml_says(const XmlElement *element, const char *name, const char *value) {
    return bytes_equal(xml_attribute(element, name), bytes_of(value));
}

Place xml_place(const XmlElement *element);

/* Exactly `count` finite numbers, between spaces. */
bool xml_scan_numbers(Bytes text, double *values, size_t count);

/* A whole number below UINT32_MAX. */
bool xml_scan_index(Bytes text, uint32_t *value);

/* Fails the job: the attribute is absent, or is not `expected`, such as "a number". */
bool xml_refuse(const XmlElement *element, const char *name, const char *expected)
    __attribute__((cold));

/* These two read an attribute that must be there. */
__attribute__((always_inline)) static inline bool xml_number(const XmlElement *element,
                                                             const char *name, double *value) {
    return xml_scan_numbers(xml_attribute(element, name), value, 1) ||
           xml_refuse(element, name, "a number");
}

__attribute__((always_inline)) static inline bool xml_index(const XmlElement *element,
                                                            const char *name, uint32_t *value) {
    return xml_scan_index(xml_attribute(element, name), value) ||
           xml_refuse(element, name, "a whole number");
}

/* This one leaves the value as it is if the attribute is absent or empty. */
static inline bool xml_optional_index(const XmlElement *element, const char *name,
                                      uint32_t *value) {
    return !xml_attribute(element, name).size || xml_index(element, name, value);
}
