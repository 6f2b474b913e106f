#include "base/problem.h"

#include <stdio.h>
#include <string.h>

void problem_vformat(Problem *problem, Fault fault, Place place, const char *format,
                     va_list arguments) {
    *problem = (Problem){.fault = fault, .line = place.line};
    snprintf(problem->file, sizeof problem->file, "%s", place.file ? place.file : "");
    vsnprintf(problem->detail, sizeof problem->detail, format, arguments);
}

void problem_format(Problem *problem, Fault fault, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    problem_vformat(problem, fault, place, format, arguments);
    va_end(arguments);
}

void problem_suggest(Problem *problem, const char *option, const char *value) {
    snprintf(problem->option, sizeof problem->option, "%s", option);
    snprintf(problem->option_value, sizeof problem->option_value, "%s", value);
}

size_t problem_names(const Problem *problem, const char *names[MAX_PROBLEM_NAMES]) {
    const char *at = problem->names, *end = at + sizeof problem->names;
    size_t count = 0;
    for (const char *stop; count < problem->name_count && count < MAX_PROBLEM_NAMES &&
                           (stop = memchr(at, '\0', (size_t)(end - at)));
         at = stop + 1)
        names[count++] = at;
    return count;
}

void problem_add_name(Problem *problem, Bytes name) {
    if (problem->name_count == MAX_PROBLEM_NAMES)
        return;
    size_t used = 0;
    for (size_t i = 0; i < problem->name_count; i++)
        used += strlen(problem->names + used) + 1;
    if (name.size >= sizeof problem->names - used)
        return;
    snprintf(problem->names + used, name.size + 1, "%.*s", (int)name.size, name.data);
    problem->name_count++;
}
