// Whether a program is using a USB serial port through Linux's own driver. libusb would detach
// that driver all the same, and to open the port here would move its DTR line.
#pragma once

#include <stdbool.h>

enum { TTY_NAME_BYTES = 32 };

typedef struct {
  unsigned bus, address, interface;
} usb_port;

// `root` holds sys, proc and run: "" on a real machine. If true, `name` is the port's in /dev.
// Another user's program is seen only if it has left a lock file.
bool tty_is_in_use(const char *root, usb_port port, char name[TTY_NAME_BYTES]);
