// Both frame parsers under random input, and the host against a board whose replies are well
// formed but untrue.
#include <criterion/criterion.h>
#include <string.h>
#include <zlib.h>

#include "device/fpga/link/frame.h"
#include "device/fpga/program.h"
#include "sim.h"
#include "support/echo.h"
#include "support/random_model.h"
#include "support/test_line.h"

enum { LONG_FRAME = 4 * FRAME_MAX, ECHO_BUFFER = 1024 };

static uint8_t *put16(uint8_t *out, unsigned number) {
  out[0] = number;
  out[1] = number >> 8;
  return out + 2;
}

static uint8_t *put_crc(const uint8_t *first, uint8_t *end) {
  uint32_t crc = crc32_z(0, first, end - first);
  return put16(put16(end, crc), crc >> 16);
}

// The FPGA's half of the framing, from docs/protocol.md.
static size_t write_reply(const reply_frame *reply, uint8_t *out) {
  uint8_t *next = mempcpy(out, reply->payload, reply->size);
  next = put16(put16(next, reply->accepted), reply->consumed);
  next = put16(next, reply->start + (next - out));
  *next++ = reply->round | reply->refused << 3 | reply->overflowed << 4 | reply->drained << 5 |
            reply->loaded << 6 | reply->identity << 7;
  next = put_crc(out, put16(next, reply->digest));
  *next++ = 0;
  for (uint8_t *each = out, distance = 1; each < next; each++, distance++) {
    if (*each) continue;
    *each = distance;
    distance = 0;
  }
  *next++ = 0;
  return next - out;
}

static void fill(random_source *random, uint8_t *bytes, size_t size) {
  unsigned zero_share = random_below(random, 4); // of 3
  for (size_t i = 0; i < size; i++)
    bytes[i] = random_below(random, 3) < zero_share ? 0 : 1 + random_below(random, UINT8_MAX);
}

// Spoils a frame's CRC in one of several ways. It leaves the first and last code bytes, since a
// code that points beyond the end still means the same, and the delimiter.
static size_t spoil(random_source *random, uint8_t *frame, size_t size) {
  size_t at = 1 + random_below(random, size - LINK_CRC_SIZE - FRAME_CODING - 1);
  switch (random_below(random, 5)) {
  case 0: frame[at] = frame[at] == 1 ? 2 : 1; return size;
  case 1: memmove(frame + at, frame + at + 1, size - at - 1); return size - 1;
  case 2: memmove(frame + at + 1, frame + at, size - at); return size + 1;
  case 3: frame[at] = 0; return size;
  default:
    size = 1 + random_below(random, LONG_FRAME - 1);
    fill(random, frame, size);
    frame[size - 1] = 0;
    return size;
  }
}

// Feeds the bytes in random pieces, and counts the good frames.
static size_t parse_all(random_source *random, reply_parser *parser, const uint8_t *bytes,
                        size_t size, reply_frame *last) {
  size_t good = 0;
  for (const uint8_t *end = bytes + size; bytes < end;)
    good += reply_parse(parser, &bytes, bytes + 1 + random_below(random, end - bytes), last) ==
            REPLY_GOOD;
  return good;
}

Test(link_fuzz, the_host_takes_every_good_reply_and_no_spoilt_one) {
  random_source random = {1};
  reply_parser parser = {0};
  for (int trial = 0; trial < 20000; trial++) {
    uint8_t payload[LINK_REPLY_PAYLOAD], line[LONG_FRAME], again[LONG_FRAME];
    uint64_t bits = random_bits(&random);
    reply_frame parsed, reply = {.payload = payload,
                                 .size = random_below(&random, sizeof payload + 1),
                                 .accepted = bits,
                                 .consumed = bits >> 12,
                                 .start = bits >> 24,
                                 .digest = bits >> 36,
                                 .round = bits >> 52 & ROUND_MASK,
                                 .refused = bits >> 55 & 1,
                                 .overflowed = bits >> 56 & 1,
                                 .drained = bits >> 57 & 1,
                                 .loaded = bits >> 58 & 1,
                                 .identity = bits >> 59 & 1};
    fill(&random, payload, reply.size);
    size_t size = write_reply(&reply, line);
    if (parse_all(&random, &parser, line, size, &parsed) != 1 ||
        write_reply(&parsed, again) != size || memcmp(line, again, size) != 0)
      cr_assert_fail("trial %d: a good reply was misread", trial);
    if (parse_all(&random, &parser, line, spoil(&random, line, size), &parsed))
      cr_assert_fail("trial %d: a spoilt reply was taken", trial);
  }
}

