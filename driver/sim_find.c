// Finds a simulator plug-in: where the user says, beside this code, or where it was built for.
#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sim.h"
#include "support/error.h"
#include "support/text.h"

#define QUOTE(name) #name
#define NAME_OF(macro) QUOTE(macro)

// From the folder of the library, or of the program that holds it.
static const char *const nearby_folders[] = {"sim", "dendra", "../lib/dendra"};
// For a program that is linked statically and lives anywhere. The Makefile supplies them.
static const char *const fixed_folders[] = {SIM_INSTALL_FOLDER, SIM_BUILD_FOLDER};

static bool holds_plugin(const char *parent, const char *folder, const char *name,
                         char path[PATH_MAX]) {
  return text_format(path, PATH_MAX, "%s%s%s/%s.so", parent, *parent ? "/" : "", folder, name) <
             PATH_MAX &&
         access(path, F_OK) == 0;
}

static const char *own_folder(char path[PATH_MAX]) {
  Dl_info symbol;
  struct link_map *object = NULL;
  bool is_library =
      dladdr1(nearby_folders, &symbol, (void **)&object, RTLD_DL_LINKMAP) && *object->l_name;
  return realpath(is_library ? object->l_name : "/proc/self/exe", path) ? dirname(path) : NULL;
}

static bool locate(const char *name, char path[PATH_MAX]) {
  if (strchr(name, '/')) return false;
  const char *chosen = secure_getenv("DENDRA_SIM_PATH");
  if (chosen && *chosen) return holds_plugin("", chosen, name, path);

  char own_path[PATH_MAX];
  const char *own = own_folder(own_path);
  for (size_t i = 0; own && i < sizeof nearby_folders / sizeof *nearby_folders; i++)
    if (holds_plugin(own, nearby_folders[i], name, path)) return true;
  for (size_t i = 0; i < sizeof fixed_folders / sizeof *fixed_folders; i++)
    if (holds_plugin("", fixed_folders[i], name, path)) return true;
  return false;
}

dendra_status sim_find_plugin(const char *name, const sim_plugin **out, dendra_error *err) {
  char path[PATH_MAX];
  if (!locate(name, path))
    return fail(err, DENDRA_EIO,
                "cannot find the simulator %s.so; build it with `make`, or set DENDRA_SIM_PATH to "
                "the folder that holds it",
                name);
  // Verilator's runtime leaves destructors with each thread, so its code must never be unloaded.
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (!library) return fail(err, DENDRA_EDEVICE, "cannot load a simulator: %s", dlerror());
  *out = dlsym(library, NAME_OF(SIM_PLUGIN_SYMBOL));
  dlclose(library);
  if (*out) return DENDRA_OK;
  return fail(err, DENDRA_EDEVICE, "%s is not from this version of dendra; build it with `make`",
              path);
}
