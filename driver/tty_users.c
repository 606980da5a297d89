#include "tty_users.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/text.h"

static bool file_holds(const char *folder, const char *file, int base, unsigned wanted) {
  char path[PATH_MAX], line[TTY_NAME_BYTES];
  text_format(path, sizeof path, "%s/%s", folder, file);
  FILE *stream = fopen(path, "re");
  if (!stream) return false;
  bool holds = fgets(line, sizeof line, stream) && strtoul(line, NULL, base) == wanted;
  fclose(stream);
  return holds;
}

// A port's folder lies in its interface's, and that in its device's.
static bool find_tty(const char *root, usb_port port, char name[TTY_NAME_BYTES]) {
  char pattern[PATH_MAX];
  text_format(pattern, sizeof pattern, "%s/sys/bus/usb-serial/devices/*", root);
  glob_t ttys;
  if (glob(pattern, 0, NULL, &ttys) != 0) return false;
  bool found = false;
  for (char **tty = ttys.gl_pathv; *tty && !found; tty++) {
    found = file_holds(*tty, "../../busnum", 10, port.bus) &&
            file_holds(*tty, "../../devnum", 10, port.address) &&
            file_holds(*tty, "../bInterfaceNumber", 16, port.interface);
    text_format(name, TTY_NAME_BYTES, "%s", strrchr(*tty, '/') + 1);
  }
  globfree(&ttys);
  return found;
}

static bool is_open(const char *root, const char *name) {
  char pattern[PATH_MAX], wanted[PATH_MAX];
  text_format(pattern, sizeof pattern, "%s/proc/[0-9]*/fd/*", root);
  ssize_t size = text_format(wanted, sizeof wanted, "/dev/%s", name);
  glob_t files;
  if (glob(pattern, GLOB_NOSORT, NULL, &files) != 0) return false;
  bool found = false;
  for (char **file = files.gl_pathv; *file && !found; file++) {
    char target[PATH_MAX];
    found = readlink(*file, target, sizeof target) == size && !memcmp(target, wanted, size);
  }
  globfree(&files);
  return found;
}

bool tty_is_in_use(const char *root, usb_port port, char name[TTY_NAME_BYTES]) {
  if (!find_tty(root, port, name)) return false;
  char lock[PATH_MAX];
  text_format(lock, sizeof lock, "%s/run/lock/LCK..%s", root, name);
  return access(lock, F_OK) == 0 || is_open(root, name);
}
