/* The command line as a catalogue's front end. */
#pragma once

#include "cli/invocation.h"

bool work_begin_catalog(Invocation *invocation, Catalog *catalog);

/* Begins a catalogue of the paths on the command line, which has one input at least. With
 * `unpacks`, an archive of several models stands for a folder. */
bool work_gather(Invocation *invocation, Catalog *catalog, bool unpacks);
