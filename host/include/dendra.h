/* libdendra: train dendritic classifiers and run them on a CPU, in simulation or on an FPGA.
 *
 * A call that can fail returns a status and, on failure, writes one line into its last argument,
 * which may be NULL. A handle comes back through an out-parameter, NULL on failure, and its release
 * function accepts NULL. Other arguments are borrowed for the call unless it says otherwise.
 * Text is UTF-8. The library has no global state, never prints and ignores the locale.
 * A struct that may grow ends in `reserved`. Later releases take their new fields from it, with 0
 * as the default, so a program keeps working without being built again. Leave it all zero. Threads
 * may share a model or a table; any other handle serves one thread at a time.
 */
#ifndef DENDRA_H
#define DENDRA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define DENDRA_VERSION "0.2.0"

#define DENDRA_RESERVED_WORDS 16

/* Input past a limit is refused with DENDRA_ELIMIT. */
enum {
  DENDRA_MAX_FEATURES = 32768,
  DENDRA_MAX_CLASSES = 4096, /* hidden neurons included */
  DENDRA_MAX_DENDRITES = 1 << 20,
  DENDRA_MAX_PAIRS = 1 << 22,
  DENDRA_MAX_NODES = 1 << 20,
  DENDRA_MAX_CELL_BYTES = 65536,
  DENDRA_MAX_MODEL_BYTES = 256 << 20,
  DENDRA_MAX_THREADS = 256,
  DENDRA_MAX_CHANNELS = 32,
  DENDRA_MIN_WINDOW = 4,
  DENDRA_MAX_WINDOW = 16384, /* samples */
  DENDRA_MAX_SMOOTH = 31
};

/* ---- Errors and progress ---- */

typedef enum {
  DENDRA_OK,
  DENDRA_EINVAL,    /* a wrong argument */
  DENDRA_ENOMEM,    /* out of memory */
  DENDRA_EIO,       /* a file cannot be read or written */
  DENDRA_EFORMAT,   /* a table or model is malformed */
  DENDRA_ELIMIT,    /* past a limit of the library or the device */
  DENDRA_EDEVICE,   /* the device is absent or faulty */
  DENDRA_ETIMEOUT,  /* the device did not answer by its deadline */
  DENDRA_ECANCELLED /* the monitor asked to stop */
} dendra_status;

typedef struct {
  char message[512];
} dendra_error;

/* Watches a long call. Either function may be NULL; both run on the calling thread. */
typedef struct {
  int (*progress)(void *user, double done);   /* done is 0 to 1; non-zero cancels the call */
  void (*note)(void *user, const char *text); /* one line that the user should see */
  void *user;
} dendra_monitor;

const char *dendra_version(void);
const char *dendra_status_name(dendra_status status);

/* ---- Rows ---- */

typedef enum {
  DENDRA_DOUBLES,
  DENDRA_FLOATS,
  DENDRA_CODES /* uint8_t, as dendra_encode gives them */
} dendra_format;

/* A view of the caller's matrix. NaN is a missing value. A category is its index in the list of
 * its feature's categories. */
typedef struct {
  const void *data;
  dendra_format format;
  size_t count, columns;
  ptrdiff_t row_stride, column_stride; /* in bytes; both 0 for packed rows, one after another */
} dendra_rows;

/* ---- Models ---- */

typedef struct dendra_model dendra_model; /* immutable */

typedef enum { DENDRA_ENGINE_ARRAY, DENDRA_ENGINE_TREE } dendra_engine;

/* What a model predicts. For a number, an answer's score is what dendra_estimates scales. */
typedef enum { DENDRA_OUTPUT_CLASS, DENDRA_OUTPUT_NUMBER } dendra_output;

typedef struct {
  dendra_engine engine;
  const char *method; /* its trainer, or "typed" */
  const char *label;  /* the column that it was trained to predict, or NULL */
  size_t features, used_features, classes, hidden_neurons, dendrites, pairs, nodes;
  bool exact_scores; /* false when only a score's sign has meaning, so no memberships exist */
  dendra_output output;
  size_t codes;          /* in an encoded row: one a feature, or more if some are cut twice */
  size_t steps, margins; /* step votes, and the dendrites that belong to none */
  size_t channels, window, hop; /* of a model of recordings; 0 for a model of rows */
  size_t spare;                 /* new classes that it has room to learn */
  uint64_t reserved[DENDRA_RESERVED_WORDS];
} dendra_model_info;

