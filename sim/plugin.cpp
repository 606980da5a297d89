// Drives the pins of a Verilated dendra_sim. It is compiled once for each design.
#include <memory>
#include <new>

#include "Vmodel.h"
#include "sim_plugin.h"
#include "support/random.h"
#include "verilated_vcd_c.h"

constexpr int RESET_CLOCKS = 4;
constexpr int METERED_LINK_CLOCKS = 4; // for each of the core's
constexpr int TRACE_LEVELS = 99;
constexpr uint64_t HALF_CLOCK_PS = 5000;

// Verilator ends the process when a write fails. This leaves the error in the stream instead.
class StreamFile final : public VerilatedVcdFile {
public:
  explicit StreamFile(FILE *stream) : stream_(stream) {}
  bool open(const std::string &) override { return true; }
  void close() override {}
  ssize_t write(const char *bytes, ssize_t size) override {
    fwrite(bytes, 1, size, stream_);
    return size;
  }

private:
  FILE *stream_;
};

// Open and shut in turn, for spells of very different lengths. Always open without a seed.
class Gate {
public:
  Gate(uint64_t seed, uint64_t salt) : random_{seed ^ salt << SALT_SHIFT}, seeded_(seed != 0) {}
  bool is_open() {
    if (!seeded_) return true;
    if (left_-- == 0) {
      open_ = !open_;
      left_ = random_below(&random_, 1U << random_below(&random_, open_ ? OPEN_BITS : SHUT_BITS));
    }
    return open_;
  }

private:
  static constexpr unsigned SALT_SHIFT = 56, OPEN_BITS = 10, SHUT_BITS = 8;
  random_source random_;
  bool seeded_, open_ = true;
  uint32_t left_ = 0;
};

struct Context : VerilatedContext {
  explicit Context(bool traced) {
    threads(1);
    traceEverOn(traced);
  }
};

struct sim_machine {
  sim_machine(FILE *waveform, uint64_t stall_seed)
      : context_(waveform != nullptr), model_(&context_, ""), file_(waveform),
        rx_gate_(stall_seed, 1), tx_gate_(stall_seed, 2) {
    if (waveform) {
      trace_ = std::make_unique<VerilatedVcdC>(&file_);
      model_.trace(trace_.get(), TRACE_LEVELS);
      trace_->open("waveform");
    }
    model_.rst_i = true;
    for (int i = 0; i < RESET_CLOCKS; i++) tick(true);
    model_.rst_i = false;
  }

  ~sim_machine() {
    enter();
    model_.final();
  }

  uint64_t run(transport_traffic &traffic, uint64_t clocks, sim_meter *meter) {
    enter();
    traffic.sent = traffic.received = 0;
    uint64_t passed = 0;
    for (bool done = false; !done && passed < clocks; passed++) {
      done = move_bytes(traffic, meter != nullptr);
      bool core = !meter || link_clocks_++ % METERED_LINK_CLOCKS == 0;
      tick(core);
      if (meter && core) read_probes(*meter);
    }
    if (trace_) trace_->flush();
    return passed;
  }

private:
  // Verilator finds the context through the thread, and callers may change threads.
  void enter() { Verilated::threadContextp(&context_); }

  // Sets the pins for the coming clock, and says whether the caller should hear of what moves.
  bool move_bytes(transport_traffic &traffic, bool steady) {
    bool done = false;
    model_.rx_valid_i = traffic.sent < traffic.out_size && (steady || rx_gate_.is_open());
    if (model_.rx_valid_i) {
      model_.rx_data_i = traffic.out[traffic.sent++];
      done = traffic.sent == traffic.out_size;
    }
    model_.tx_ready_i = traffic.received < traffic.in_room && (steady || tx_gate_.is_open());
    if (model_.tx_ready_i && model_.tx_valid_o) {
      traffic.in[traffic.received++] = model_.tx_data_o;
      done = done || model_.tx_data_o == 0 || traffic.received == traffic.in_room;
    }
    return done;
  }

  void tick(bool core) {
    model_.link_clk_i = model_.core_clk_i = false;
    settle();
    model_.link_clk_i = true;
    model_.core_clk_i = core;
    settle();
    core_clocks_ += core;
  }

  void settle() {
    model_.eval();
    if (trace_) trace_->dump(half_clocks_++ * HALF_CLOCK_PS);
  }

  void read_probes(sim_meter &meter) const {
    if (model_.row_byte_o && !meter.first_row_byte) meter.first_row_byte = core_clocks_;
    if (model_.answer_end_o && meter.answer_count < meter.answer_room)
      meter.answer_ends[meter.answer_count++] = core_clocks_;
  }

  Context context_;
  Vmodel model_;
  StreamFile file_;
  std::unique_ptr<VerilatedVcdC> trace_;
  Gate rx_gate_, tx_gate_;
  uint64_t half_clocks_ = 0, link_clocks_ = 0, core_clocks_ = 0;
};

extern "C" __attribute__((visibility("default"))) const sim_plugin SIM_PLUGIN_SYMBOL = {
    [](FILE *waveform, uint64_t stall_seed) -> sim_machine * {
      try {
        return new sim_machine(waveform, stall_seed);
      } catch (const std::bad_alloc &) {
        return nullptr;
      }
    },
    [](sim_machine *machine, transport_traffic *traffic, uint64_t clocks, sim_meter *meter) {
      return machine->run(*traffic, clocks, meter);
    },
    [](sim_machine *machine) { delete machine; },
};
