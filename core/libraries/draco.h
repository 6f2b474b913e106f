/* Draco, for KHR_draco_mesh_compression. */
#pragma once

#include "libraries/draco_bridge.h"
#include "libraries/library.h"

#define DRACO_FUNCTIONS(F)                                                                         \
    F(draco_decode)                                                                                \
    F(draco_free)                                                                                  \
    F(draco_read_indices)                                                                          \
    F(draco_read_attribute)

LIBRARY(draco, DracoLibrary, DRACO_FUNCTIONS)
