// Supplies CLOCK_MONOTONIC_RAW. No thread can sleep until a time on that clock, so replacing it
// upsets no timed wait. It never jumps: it goes on from where it stood at the pace of its source.
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "stand_in.h"

enum { NS_PER_SECOND = 1000000000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int claims;
static uint64_t latest_bus_ns, offset_ns;
static bool simulated;

static uint64_t source_ns(bool of_bus) {
  if (of_bus) return latest_bus_ns;
  struct timespec now;
  syscall(SYS_clock_gettime, CLOCK_MONOTONIC_RAW, &now);
  return (uint64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

void clock_report(uint64_t bus_ns) {
  pthread_mutex_lock(&lock);
  if (bus_ns > latest_bus_ns) latest_bus_ns = bus_ns;
  pthread_mutex_unlock(&lock);
}

void clock_count_claims(int change) {
  pthread_mutex_lock(&lock);
  claims += change;
  if (simulated != (claims > 0)) {
    offset_ns += source_ns(simulated) - source_ns(!simulated);
    simulated = !simulated;
  }
  pthread_mutex_unlock(&lock);
}

__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *out) {
  if (clock != CLOCK_MONOTONIC_RAW) return (int)syscall(SYS_clock_gettime, clock, out);
  pthread_mutex_lock(&lock);
  uint64_t now_ns = source_ns(simulated) + offset_ns;
  pthread_mutex_unlock(&lock);
  *out = (struct timespec){(time_t)(now_ns / NS_PER_SECOND), (long)(now_ns % NS_PER_SECOND)};
  return 0;
}