dendra_status dendra_model_load(const char *path, dendra_model **out, dendra_error *err);
/* Replaces the file whole, or leaves it as it was. */
dendra_status dendra_model_save(const dendra_model *model, const char *path, dendra_error *err);
/* The same file, in memory. Release *text with dendra_text_free. */
dendra_status dendra_model_parse(const char *text, size_t size, dendra_model **out,
                                 dendra_error *err);
dendra_status dendra_model_print(const dendra_model *model, char **text, dendra_error *err);
void dendra_text_free(char *text);
/* A device or queue that holds the model keeps it alive. */
void dendra_model_free(dendra_model *model);

/* Names live as long as the model; an index past the end gives NULL. */
dendra_model_info dendra_model_get_info(const dendra_model *model);
const char *dendra_model_feature_name(const dendra_model *model, size_t feature);
const char *dendra_model_class_name(const dendra_model *model, size_t class_index);
const char *dendra_model_channel_name(const dendra_model *model, size_t channel);
const char *dendra_model_category_name(const dendra_model *model, size_t feature, size_t category);
/* The value that stands for a word in a row. An unknown word gets infinity, which is rejected,
 * unless training found that new words are ordinary in its column. */
double dendra_model_category_value(const dendra_model *model, size_t feature, const char *word);

/* A feature's share in the model's decisions, from 0 to 1; 0 throughout if none was measured. */
double dendra_model_importance(const dendra_model *model, size_t feature);

typedef struct {
  double low, high;
} dendra_span;

/* Where a feature's values matter: about its training range, or a typed model's outer bounds. */
dendra_span dendra_model_feature_span(const dendra_model *model, size_t feature);

/* Writes rows->count x info.codes codes. A far-out or missing value has a code of its own, so
 * classifying the codes gives the same answers as classifying the values. */
dendra_status dendra_encode(const dendra_model *model, const dendra_rows *rows, uint8_t *codes,
                            dendra_error *err);

/* ---- Networks in the user's own units ---- */

typedef struct {
  const char *name;
  double alpha; /* the unit in which margins are measured; 0 means 1 */
} dendra_feature;

typedef struct {
  size_t input;  /* a feature, or feature_count + n for the output of hidden neuron n */
  double lo, hi; /* -INFINITY and INFINITY for an unused synapse */
} dendra_bound;

typedef struct {
  const dendra_bound *bounds;
  size_t bound_count;
  bool inhibitory; /* response -1 */
  bool join_max;   /* joins a fold by max, not min; in a vote, joins the step vote before it */
  double weight;   /* in a vote: cast this when the row is in the box, in place of the margin */
} dendra_dendrite;

typedef struct {
  const char *name;
  const dendra_dendrite *dendrites;
  size_t dendrite_count;
  bool inhibitory; /* response -1 */
  bool votes;      /* a voting soma, not a fold */
  bool strict;     /* fires above 0, not from 0 */
  bool hidden;     /* gives no class; later neurons may bound its 0/1 output */
  double threshold;
} dendra_neuron;

typedef struct {
  const dendra_feature *features;
  size_t feature_count;
  const dendra_neuron *neurons;
  size_t neuron_count;
} dendra_network;

/* Compiles a network as a typed model file is compiled: which folds fire is exact. */
dendra_status dendra_model_build(const dendra_network *network, dendra_model **out,
                                 dendra_error *err);
/* The boxes of any dendrite model, in the user's units. *out borrows the model's names. */
dendra_status dendra_model_describe(const dendra_model *model, dendra_network **out,
                                    dendra_error *err);
void dendra_network_free(dendra_network *network);
/* Says why one row gets its answer. Release *text with dendra_text_free. */
dendra_status dendra_explain(const dendra_model *model, const dendra_rows *rows, size_t row,
                             char **text, dendra_error *err);

/* ---- Tables ---- */

typedef struct dendra_table dendra_table;   /* labelled rows in memory, for training */
typedef struct dendra_reader dendra_reader; /* a file of any length, read for one model */

