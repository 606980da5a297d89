// A context is a connection to the virtual bus.
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "stand_in.h"

static libusb_context *default_context;

libusb_context *context_or_default(libusb_context *context) {
  return context ? context : default_context;
}

static int connect_to_bus(void) {
  const char *name = getenv(SOCKET_VARIABLE);
  int fd = name ? socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0) : -1;
  if (fd < 0) return -1;
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  int length = snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s", name);
  socklen_t size = offsetof(struct sockaddr_un, sun_path) + 1 + length;
  if (size <= sizeof address && connect(fd, (struct sockaddr *)&address, size) == 0) return fd;
  close(fd);
  return -1;
}

int libusb_init(libusb_context **out) {
  if (!out) out = &default_context;
  libusb_context *context = calloc(1, sizeof *context);
  if (!context) return LIBUSB_ERROR_NO_MEM;
  if ((context->socket = connect_to_bus()) < 0) {
    free(context);
    return LIBUSB_ERROR_IO;
  }
  pthread_mutex_init(&context->lock, NULL);
  *out = context;
  return LIBUSB_SUCCESS;
}

void libusb_exit(libusb_context *context) {
  context = context_or_default(context);
  if (!context) return;
  if (context == default_context) default_context = NULL;
  close(context->socket);
  pthread_mutex_destroy(&context->lock);
  free(context);
}

reply ask_bus(libusb_context *context, request question, attachment data) {
  reply answer;
  struct iovec out[] = {{&question, sizeof question}, {(void *)data.out, data.out_size}};
  struct iovec in[] = {{&answer, sizeof answer}, {data.in, data.in_room}};
  struct msghdr outgoing = {.msg_iov = out, .msg_iovlen = 2};
  struct msghdr incoming = {.msg_iov = in, .msg_iovlen = 2};

  pthread_mutex_lock(&context->lock);
  bool sent = TEMP_FAILURE_RETRY(sendmsg(context->socket, &outgoing, MSG_NOSIGNAL)) > 0;
  // libusb waits in poll too, which a signal ends whatever its handler's flags.
  while (sent && poll(&(struct pollfd){context->socket, POLLIN, 0}, 1, -1) < 0 && errno == EINTR)
    context->interrupted = true;
  if (!sent || TEMP_FAILURE_RETRY(recvmsg(context->socket, &incoming, 0)) <= 0) {
    fputs("virtual-board: the bus ended before this process did\n", stderr);
    _exit(EXIT_FAILURE);
  }
  clock_report(answer.now_ns);
  pthread_mutex_unlock(&context->lock);
  return answer;
}
