// Serves rows without blocking: callers fill a ring, and one thread feeds the device from it.
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/queue.h>
#include <time.h>

#include "device/device.h"
#include "model/encoder.h"
#include "support/error.h"
#include "support/rows.h"

// Enough to hide a USB round trip, and few enough that answers keep coming under load.
enum { BATCH_ROWS = 8192 };

// A model and the rows that it is to answer, which end where the next shift's begin.
typedef struct shift {
  prepared_model waiting; // empty once the device holds it
  dendra_model *model;
  encoder *coder;
  uint8_t *codes; // a ring, like the queue's results
  uint64_t first_row, number;
  STAILQ_ENTRY(shift) later;
} shift;

struct dendra_queue {
  dendra_device *device;
  size_t capacity;
  dendra_result *results; // row n stands at n % capacity
  dendra_answer batch[BATCH_ROWS];
  pthread_t thread;

  pthread_mutex_t lock; // guards the rest
  pthread_cond_t work, answers;
  STAILQ_HEAD(, shift) shifts;
  shift *newest;
  uint64_t collected, answered, submitted;
  bool closing;
  dendra_status fault;
  dendra_error fault_text;
};

static void free_shift(const dendra_queue *queue, shift *ended) {
  device_discard(queue->device, &ended->waiting);
  encoder_free(ended->coder);
  dendra_model_free(ended->model);
  free(ended->codes);
  free(ended);
}

static dendra_status create_shift(const dendra_queue *queue, const dendra_model *model, shift **out,
                                  dendra_error *err) {
  shift *created = calloc(1, sizeof *created);
  if (!created) return fail_memory(err);
  created->model = model_retain(model);
  created->codes = calloc(queue->capacity, model->feature_count);
  dendra_status status =
      created->codes ? encoder_create(model, &created->coder, err) : fail_memory(err);
  if (status) free_shift(queue, created);
  else *out = created;
  return status;
}

// The thread's two kinds of work. Each lets go of the lock while the device is busy.
static void answer_batch(dendra_queue *queue, const shift *current, uint64_t end) {
  size_t place = queue->answered % queue->capacity, features = current->model->feature_count;
  size_t count = MIN(MIN(end - queue->answered, queue->capacity - place), BATCH_ROWS);
  dendra_rows rows = {current->codes + place * features, DENDRA_CODES, count, features, 0, 0};
  pthread_mutex_unlock(&queue->lock);
  dendra_status status =
      dendra_classify(queue->device, &rows, queue->batch, NULL, &queue->fault_text);
  pthread_mutex_lock(&queue->lock);
  queue->fault = status;
  for (size_t i = 0; i < dendra_device_answered(queue->device); i++)
    queue->results[place + i] =
        (dendra_result){queue->answered++, current->number, queue->batch[i]};
}

static void change_shift(dendra_queue *queue, shift *ended, shift *next) {
  STAILQ_REMOVE_HEAD(&queue->shifts, later);
  pthread_mutex_unlock(&queue->lock);
  free_shift(queue, ended);
  dendra_status status = device_install(queue->device, &next->waiting, &queue->fault_text);
  pthread_mutex_lock(&queue->lock);
  queue->fault = status;
}

static void *serve(void *context) {
  dendra_queue *queue = context;
  pthread_mutex_lock(&queue->lock);
  while (!queue->closing && !queue->fault) {
    shift *current = STAILQ_FIRST(&queue->shifts), *next = STAILQ_NEXT(current, later);
    uint64_t end = next ? next->first_row : queue->submitted;
    if (queue->answered < end) answer_batch(queue, current, end);
    else if (next) change_shift(queue, current, next);
    else pthread_cond_wait(&queue->work, &queue->lock);
    pthread_cond_broadcast(&queue->answers);
  }
  pthread_mutex_unlock(&queue->lock);
  return NULL;
}

static void free_queue(dendra_queue *queue) {
  for (shift *left; (left = STAILQ_FIRST(&queue->shifts));) {
    STAILQ_REMOVE_HEAD(&queue->shifts, later);
    free_shift(queue, left);
  }
  free(queue->results);
  free(queue);
}

static dendra_status start(dendra_queue *queue, dendra_error *err) {
  queue->results = calloc(queue->capacity, sizeof *queue->results);
  if (!queue->results) return fail_memory(err);
  TRY(create_shift(queue, queue->device->current.model, &queue->newest, err));
  STAILQ_INSERT_TAIL(&queue->shifts, queue->newest, later);
  if (pthread_create(&queue->thread, NULL, serve, queue))
    return fail(err, DENDRA_ENOMEM, "cannot start the queue's thread");
  return DENDRA_OK;
}

