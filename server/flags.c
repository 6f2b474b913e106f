#include "flags.h"

#include <stdarg.h>
#include <string.h>

#include "base/problem.h"
#include "escape.h"

bool complain(const char *format, ...) {
    char message[MAX_DETAIL_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fputs("raypost: ", stderr);
    escape_write(stderr, message, ESCAPE_TERMINAL);
    fputc('\n', stderr);
    return false;
}

bool flag_asks_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

Bytes flag_name(const char *argument) {
    if (strncmp(argument, "--", 2) != 0)
        return (Bytes){argument, 0};
    return (Bytes){argument + 2, strcspn(argument + 2, "=")};
}

const char *flag_value(char ***cursor, const char *bare) {
    const char *flag = **cursor, *equals = strchr(flag, '=');
    if (equals)
        return equals + 1;
    if (bare)
        return bare;
    if ((*cursor)[1])
        return *++*cursor;
    complain("%s needs a value", flag);
    return NULL;
}