/* All zero gives the defaults. */
typedef struct {
  const char *label;         /* default: the last column */
  const char *const *ignore; /* columns to drop */
  size_t ignore_count;
  bool want_labels;     /* a reader fails without a label column, and reports each row's label */
  bool labels_optional; /* with want_labels: without a label column, a batch's labels is NULL */
  unsigned threads;     /* for a reader; 0: every core */
  dendra_monitor monitor;
  const char *const *keep; /* columns to learn from, although they look like no features */
  size_t keep_count;
  const char *const *words; /* columns to read as words, whatever they hold */
  size_t words_count;
  const char *target;    /* a column of numbers to predict, in place of a label */
  const char *weight;    /* a column that says how much each row counts */
  const char *recording; /* the column that separates recordings; default: one named recording */
  bool samples;          /* a reader for a model of recordings gives the samples, not windows */
  uint64_t reserved[DENDRA_RESERVED_WORDS];
} dendra_table_options;

/* A path of "-" is standard input. options may be NULL. */
dendra_status dendra_table_read(const char *path, const dendra_table_options *options,
                                dendra_table **out, dendra_error *err);
/* Several files as one table. A file without a label column is named after its class. */
dendra_status dendra_table_read_files(const char *const *paths, size_t count,
                                      const dendra_table_options *options, dendra_table **out,
                                      dendra_error *err);
/* labels[row] indexes class_names; feature_names may be NULL. The table copies the labels and
 * names, and borrows the values, doubles or floats, until it is released. */
dendra_status dendra_table_wrap(const dendra_rows *rows, const char *const *feature_names,
                                const uint32_t *labels, const char *const *class_names,
                                size_t class_count, dendra_table **out, dendra_error *err);
/* The same for a number to predict: one finite target a row, which is copied. */
dendra_status dendra_table_wrap_targets(const dendra_rows *rows, const char *const *feature_names,
                                        const double *targets, dendra_table **out,
                                        dendra_error *err);
/* Copies how much each row counts in training. A row of weight 0 is dropped from the table. */
dendra_status dendra_table_set_weights(dendra_table *table, const double *weights,
                                       dendra_error *err);
/* Copies one number a row. A recording ends where the number changes. */
dendra_status dendra_table_set_recordings(dendra_table *table, const uint32_t *recordings,
                                          dendra_error *err);
/* Declares that a wrapped column holds indices into these words. */
dendra_status dendra_table_set_categories(dendra_table *table, size_t column,
                                          const char *const *words, size_t count,
                                          dendra_error *err);
/* Renumbers the categories as dendra_table_read does, so that words of one class are neighbours.
 * The table then holds its own copy of the values, which dendra_table_rows shows. */
dendra_status dendra_table_order_categories(dendra_table *table, dendra_error *err);
dendra_rows dendra_table_rows(const dendra_table *table);
void dendra_table_free(dendra_table *table);

/* Valid until the reader's next call. */
typedef struct {
  dendra_rows rows;          /* the model's features, in the model's order; none at the end */
  const char *const *labels; /* with want_labels: one a row, NULL where it has none */
  const double *targets;     /* in their place for a model of a number; NaN where it has none */
  /* For a model of recordings a row is a window, with the label of its middle sample. */
  const char *const *recordings; /* each row's recording, as the file names it */
  const uint64_t *starts;        /* and its first sample, counted from 0 in that recording */
  uint64_t reserved[DENDRA_RESERVED_WORDS];
} dendra_batch;

/* The reader borrows the model until it is closed. */
dendra_status dendra_reader_open(const char *path, const dendra_model *model,
                                 const dendra_table_options *options, dendra_reader **out,
                                 dendra_error *err);
/* Waits for at least one row, and gives those that have arrived. */
dendra_status dendra_reader_next(dendra_reader *reader, dendra_batch *batch, dendra_error *err);
void dendra_reader_close(dendra_reader *reader);

/* ---- Training ---- */

#define DENDRA_REJECT_OFF (-1.0)

