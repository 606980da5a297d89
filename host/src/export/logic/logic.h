// A model of step votes, frozen into logic that takes a row every clock.
//
// A test compares one input with a constant, a box is the AND of some tests, and a step vote is
// the OR of some boxes. Each class adds up its votes, and a tournament picks the winner. All that
// is built as one netlist without clocks, which is then cut into stages of equal depth.
#pragma once

#include "export/export.h"
#include "export/logic/netlist.h"

enum { TESTS_AN_INPUT = CODE_MAX + 1 };

typedef struct {
  export_job *job;
  netlist net;
  net_signal *tests; // by input and code: whether the input has that code or more
  net_signal admitted;
  net_number answer; // the word of runtime/answer.h
} logic_design;

// ---- tests.c ----

// Builds the tests that dendrites make of features, and the guard.
bool logic_make_tests(logic_design *design);
void logic_set_hidden(logic_design *design, size_t neuron, net_signal fires);
// Writes the tests, two a pair at most, that hold inside a dendrite's box. Returns how many.
size_t logic_box_tests(const logic_design *design, const model_dendrite *dendrite, net_signal *out);

// ---- share.c ----

typedef struct {
  net_signal *signals;
  size_t count;
} signal_list;

// Shortens lists that are to be ANDed, by making gates of signals that often stand together.
bool logic_share(netlist *net, signal_list *lists, size_t count);

// ---- votes.c ----

// Fills in the terms of the scores of neurons that do not read each other.
bool logic_make_votes(logic_design *design, size_t first_neuron, size_t count, net_terms *scores);

// ---- answer.c ----

dendra_status logic_make_answer(logic_design *design, dendra_error *err);

// ---- pipeline.c ----

typedef struct {
  uint32_t stage;  // the clock in which an input or gate is computed, from 1; 0 if nothing reads it
  uint32_t delay;  // the registers that follow it
  uint32_t number; // among the gates that are written
} node_timing;

typedef struct {
  node_timing *nodes; // from malloc
  unsigned stages, levels;
  size_t gates, registers;
} logic_pipeline;

bool logic_make_pipeline(const logic_design *design, logic_pipeline *out);

// ---- verilog.c, bench.c ----

size_t logic_row_bits(const export_job *job);
void logic_write_module(const logic_design *design, const logic_pipeline *pipeline);
void logic_write_bench(export_job *job, unsigned stages);
