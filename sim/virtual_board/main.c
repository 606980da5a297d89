// Runs a command, and serves the virtual bus to it and its children until it ends.
#include <err.h>
#include <jansson.h>
#include <libgen.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bus.h"

enum { SIGNALS, LISTENER, FIRST_CLIENT, MOST_WATCHED = 256 };
enum { CANNOT_RUN = 127, KILLED_BY = 128 }; // exit statuses, as a shell has them

typedef struct {
  usb_bus bus;
  struct pollfd watched[MOST_WATCHED];
  nfds_t watched_count;
  pid_t command;
} server;

// Binding to no name gives a unique abstract one, which leaves no file behind.
static int listen_for_clients(void) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  socklen_t size = sizeof address;
  int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
  if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof address.sun_family) != 0 ||
      listen(fd, SOMAXCONN) != 0 || getsockname(fd, (struct sockaddr *)&address, &size) != 0 ||
      setenv(SOCKET_VARIABLE, address.sun_path + 1, true) != 0)
    err(EXIT_FAILURE, "cannot open a socket");
  return fd;
}

// Puts a value first in a list that the environment keeps.
static void prepend(const char *variable, const char *value) {
  const char *old = getenv(variable);
  char *list;
  if (asprintf(&list, "%s%s%s", value, old ? ":" : "", old ? old : "") < 0 ||
      setenv(variable, list, true) != 0)
    err(CANNOT_RUN, "cannot set %s", variable);
  free(list);
}

// The stand-in lies beside this program's folder. LD_PRELOAD cannot hold a path with a space in it,
// so it is found by its name.
static void preload_stand_in(void) {
  char *program = realpath("/proc/self/exe", NULL);
  if (!program) err(CANNOT_RUN, "cannot find the stand-in libusb");
  prepend("LD_LIBRARY_PATH", dirname(dirname(program)));
  prepend("LD_PRELOAD", "libusb-stand-in.so");
  prepend("ASAN_OPTIONS", "verify_asan_link_order=0"); // ASan would insist on being loaded first
  free(program);
}

// Gives a descriptor from which to read the command's end, and the signals that are meant for it.
static int start_command(server *self, char *const *command) {
  sigset_t caught, before;
  sigemptyset(&caught);
  const int signals[] = {SIGCHLD, SIGHUP, SIGINT, SIGTERM};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) sigaddset(&caught, signals[i]);
  signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &caught, &before);
  int fd = signalfd(-1, &caught, SFD_CLOEXEC);
  if (fd < 0 || (self->command = fork()) < 0) err(EXIT_FAILURE, "cannot start %s", command[0]);
  if (self->command) return fd;

  sigprocmask(SIG_SETMASK, &before, NULL);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  preload_stand_in();
  execvp(command[0], command);
  warn("%s", command[0]);
  _exit(CANNOT_RUN);
}

static void accept_client(server *self) {
  int fd = accept4(self->watched[LISTENER].fd, NULL, NULL, SOCK_CLOEXEC);
  if (fd < 0) return;
  struct ucred peer;
  socklen_t size = sizeof peer;
  if (self->watched_count < MOST_WATCHED &&
      getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid())
    self->watched[self->watched_count++] = (struct pollfd){.fd = fd, .events = POLLIN};
  else close(fd);
}

// False when the client has gone.
static bool serve_client(usb_bus *bus, int fd) {
  request question;
  uint8_t data[MAX_DATA_BYTES];
  struct iovec parts[] = {{&question, sizeof question}, {data, sizeof data}};
  struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
  if (recvmsg(fd, &message, 0) < (ssize_t)sizeof question) return false;
  reply answer = bus_answer(bus, fd, &question, data, &parts[1].iov_len);
  parts[0] = (struct iovec){&answer, sizeof answer};
  return sendmsg(fd, &message, MSG_NOSIGNAL) > 0;
}

static void serve_clients(server *self) {
  for (struct pollfd *client = self->watched + self->watched_count;
       client-- > self->watched + FIRST_CLIENT;) {
    if (!client->revents || serve_client(&self->bus, client->fd)) continue;
    bus_forget_client(&self->bus, client->fd);
    close(client->fd);
    *client = self->watched[--self->watched_count];
  }
}

// True once the command has ended. A terminal's signals reach it by themselves.
static bool take_signal(server *self, int *status) {
  struct signalfd_siginfo taken;
  if (read(self->watched[SIGNALS].fd, &taken, sizeof taken) != sizeof taken) return false;
  if (taken.ssi_signo == SIGCHLD) return waitpid(self->command, status, WNOHANG) > 0;
  if (taken.ssi_code != SI_KERNEL) kill(self->command, (int)taken.ssi_signo);
  return false;
}

static int serve(server *self) {
  for (int status;;) {
    if (poll(self->watched, self->watched_count, -1) < 0) continue;
    serve_clients(self);
    if (self->watched[LISTENER].revents) accept_client(self);
    if (self->watched[SIGNALS].revents && take_signal(self, &status))
      return WIFEXITED(status) ? WEXITSTATUS(status) : KILLED_BY + WTERMSIG(status);
  }
}

static void write_report(const usb_bus *bus, const char *path) {
  const bus_tally *tally = &bus->scene.tally;
  const ftdi_port *port = &bus->board->ports[bus->board->product->fpga_port];
  const struct {
    const char *name;
    uint64_t count;
  } counts[] = {{"bytes_to_board", tally->bytes_to_board},
                {"bytes_from_board", tally->bytes_from_board},
                {"transfers", tally->transfers},
                {"faults", tally->faults},
                {"fills", tally->fills},
                {"overruns", tally->overruns},
                {"pin_errors", tally->pin_errors},
                {"eeprom_writes", tally->eeprom_writes},
                {"stranger_requests", tally->stranger_requests},
                {"latency_ms", port->latency_ms},
                {"bit_mode", port->bit_mode}};
  json_t *report = json_pack("{sf}", "seconds", (double)bus->scene.now_ps / PS_PER_SECOND);
  for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
    json_object_set_new(report, counts[i].name, json_integer((json_int_t)counts[i].count));
  if (json_dump_file(report, path, JSON_INDENT(2) | JSON_REAL_PRECISION(9)) != 0)
    err(EXIT_FAILURE, "%s", path);
  json_decref(report);
}

int main(int argc, char **argv) {
  static server self = {.watched_count = FIRST_CLIENT};
  bus_settings settings = settings_parse(argc, argv);
  self.watched[LISTENER] = (struct pollfd){.fd = listen_for_clients(), .events = POLLIN};
  self.watched[SIGNALS] =
      (struct pollfd){.fd = start_command(&self, settings.command), .events = POLLIN};
  bus_start(&self.bus, settings);
  int status = serve(&self);
  if (settings.report) write_report(&self.bus, settings.report);
  return status;
}
