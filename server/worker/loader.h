/* Loads the libraries of core/libraries/ into this process, through the modules in the binary. */
#pragma once

#include "base/job.h"

/* Loads a library unless that was done before. Any thread may call it. */
LibraryLoader loader_load;
