#include "remedy.h"

#include <stdarg.h>
#include <stdio.h>

const char *limit_flag(Limit limit) {
    static const char *const FLAGS[] = {
        [LIMIT_MEMORY] = "max-memory",
        [LIMIT_UNPACKED] = "max-unpacked",
        [LIMIT_FILES] = "max-files",
        [LIMIT_SIDE] = "max-side",
        [LIMIT_TEXTURE_SIDE] = "max-texture-side",
        [LIMIT_PRIMITIVES] = "max-primitives",
        [LIMIT_LIGHTS] = "max-lights",
    };
    return limit < COUNT_OF(FLAGS) ? FLAGS[limit] : NULL;
}

Explanation explanation_start(const Problem *problem) {
    Explanation explanation = {""};
    const char *flag = limit_flag(problem->limit);
    explanation_add(&explanation, "%s", problem->detail);
    if (flag)
        explanation_add(&explanation, ", or raise --%s", flag);
    return explanation;
}

void explanation_add(Explanation *explanation, const char *format, ...) {
    size_t size = strlen(explanation->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(explanation->text + size, sizeof explanation->text - size, format, arguments);
    va_end(arguments);
}
