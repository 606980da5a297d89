// Compiles a network in the user's units to 8-bit codes.
//
// A face is a place on an input where a dendrite's value changes sign. Each face gets a code that
// no other value shares, so every comparison with it comes out as it does on real numbers.
#pragma once

#include "model/model.h"

enum {
  TYPED_FIRST_CODE = 1, // code 0 is a missing value
  MAX_FACES = 127,      // the even codes; the odd ones are for the values between
  GRID_STEPS = 2 * (MAX_FACES - 1)
};

// A threshold can move a face to a real number that is no double.
typedef struct {
  double below, above; // the doubles on either side; equal when the face is one
  int code;
} face;

// One input's faces, in rising order.
typedef struct {
  double alpha;
  face *faces;
  size_t face_count;
} axis;

// Names the first mistake with its place.
dendra_status network_check(const dendra_network *network, dendra_error *err);
const char *network_input_name(const dendra_network *network, size_t input);
void error_at_dendrite(dendra_error *err, size_t neuron, size_t dendrite);

// The face at exactly bound + shift * alpha.
face face_at(const axis *line, double bound, double shift);
// Does nothing when the axis has the face already.
dendra_status axis_add(axis *line, face added, dendra_error *err);
int axis_code(const axis *line, face wanted);
// From the first face to the last, in alphas.
double axis_span(const axis *line);
// Gives the faces codes as near to `unit` steps an alpha as their order allows. Returns by how many
// steps the distance between two of them may be wrong.
double axis_place(axis *line, double unit);
// Writes the cuts of an axis that has been placed.
dendra_status axis_cut(const axis *line, double unit, model_feature *feature, dendra_error *err);

typedef struct {
  double unit;           // steps in one alpha, on every axis
  bool linear;           // whether scores are right, and not just their signs
  bool has_margin_class; // if not, every class counts step votes alone, and needs no grid
  double step_unit;      // steps in a weight of 1, for such neurons
} grid;

// Picks the unit and places every axis.
dendra_status grid_choose(const dendra_network *network, axis *axes, grid *out, dendra_error *err);
