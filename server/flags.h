/* Reading `--name value` and `--name=value`, and complaining about them. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/bytes.h"

/* Prints "raypost: " and the escaped message on standard error, and returns false. */
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

bool flag_asks_help(const char *argument);

/* What stands between the two dashes and any `=`. Empty if the argument is no such flag. */
Bytes flag_name(const char *argument);

/* The value of the flag at `**cursor`. The cursor stays on the last argument used. A flag with no
 * `=` has the value `bare`, or if that is NULL the next argument. NULL after a complaint. */
const char *flag_value(char ***cursor, const char *bare);