// ---- The FPGA's parser ----

typedef struct {
  const sim_plugin *plugin;
  sim_machine *machine;
  reply_parser parser;
  reply_frame last;
} bare_board;

// Sends the bytes, and listens for some clocks more.
static void feed(bare_board *board, const uint8_t *bytes, size_t size, uint64_t clocks) {
  uint8_t in[FRAME_MAX];
  transport_traffic traffic = {.out = bytes, .out_size = size, .in = in, .in_room = sizeof in};
  while (traffic.out_size || clocks) {
    bool sending = traffic.out_size;
    uint64_t passed = board->plugin->run(board->machine, &traffic, sending ? 1000 : clocks, NULL);
    if (!sending) clocks -= passed;
    traffic.out += traffic.sent;
    traffic.out_size -= traffic.sent;
    for (const uint8_t *next = in, *end = in + traffic.received; next < end;)
      reply_parse(&board->parser, &next, end, &board->last);
  }
}

// One chunk of weights, which the engine takes whatever they are.
static size_t random_chunk(random_source *random, uint8_t *out) {
  size_t size = 1 + random_below(random, 1 << LINK_CHUNK_LENGTH_BITS);
  out[0] = size - 1;
  fill(random, out + 1, size);
  return size + 1;
}

// Too short for a header, yet with a CRC that holds.
static size_t write_stub(random_source *random, uint8_t *out) {
  size_t size = random_below(random, LINK_HEADER_SIZE);
  memset(out + 1, UINT8_MAX, size);
  uint8_t *end = put_crc(out + 1, out + 1 + size);
  *end = 0;
  for (uint8_t *code = out, *zero; code < end; code = zero) {
    zero = memchr(code + 1, 0, end - code);
    *code = zero - code;
  }
  return end + 1 - out;
}

Test(link_fuzz, the_fpga_takes_exactly_the_good_requests_that_are_in_place) {
  random_source random = {2};
  bare_board board = {0};
  REQUIRE_OK(sim_find_plugin("echo", &board.plugin, &err));
  board.machine = board.plugin->create(NULL, 0);
  uint8_t line[LONG_FRAME], payload[REQUEST_PAYLOAD];
  uint16_t position = 0xFF00, digest = 0;
  feed(&board, line, request_write(&(request_frame){.restart = true, .position = position}, line),
       200);

  for (int trial = 0; trial < 6000; trial++) {
    request_frame request = {.position = position,
                             .limit = board.last.start + ECHO_BUFFER,
                             .payload = payload,
                             .size = random_chunk(&random, payload)};
    enum {
      GOOD,
      MISPLACED,
      SPOILT,
      SPOILT_RESTART,
      STUB,
      KINDS
    } kind = random_below(&random, KINDS);
    if (kind == MISPLACED) request.position ^= 1 << random_below(&random, 16);
    request.restart = kind == SPOILT_RESTART;
    size_t size = kind == STUB ? write_stub(&random, line) : request_write(&request, line);
    if (kind == SPOILT || kind == SPOILT_RESTART) size = spoil(&random, line, size);
    bool check = kind == GOOD && trial % 4 == 0; // the others follow with no gap
    feed(&board, line, size, check ? 300 : 0);
    if (kind != GOOD) continue;

    position += request.size;
    for (size_t i = 1; i < request.size; i++) digest = (digest >> 1 | digest << 15) + payload[i];
    if (check && (board.last.accepted != position || board.last.digest != digest))
      cr_assert_fail("trial %d: at %u, not %u", trial, board.last.accepted, position);
  }
  board.plugin->destroy(board.machine);
}

