/* The program that writes the tables of trace/baked.h. It runs during the build, and is no part of
 * the library. */
#pragma once

#include "trace/baked.h"

void bake_albedo(AlbedoTables *tables);
bool bake_studio(Job *job, Environment *studio);