typedef struct {
  const char *method; /* vote, rules, lattice, elimination, merging, tree or tree-polished */
  size_t pairs;       /* vote, lattice: the model's size; 0 suits the table */
  const char *board;  /* fit this board in one pass; NULL for none */
  double reject;     /* vote, lattice: the share of ordinary rows to reject, or DENDRA_REJECT_OFF */
  int epsilon;       /* merging: how far, in codes, a box may lie from its rows; -1 for no limit */
  unsigned leaves;   /* trees: leaves a tree; 0 suits the table */
  const char *shape; /* trees: nested column names, such as "((a b) c)"; NULL builds one */
  unsigned epochs;   /* passes over the table; 0 suits the method and the table */
  double decay;      /* tree-polished: weight decay; negative suits the table */
  uint64_t seed;
  unsigned threads; /* 0: every core. The model does not depend on it */
  dendra_monitor monitor;
  size_t luts;   /* rules: the model's size in four-input LUTs; 0 suits the table */
  bool balance;  /* every class counts alike, however few rows it has */
  size_t window; /* the table's rows are samples, and the model answers for this many at a time */
  size_t hop;    /* samples from one window to the next; 0 means half a window */
  size_t spare;  /* vote: room for this many classes that are learnt later */
  uint64_t reserved[DENDRA_RESERVED_WORDS];
} dendra_train_options;

dendra_train_options dendra_train_defaults(void);
/* The methods in turn, then NULL. */
const char *dendra_method_name(size_t index);
/* The same table and options give the same model. options may be NULL. */
dendra_status dendra_train(const dendra_table *table, const dendra_train_options *options,
                           dendra_model **out, dendra_error *err);

/* A copy of the model whose thresholds reject at most this share of rows like these, which must be
 * ordinary ones. */
dendra_status dendra_calibrate(const dendra_model *model, dendra_reader *reader, double reject,
                               const dendra_monitor *monitor, dendra_model **out,
                               dendra_error *err);

/* ---- Learning from a few more examples, as a device does ---- */

typedef struct dendra_pupil dendra_pupil; /* a copy of a voting classifier that goes on learning */

/* spare is the room for new classes; 0 keeps the model's own. */
dendra_status dendra_pupil_create(const dendra_model *model, size_t spare, dendra_pupil **out,
                                  dendra_error *err);
/* Learns each row in turn; a NULL label skips one. A label that is no class enrols a new one, or
 * fails with DENDRA_ELIMIT when the model is full. Rows that lie too far out to be believed are
 * left out, and added to *refused unless that is NULL. */
dendra_status dendra_pupil_teach(dendra_pupil *pupil, const dendra_rows *rows,
                                 const char *const *labels, size_t *refused, dendra_error *err);
/* A name of NULL forgets every class. */
dendra_status dendra_pupil_forget(dendra_pupil *pupil, const char *name, dendra_error *err);
/* What has been learnt, in the bytes that a device saves. Returns their size, and writes them if
 * they fit. Restoring takes the latest whole copy, and needs the same model and spare. */
size_t dendra_pupil_save(dendra_pupil *pupil, void *bytes, size_t room);
dendra_status dendra_pupil_restore(dendra_pupil *pupil, const void *bytes, size_t size,
                                   dendra_error *err);
/* The classes as they are now, as a model for any device. Learning may go on. */
dendra_status dendra_pupil_model(const dendra_pupil *pupil, dendra_model **out, dendra_error *err);
void dendra_pupil_free(dendra_pupil *pupil);

/* ---- Bell's trees, learning one row at a time ---- */

typedef struct dendra_learner dendra_learner; /* one tree a class */

typedef struct {
  const char *const *feature_names;
  size_t feature_count;
  const char *const *class_names;
  size_t class_count;
  const char *shape; /* as in dendra_train_options; NULL builds one */
  uint64_t seed;
  uint64_t reserved[DENDRA_RESERVED_WORDS];
} dendra_learner_options;

dendra_status dendra_learner_create(const dendra_learner_options *options, dendra_learner **out,
                                    dendra_error *err);
/* A row is one value a feature, clamped to the range 0 to 1; NaN counts as 0.5. Writes each tree's
 * output: the probability of its class against the rest. */
void dendra_learner_predict(dendra_learner *learner, const double *row, double *outputs);
/* One step of Bell's rule. label indexes class_names; rate is above 0 and at most 1 (try 0.02). */
dendra_status dendra_learner_learn(dendra_learner *learner, const double *row, size_t label,
                                   double rate, dendra_error *err);
/* The trees as they are now, as a model for any device. Learning may go on. */
dendra_status dendra_learner_model(const dendra_learner *learner, dendra_model **out,
                                   dendra_error *err);
void dendra_learner_free(dendra_learner *learner);

/* ---- Devices ---- */

typedef struct dendra_device dendra_device;