Test(link_fuzz, no_stream_of_good_requests_keeps_the_next_owner_out) {
  for (uint64_t seed = 0; seed < 20; seed++) {
    random_source random = {seed};
    line_controls controls = {0};
    transport *line = test_line_open(FT2232H_SPEED, &controls, seed);
    uint8_t frame[FRAME_MAX], payload[REQUEST_PAYLOAD];
    request_frame request = {.restart = true, .payload = payload};
    for (int count = 0; count < 24; count++) {
      test_line_inject(line, TO_BOARD, frame, request_write(&request, frame));
      request.position += request.size;
      request.restart = random_below(&random, 16) == 0;
      request.limit = random_bits(&random);
      request.size = random_below(&random, sizeof payload + 1);
      fill(&random, payload, request.size);
    }
    link_session *session;
    REQUIRE_OK(link_open(line, &(dendra_device_options){.timeout_ms = 200}, &session, &err));
    echo_model model = echo_make((echo_sizes){5, 3, 1}, seed);
    echo_expect(session, &model, 10);
    link_close(session);
  }
}

// ---- A board that lies ----

typedef struct liar liar;
struct liar {
  transport base, *line;
  line_controls controls;
  reply_parser parser;
  void (*lie)(liar *self, reply_frame *reply, uint8_t *payload); // NULL tells the truth
  random_source random;
  unsigned lies_left;
};

static dendra_status pump_lies(transport *base, transport_traffic *traffic, uint64_t deadline_ns,
                               dendra_error *err) {
  liar *self = (liar *)base;
  uint8_t in[ECHO_BUFFER];
  transport_traffic inner = {traffic->out, traffic->out_size, in, sizeof in, 0, 0};
  dendra_status status = self->line->pump(self->line, &inner, deadline_ns, err);
  traffic->sent = inner.sent;
  traffic->received = 0;
  for (const uint8_t *next = in, *end = in + inner.received; next < end;) {
    reply_frame reply;
    if (reply_parse(&self->parser, &next, end, &reply) != REPLY_GOOD) continue;
    if (self->lie) self->lie(self, &reply, self->parser.bytes);
    traffic->received += write_reply(&reply, traffic->in + traffic->received);
  }
  return status;
}

static uint64_t liar_now(transport *base) {
  transport *line = ((liar *)base)->line;
  return line->now_ns(line);
}

static void close_liar(transport *base) {
  transport *line = ((liar *)base)->line;
  line->close(line);
}

static dendra_status open_liar(liar *self, link_session **out, dendra_error *err) {
  self->line = test_line_open(FT2232H_SPEED, &self->controls, 1);
  self->base = *self->line;
  self->base.pump = pump_lies;
  self->base.now_ns = liar_now;
  self->base.close = close_liar;
  return link_open(&self->base, &(dendra_device_options){.timeout_ms = 100}, out, err);
}

static void newer_version(liar *self, reply_frame *reply, uint8_t *payload) {
  (void)self;
  payload[0] = LINK_VERSION + 1;
  reply->size = 3;
}

static void huge_buffer(liar *self, reply_frame *reply, uint8_t *payload) {
  (void)self, (void)reply;
  payload[2] = 200;
}

static void other_board(liar *self, reply_frame *reply, uint8_t *payload) {
  (void)self;
  if (reply->identity) payload[1]++;
}

static void wrong_digest(liar *self, reply_frame *reply, uint8_t *payload) {
  (void)payload;
  if (reply->identity || !reply->drained || !self->lies_left) return;
  reply->digest ^= 1;
  if (reply->consumed == reply->accepted) self->lies_left--;
}

// Anything but the answers themselves, which only the CRC can vouch for.
static void random_status(liar *self, reply_frame *reply, uint8_t *payload) {
  (void)payload;
  uint64_t bits = random_bits(&self->random);
  switch (random_below(&self->random, 40)) {
  case 0: reply->accepted += bits % 2 ? bits >> 1 : 1; break;
  case 1: reply->consumed += bits % 2 ? bits >> 1 : 1; break;
  case 2: reply->start += bits; break;
  case 3: reply->refused = true; break;
  case 4: reply->refused = reply->overflowed = true; break;
  case 5: reply->identity = !reply->identity; break;
  case 6: reply->drained = !reply->drained; break;
  default: break;
  }
}

