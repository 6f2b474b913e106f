#include "input/files/model_format.h"

#include <stdio.h>

#include "input/files/path.h"

const ModelFormat *model_format_by_name(const char *path) {
    for (const ModelFormat *format = MODEL_FORMATS; format->name; format++)
        for (const char *const *extension = format->extensions; *extension; extension++)
            if (path_has_extension(path, *extension))
                return format;
    return NULL;
}

const ModelFormat *model_format_by_content(Bytes content) {
    for (const ModelFormat *format = MODEL_FORMATS; format->name; format++)
        if (format->sniff && format->sniff(content))
            return format;
    return NULL;
}

FormatNames model_format_names(void) {
    FormatNames names = {""};
    for (const ModelFormat *format = MODEL_FORMATS; format->name; format++) {
        size_t size = strlen(names.text);
        const char *separator = format[1].name ? ", " : " or ";
        snprintf(names.text + size, sizeof names.text - size, "%s%s", size ? separator : "",
                 format->name);
    }
    return names;
}
