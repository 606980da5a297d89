// Finding a serial port's users, in a copy of the folders that Linux keeps.
#include "tty_users.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

static char root[] = "/tmp/dendra-root-XXXXXX";

static void shell(const char *commands) {
  char line[1024];
  snprintf(line, sizeof line, "set -e; cd %s; %s", root, commands);
  cr_assert_eq(system(line), 0, "%s", commands);
}

Test(tty_users, an_open_or_locked_port_is_in_use) {
  cr_assert_not_null(mkdtemp(root));
  shell("mkdir -p sys/bus/usb-serial/devices proc/41/fd run/lock\n"
        "for n in 0 1; do mkdir -p sys/usb/1-2/1-2:1.$n/ttyUSB$n\n"
        "  echo 0$n > sys/usb/1-2/1-2:1.$n/bInterfaceNumber\n"
        "  ln -s ../../../usb/1-2/1-2:1.$n/ttyUSB$n sys/bus/usb-serial/devices/; done\n"
        "echo 1 > sys/usb/1-2/busnum; echo 12 > sys/usb/1-2/devnum\n"
        "ln -s /dev/ttyUSB10 proc/41/fd/3");
  char name[TTY_NAME_BYTES];
  usb_port first = {1, 12, 0}, second = {1, 12, 1}, elsewhere = {1, 13, 1};
  cr_expect_not(tty_is_in_use(root, second, name));

  shell("ln -s /dev/ttyUSB1 proc/41/fd/4");
  cr_expect(tty_is_in_use(root, second, name));
  cr_expect_str_eq(name, "ttyUSB1");
  cr_expect_not(tty_is_in_use(root, first, name));
  cr_expect_not(tty_is_in_use(root, elsewhere, name));

  shell("touch run/lock/LCK..ttyUSB0");
  cr_expect(tty_is_in_use(root, first, name));
  shell("rm -r \"$PWD\"");
}