static void expect_refusal(dendra_status status, const dendra_error *err, const char *words) {
  cr_assert_eq(status, DENDRA_EDEVICE);
  cr_assert_not_null(strstr(err->message, words), "%s", err->message);
}

Test(link_fuzz, another_version_or_an_impossible_shape_is_refused) {
  link_session *session;
  dendra_error err;
  expect_refusal(open_liar(&(liar){.lie = newer_version}, &session, &err), &err, "make flash");
  expect_refusal(open_liar(&(liar){.lie = huge_buffer}, &session, &err), &err, "cannot exist");
  cr_assert_null(session);
}

Test(link_fuzz, a_board_that_comes_back_as_another_design_is_refused) {
  liar board = {.controls.reset_at = 100};
  link_session *session;
  REQUIRE_OK(open_liar(&board, &session, &err));
  board.lie = other_board;
  echo_model model = echo_make((echo_sizes){5, 3, 1}, 1);
  dendra_error err;
  expect_refusal(link_load(session, echo_program(&model), &err), &err, "another design");
  link_close(session);
}

Test(link_fuzz, weights_that_do_not_verify_are_sent_again_and_then_refused) {
  liar board = {.lie = wrong_digest, .lies_left = 1000};
  link_session *session;
  REQUIRE_OK(open_liar(&board, &session, &err));
  echo_model model = echo_make((echo_sizes){5, 3, 1}, 1);
  dendra_error err;
  expect_refusal(link_load(session, echo_program(&model), &err), &err, "weights");
  cr_assert_gt(board.controls.moved[TO_BOARD], 2 * sizeof model.records);
  board.lies_left = 0;
  echo_expect(session, &model, 10);
  link_close(session);
}

// The echo engine is loaded in the model's place, and answers a row of one byte with bytes of 255.
Test(link_fuzz, a_class_that_the_model_lacks_is_never_passed_on) {
  model_sizes sizes = {.features = 1, .classes = 3, .dendrites = 1, .pairs = 1, .one_soma = true};
  dendra_model *model = random_model(&(random_source){1}, sizes);
  for (size_t n = 0; n < model->neuron_count; n++) model->neurons[n].inhibitory = false;
  fpga_program *program;
  REQUIRE_OK(fpga_prepare(&(link_identity){{0, 2, 3, 64, 8, 4}, 0}, model, &program, &err));
  engine_pass *compiled = program->plan.passes, pass = *compiled;
  echo_model echo = echo_make((echo_sizes){1, ANSWER_BYTES, 1}, 1);
  for (size_t i = ECHO_SETTINGS; i < ECHO_TABLE; i++) echo.records[i][1] = UINT8_MAX;
  pass.weights = &echo.records[0][0];
  pass.weight_size = sizeof echo.records;
  pass.modes[ENGINE_WINNER].size = 0;
  program->plan.passes = &pass;

  liar board = {0};
  link_session *session;
  REQUIRE_OK(open_liar(&board, &session, &err));
  dendra_answer answer = {0};
  backend_job job = {.rows = {&(uint8_t){100}, DENDRA_CODES, 1, 1, 1, 1}, .answers = &answer};
  dendra_error err;
  expect_refusal(fpga_classify(session, program, &job, &err), &err, "a class that the model lacks");
  cr_expect(job.answered == 0 && answer.nearest == 0);
  link_close(session);
  program->plan.passes = compiled;
  fpga_release(program);
  dendra_model_free(model);
}

Test(link_fuzz, an_untrue_status_never_gives_a_wrong_answer) {
  size_t finished = 0;
  for (uint64_t seed = 0; seed < 30; seed++) {
    liar board = {.lie = random_status, .random = {seed}};
    link_session *session;
    REQUIRE_OK(open_liar(&board, &session, &err));
    echo_model model = echo_make((echo_sizes){16, 4, 1}, seed);
    size_t answered = 0;
    if (link_load(session, echo_program(&model), NULL) == DENDRA_OK)
      echo_try(session, &model, 200, &answered, NULL);
    finished += answered == 200;
    link_close(session);
  }
  cr_assert_gt(finished, 15);
}
