/* The syntax that HTTP and MIME header values share: `kind; name=value; name="quoted value"`. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "base/bytes.h"

/* A header's value, which is NULL if the header is absent. */
static inline Bytes field_of(const char *text) {
    return bytes_of(text ? text : "");
}

/* Whether the text is this word, in any case and with any blanks around it. */
bool field_is(Bytes text, const char *word);

/* Takes what stands before the first separator, or all if there is none, without blanks. */
Bytes field_take(Bytes *rest, char separator);

/* What stands before the parameters, such as a media type. */
Bytes field_kind(Bytes value);

/* A parameter's value without its quotes, but still escaped. Its data is NULL if it is absent. */
Bytes field_parameter(Bytes value, const char *name);
