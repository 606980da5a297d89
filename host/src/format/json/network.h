// The part of a model file that typed and compiled models share: features, neurons and bounds.
#pragma once

#include "format/json/field.h"

enum { FORMAT_VERSION = 2 };

// Borrows its names from the document.
typedef struct {
  dendra_network network;
  dendra_feature *features;
  dendra_neuron *neurons;
  json_t *inputs; // the index of each feature and hidden neuron, by name
} parsed_network;

// A compiled model may have more keys, and its bounds are codes. Release *out even on failure.
void network_parse(const field *document, bool compiled, parsed_network *out);
void network_release(parsed_network *parsed);
// The index of the input with this name.
size_t network_input(const parsed_network *parsed, const field *place, const char *name);

// Reads the rest of a compiled model.
dendra_status compiled_parse(const field *document, const parsed_network *parsed,
                             dendra_model **out);
