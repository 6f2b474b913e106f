/* The two forms of STL. Each fills a builder with vertices and triangles, possibly none. */
#pragma once

#include "input/mesh/builder.h"

enum { STL_HEADER_BYTES = 84, STL_FACET_BYTES = 50 };

bool stl_read_text(MeshBuilder *builder, Bytes content);
bool stl_read_binary(MeshBuilder *builder, const char *facets, size_t count);

/* Adds the colours, if any, of the binary file whose facets the builder holds. */
bool stl_read_colors(MeshBuilder *builder, const char *file);
