/* For the one file of a test program that decodes damaged OpenEXR files. tinyexr loses its own
 * blocks when it gives up on one, which only a worker's end takes back. Other leaks still count. */
#pragma once

const char *__lsan_default_suppressions(void);  // NOLINT(*-reserved-identifier, cert-dcl*)
const char *__lsan_default_suppressions(void) { // NOLINT(*-reserved-identifier, cert-dcl*)
    return "leak:libtinyexr";
}