dendra_status dendra_queue_open(dendra_device *device, size_t capacity, dendra_queue **out,
                                dendra_error *err) {
  *out = NULL;
  TRY(device_require_model(device, err));
  if (capacity == 0) return fail(err, DENDRA_EINVAL, "a queue needs room for at least one row");
  dendra_queue *queue = malloc(sizeof *queue);
  if (!queue) return fail_memory(err);
  *queue = (dendra_queue){.device = device,
                          .capacity = capacity,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .work = PTHREAD_COND_INITIALIZER,
                          .answers = PTHREAD_COND_INITIALIZER,
                          .shifts = STAILQ_HEAD_INITIALIZER(queue->shifts)};
  dendra_status status = start(queue, err);
  if (status) free_queue(queue);
  else *out = queue;
  return status;
}

static dendra_status report_fault(const dendra_queue *queue, dendra_error *err) {
  if (queue->fault && err) *err = queue->fault_text;
  return queue->fault;
}

dendra_status dendra_queue_submit(dendra_queue *queue, const dendra_rows *rows, size_t *taken,
                                  dendra_error *err) {
  *taken = 0;
  pthread_mutex_lock(&queue->lock);
  const shift *newest = queue->newest;
  dendra_status status = report_fault(queue, err);
  if (!status) status = model_check_rows(newest->model, rows, err);
  while (!status && *taken < rows->count && queue->submitted - queue->collected < queue->capacity) {
    size_t place = queue->submitted % queue->capacity;
    size_t room = queue->capacity - MAX(queue->submitted - queue->collected, place);
    dendra_rows part = rows_slice(rows, *taken, MIN(rows->count - *taken, room));
    size_t features = newest->model->feature_count;
    encoder_rows(newest->coder, &part, newest->codes + place * features, features);
    *taken += part.count;
    queue->submitted += part.count;
  }
  pthread_cond_signal(&queue->work);
  pthread_mutex_unlock(&queue->lock);
  return status;
}

static struct timespec time_after(unsigned milliseconds) {
  enum { THOUSAND = 1000, MILLION = 1000000, BILLION = 1000000000 };
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  long nanoseconds = now.tv_nsec + (long)(milliseconds % THOUSAND) * MILLION;
  return (struct timespec){now.tv_sec + milliseconds / THOUSAND + nanoseconds / BILLION,
                           nanoseconds % BILLION};
}

dendra_status dendra_queue_collect(dendra_queue *queue, dendra_result *results, size_t capacity,
                                   unsigned wait_ms, size_t *count, dendra_error *err) {
  struct timespec deadline = time_after(wait_ms);
  pthread_mutex_lock(&queue->lock);
  for (int waited = wait_ms ? 0 : ETIMEDOUT;
       !waited && queue->collected == queue->answered && !queue->fault;)
    waited = pthread_cond_clockwait(&queue->answers, &queue->lock, CLOCK_MONOTONIC, &deadline);
  dendra_status status = queue->collected == queue->answered ? report_fault(queue, err) : DENDRA_OK;
  *count = MIN(capacity, queue->answered - queue->collected);
  for (size_t i = 0; i < *count; i++)
    results[i] = queue->results[queue->collected++ % queue->capacity];
  pthread_mutex_unlock(&queue->lock);
  return status;
}

dendra_status dendra_queue_load(dendra_queue *queue, const dendra_model *model, dendra_error *err) {
  prepared_model prepared;
  TRY(device_prepare(queue->device, model, &prepared, err));
  shift *added;
  dendra_status status = create_shift(queue, model, &added, err);
  if (status) {
    device_discard(queue->device, &prepared);
    return status;
  }
  pthread_mutex_lock(&queue->lock);
  added->waiting = prepared;
  added->first_row = queue->submitted;
  added->number = queue->newest->number + 1;
  queue->newest = added;
  STAILQ_INSERT_TAIL(&queue->shifts, added, later);
  status = report_fault(queue, err);
  pthread_cond_signal(&queue->work);
  pthread_mutex_unlock(&queue->lock);
  return status;
}

void dendra_queue_close(dendra_queue *queue) {
  if (!queue) return;
  pthread_mutex_lock(&queue->lock);
  queue->closing = true;
  pthread_cond_signal(&queue->work);
  pthread_mutex_unlock(&queue->lock);
  pthread_join(queue->thread, NULL);
  free_queue(queue);
}