/* All zero gives the defaults. */
typedef struct {
  unsigned threads;       /* cpu: 0 uses every core on large batches */
  unsigned timeout_ms;    /* sim, ftdi: fail after this long without progress; 0 means 2000 */
  const char *waveform;   /* sim: write the signals to this file */
  uint64_t stall_seed;    /* sim: non-zero pauses both byte streams at random */
  dendra_monitor monitor; /* kept until the device is closed */
  uint64_t reserved[DENDRA_RESERVED_WORDS];
} dendra_device_options;

typedef struct {
  int32_t score;    /* of the nearest class */
  uint16_t nearest; /* the best class, rejected or not */
  bool accepted;    /* false means "none of these" */
} dendra_answer;

/* name is cpu (or NULL), cpu:avx2, cpu:baseline, ref, sim, sim:BOARD, ftdi or ftdi:SPEC. options
 * may be NULL. */
dendra_status dendra_device_open(const char *name, const dendra_device_options *options,
                                 dendra_device **out, dendra_error *err);
/* A model that the device refuses leaves the previous one loaded. */
dendra_status dendra_device_load(dendra_device *device, const dendra_model *model,
                                 dendra_error *err);
void dendra_device_close(dendra_device *device);

/* Writes one answer a row and, unless scores is NULL, rows->count x classes scores. Every device
 * gives the same bits. Call it again and again to stream any number of rows. */
dendra_status dendra_classify(dendra_device *device, const dendra_rows *rows,
                              dendra_answer *answers, int32_t *scores, dendra_error *err);
/* How many leading rows the last dendra_classify answered; after a failure they are still good. */
size_t dendra_device_answered(const dendra_device *device);

/* Both turn count rows of dendra_classify's output into count x classes values from 0 to 1.
 * Memberships are the fuzzy outputs (for trees, the probabilities), and fail without exact_scores.
 * Probabilities are the trainer's softmax, and sum to 1. */
dendra_status dendra_memberships(const dendra_model *model, const dendra_answer *answers,
                                 const int32_t *scores, size_t count, double *out,
                                 dendra_error *err);
void dendra_probabilities(const dendra_model *model, const int32_t *scores, size_t count,
                          double *out);
/* Both turn count answers into count numbers. Estimates are what a model of a number predicts.
 * A familiarity is the score, but a row that the guard rejects ranks below every accepted one.
 * For a model of a number it is 0, or -1 for such a row. */
void dendra_estimates(const dendra_model *model, const dendra_answer *answers, size_t count,
                      double *out);
void dendra_familiarities(const dendra_model *model, const dendra_answer *answers, size_t count,
                          double *out);

typedef struct {
  double cycles_per_row;   /* in a steady stream, with the link never the limit */
  uint64_t latency_cycles; /* a lone row, from its first byte in to its answer's last byte out */
  double clock_hz;         /* the board's constrained clock; 0 for the roomy simulator */
} dendra_timing;

/* Counts the engine's clock cycles for the loaded model. DENDRA_EINVAL unless it is simulated. */
dendra_status dendra_device_timing(dendra_device *device, dendra_timing *out, dendra_error *err);

/* ---- Streams of samples, for a model that was trained with a window ---- */

typedef struct dendra_stream
    dendra_stream; /* turns one recording's samples into the model's rows */

dendra_status dendra_stream_open(const dendra_model *model, dendra_stream **out, dendra_error *err);
/* Takes leading samples, each a row of info.channels doubles or floats, and counts them in *taken.
 * *windows gets a row for dendra_classify for each window that they complete, valid until the next
 * call. Push the rest again. A window with a missing sample is rejected. */
dendra_status dendra_stream_push(dendra_stream *stream, const dendra_rows *samples, size_t *taken,
                                 dendra_rows *windows, dendra_error *err);
/* The next sample begins a new recording. */
void dendra_stream_restart(dendra_stream *stream);
void dendra_stream_close(dendra_stream *stream);

/* Set span, from 1 to DENDRA_MAX_SMOOTH, and zero the rest at the start of each recording. */
typedef struct {
  unsigned span, count;
  dendra_answer recent[DENDRA_MAX_SMOOTH];
} dendra_smoother;

/* Adds an answer, and gives the latest of those that the last `span` agree on most. */
dendra_answer dendra_smooth(dendra_smoother *smoother, dendra_answer answer);

/* ---- Serving rows without blocking ---- */

