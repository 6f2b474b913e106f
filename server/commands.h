/* The commands. Each takes the arguments after its name, ended by NULL, and returns the exit
 * status. */
#pragma once

#include "raypost.h"

enum { EXIT_USAGE = 2 };

typedef int Command(const Kernel *kernel, char **arguments);

Command command_serve, command_health, command_render, command_diff, command_inspect;
