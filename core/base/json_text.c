#include "base/json_text.h"

#include <cjson/cJSON.h>

enum { MALLOC_OVERHEAD = 24 };

bool json_text_is_escaped(const char *character) {
    const char *first = character;
    while (first[-1] == '\\')
        first--;
    return (character - first) % 2;
}

/* Or the end, if the string is cut off. */
static const char *closing_quote(const char *quote, const char *end) {
    do
        quote = memchr(quote + 1, '"', (size_t)(end - quote - 1));
    while (quote && json_text_is_escaped(quote));
    return quote ? quote : end;
}

bool json_text_survey(Job *job, Bytes text, StringVisitor *visit, void *context, size_t *values) {
    size_t count = 1;
    for (size_t i = 0; i < text.size; i++) {
        const char *at = text.data + i;
        count += *at == ',' || *at == '[' || *at == '{';
        if (*at != '"')
            continue;
        Bytes string = {at + 1, (size_t)(closing_quote(at, text.data + text.size) - at - 1)};
        if (!visit(context, string) || !job_continues(job))
            return false;
        i += string.size + 1;
    }
    *values = count;
    return true;
}

size_t json_text_cost(Bytes text, size_t values) {
    return values * (sizeof(cJSON) + 3 * MALLOC_OVERHEAD) + text.size;
}
