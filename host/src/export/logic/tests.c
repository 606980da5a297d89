// The tests of each feature, and the guard. No code is ever computed: a feature's staircase says
// which inputs pass a test, and the input is compared with the ends of those runs.
#include <stdlib.h>
#include <sys/param.h>

#include "export/logic/logic.h"

// A test feeds many boxes, and its long wires take about as long as one more gate.
enum { BUSY_TEST_USES = 8 };

static bool needs_test(int code) { return code > 0 && code <= CODE_MAX; }

static net_signal test_of(const logic_design *design, size_t input, int code) {
  return needs_test(code) ? design->tests[input * TESTS_AN_INPUT + code] : code <= 0;
}

size_t logic_box_tests(const logic_design *design, const model_dendrite *dendrite,
                       net_signal *out) {
  size_t count = 0;
  for (size_t p = 0; p < dendrite->pair_count; p++) {
    model_pair pair = design->job->model->pairs[dendrite->first_pair + p];
    code_run run = step_run(dendrite, pair);
    out[count] = test_of(design, pair.input, run.from);
    count += out[count] != NET_TRUE;
    out[count] = net_not(test_of(design, pair.input, run.until));
    count += out[count] != NET_TRUE;
  }
  return count;
}

void logic_set_hidden(logic_design *design, size_t neuron, net_signal fires) {
  const dendra_model *model = design->job->model;
  const model_neuron *hidden = &model->neurons[neuron];
  net_signal *tests = &design->tests[(model->feature_count + neuron) * TESTS_AN_INPUT];
  for (int code = 1; code <= CODE_MAX; code++)
    tests[code] = net_mux(&design->net, fires, hidden->on_code >= code, hidden->off_code >= code);
}

// Until a test is built, its place counts the pairs that need it.
static void count_uses(logic_design *design) {
  const dendra_model *model = design->job->model;
  for (size_t d = 0; d < model->dendrite_count; d++)
    for (size_t p = 0; p < model->dendrites[d].pair_count; p++) {
      model_pair pair = model->pairs[model->dendrites[d].first_pair + p];
      code_run run = step_run(&model->dendrites[d], pair);
      if (needs_test(run.from)) design->tests[pair.input * TESTS_AN_INPUT + run.from]++;
      if (needs_test(run.until)) design->tests[pair.input * TESTS_AN_INPUT + run.until]++;
    }
}

// A value in the row, counted from the least that it can be.
typedef struct {
  net_signal bits[EXPORT_BITS_MAX];
  unsigned width;
  uint32_t splits; // for net_at_least
  staircase stairs;
} feature_input;

enum { REFUSED = 0 }; // in place of a code

static bool passes(code_step step, int code) {
  return code == REFUSED ? step.refused : step.code >= code;
}

static net_signal build_test(netlist *net, const feature_input *input, int code) {
  const code_step *steps = input->stairs.steps;
  net_signal result = passes(steps[0], code);
  for (size_t s = 1; s < input->stairs.count; s++) {
    if (passes(steps[s], code) == passes(steps[s - 1], code)) continue;
    net_signal reached = net_at_least(net, input->bits, input->width,
                                      steps[s].value - steps[0].value, input->splits);
    // Tests share their comparisons with the guard's bounds.
    if (steps[s].refused != steps[s - 1].refused && input->width > GATE_INPUTS)
      reached = net_gate(net, reached);
    result = net_mux(net, reached, passes(steps[s], code), result);
  }
  return result;
}

static net_signal close_test(netlist *net, net_signal test, int code, uint32_t uses) {
  size_t known = net->count;
  net_at(net, test)->uses += uses;
  test = net_shared(net, test);
  if (test / 2 >= known) {
    net_at(net, test)->code = (uint16_t)code;
    net_at(net, test)->level += uses >= BUSY_TEST_USES;
  }
  return test;
}

// How many gates a feature's tests take by themselves.
static size_t count_gates(logic_design *design, const net_signal *uses, feature_input input) {
  netlist trial;
  size_t gates = 0;
  if (netlist_create(&trial)) {
    for (unsigned b = 0; b < input.width; b++) input.bits[b] = net_input(&trial, b);
    for (int code = REFUSED; code <= CODE_MAX; code++)
      if (code == REFUSED || uses[code]) net_gate(&trial, build_test(&trial, &input, code));
    for (size_t n = 0; n < trial.count; n++) gates += trial.nodes[n].operation == NET_GATE;
  }
  design->net.out_of_memory |= !trial.count || trial.out_of_memory;
  netlist_release(&trial);
  return gates;
}

static void choose_splits(logic_design *design, const net_signal *uses, feature_input *input) {
  static const uint32_t choices[] = {0, 0x11111110, 0x10, 0x40, 0x100, 0x110, 0x440, 0x1100, 0x400};
  size_t fewest = SIZE_MAX;
  feature_input trial = *input;
  for (size_t c = 0; input->width > GATE_INPUTS && c < sizeof choices / sizeof *choices; c++) {
    trial.splits = choices[c];
    size_t gates = count_gates(design, uses, trial);
    if (gates < fewest) input->splits = trial.splits;
    fewest = MIN(fewest, gates);
  }
}

// Returns whether the guard refuses the feature's value.
static net_signal build_feature(logic_design *design, size_t feature, feature_input *input) {
  netlist *net = &design->net;
  net_signal *tests = &design->tests[feature * TESTS_AN_INPUT];
  net->part = (net_part){PART_TEST, (uint32_t)feature};
  export_staircase(design->job, feature, &input->stairs);
  choose_splits(design, tests, input);
  for (int code = 1; code <= CODE_MAX; code++)
    if (tests[code]) tests[code] = close_test(net, build_test(net, input, code), code, tests[code]);
  return build_test(net, input, REFUSED);
}

bool logic_make_tests(logic_design *design) {
  const export_job *job = design->job;
  netlist *net = &design->net;
  design->tests = calloc(model_input_count(job->model) * TESTS_AN_INPUT, sizeof *design->tests);
  net_signal *refusals = calloc(job->model->feature_count, sizeof *refusals);
  if (!design->tests || !refusals) {
    free(refusals);
    return false;
  }
  count_uses(design);
  for (size_t e = 0, place = 0; e < job->row_size; e++) {
    feature_input input = {.width = job->entries[e].bits};
    for (unsigned b = 0; b < input.width; b++) input.bits[b] = net_input(net, place++);
    input.bits[input.width - 1] ^= job->options.input == DENDRA_INPUT_SIGNED;
    if (export_takes_codes(job)) build_feature(design, job->entries[e].feature, &input);
    else FOR_FEATURES_OF(job, e, f) refusals[f] = build_feature(design, f, &input);
  }
  net->part = (net_part){PART_GUARD, 0};
  design->admitted = net_gate(net, net_not(net_any(net, refusals, job->model->feature_count)));
  free(refusals);
  return true;
}
