/* An object's mesh. These are for the grammar, and the context is the reader. */
#pragma once

#include "input/3mf/reader.h"

bool threemf_open_object(void *context, const XmlElement *element);
bool threemf_read_vertex(void *context, const XmlElement *element);
bool threemf_read_triangle(void *context, const XmlElement *element);
bool threemf_close_object(void *context, Bytes text);
