/* The groups of properties that triangles point into: materials, colours and textures. */
#pragma once

#include "input/3mf/reader.h"

/* For the grammar. The context is the reader. */
bool threemf_open_base_materials(void *context, const XmlElement *element);
bool threemf_read_base(void *context, const XmlElement *element);
bool threemf_open_colors(void *context, const XmlElement *element);
bool threemf_read_color(void *context, const XmlElement *element);
bool threemf_open_composites(void *context, const XmlElement *element);
bool threemf_read_composite(void *context, const XmlElement *element);
bool threemf_read_texture(void *context, const XmlElement *element);
bool threemf_open_coordinates(void *context, const XmlElement *element);
bool threemf_read_coordinate(void *context, const XmlElement *element);
bool threemf_open_layers(void *context, const XmlElement *element);
bool threemf_read_layer_indices(void *context, const XmlElement *element);