/* Runs a device on a thread of its own. Any threads may share a queue. */
typedef struct dendra_queue dendra_queue;

typedef struct {
  uint64_t row;   /* counts submitted rows from 0 */
  uint64_t model; /* counts successful dendra_queue_load calls; 0 is the device's own model */
  dendra_answer answer;
} dendra_result;

/* The device must hold a model, and belongs to the queue until that is closed. capacity is the
 * most rows that may be submitted and not yet collected. */
dendra_status dendra_queue_open(dendra_device *device, size_t capacity, dendra_queue **out,
                                dendra_error *err);
/* Copies as many leading rows as there is room for, and counts them in *taken. */
dendra_status dendra_queue_submit(dendra_queue *queue, const dendra_rows *rows, size_t *taken,
                                  dendra_error *err);
/* Gives results in order, each once, waiting up to wait_ms for the first. After a device fault it
 * gives the rows that were answered, and then the fault. */
dendra_status dendra_queue_collect(dendra_queue *queue, dendra_result *results, size_t capacity,
                                   unsigned wait_ms, size_t *count, dendra_error *err);
/* This model answers the rows submitted from now on. A refused model changes nothing. */
dendra_status dendra_queue_load(dendra_queue *queue, const dendra_model *model, dendra_error *err);
/* Drops the rows that were not collected. */
void dendra_queue_close(dendra_queue *queue);

/* ---- Boards ---- */

/* The supported boards in turn, then NULL. */
const char *dendra_board_name(size_t index);

typedef struct {
  size_t passes;   /* trips of each batch through the engine; 1 when the model fits whole */
  size_t capacity; /* the pairs, or tree nodes, that the board holds */
} dendra_fit;

/* DENDRA_ELIMIT, with the limit in the message, when the model cannot run there at all. */
dendra_status dendra_model_fit(const dendra_model *model, const char *board, dendra_fit *out,
                               dendra_error *err);

typedef struct {
  char name[64];                      /* for dendra_device_open */
  char board[32];                     /* empty when it did not answer */
  size_t capacity, features, classes; /* in one pass; capacity is pairs or tree nodes */
  dendra_engine engine;
  dendra_status status; /* whether it can be opened */
  dendra_error problem; /* and if not, what to do */
} dendra_plugged;

/* Describes the FTDI devices on the USB bus. *count may exceed capacity. */
dendra_status dendra_devices_list(dendra_plugged *list, size_t capacity, size_t *count,
                                  dendra_error *err);

/* What the embedded core's rows hold. Integers have 16 bits and pass through its encoder. */
typedef enum { DENDRA_INPUT_SIGNED, DENDRA_INPUT_UNSIGNED, DENDRA_INPUT_CODES } dendra_input;

/* The four-input LUTs of a model as logic that reads codes. It must have step votes alone. */
dendra_status dendra_model_luts(const dendra_model *model, size_t *luts, dendra_error *err);

/* What an export writes: an image for the core, a model frozen into logic, or C source. */
typedef enum { DENDRA_AS_CORE, DENDRA_AS_LOGIC, DENDRA_AS_C } dendra_export_target;

/* The ports of an exported core: its own streams, or registers on a bus. */
typedef enum { DENDRA_PORTS_STREAMS, DENDRA_PORTS_WISHBONE, DENDRA_PORTS_AXI_LITE } dendra_ports;

/* All zero gives the smallest core that holds the model. */
typedef struct {
  const char *board;                               /* use this board's shape */
  unsigned cells, lanes, depth, features, classes; /* or these parameters of the core */
  dendra_input input;
  dendra_monitor monitor;
  dendra_export_target as;
  const char *name; /* replaces dendra_model in files, modules, functions and macros */
  unsigned bits;    /* logic: the width of each value in a row; 0 means 16 */
  unsigned stages;  /* logic: clocks from a row to its answer; 0 suits the model */
  dendra_ports bus;
  unsigned encoder; /* core: the words in its encoder; 0 suits the model */
  size_t spare;     /* room to learn this many classes; 0 keeps the model's own */
  uint64_t reserved[DENDRA_RESERVED_WORDS];
} dendra_export_options;

/* Writes a model into a folder, for your own design or firmware. options may be NULL. */
dendra_status dendra_model_export(const dendra_model *model, const char *folder,
                                  const dendra_export_options *options, dendra_error *err);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
