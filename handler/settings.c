#include "handler/settings.h"

#include <limits.h>
#include <stdlib.h>

static const char kSystemSocket[] = "/run/crashfold/crashfold.sock";
static const char kSystemSpool[] = "/var/spool/crashfold";

Labels labels;

static char socket_path[PATH_MAX];
static char spool_path[PATH_MAX];
static bool is_named;
static bool hold;

/// A setuid program takes none from its caller.
static const char* variable(const char* name) {
  const char* value = secure_getenv(name);
  return value == NULL ? "" : value;
}

static void join(char path[PATH_MAX], const char* first, const char* second, const char* third) {
  if (!copy_text(path, PATH_MAX, first) || !append_text(path, PATH_MAX, second) ||
      !append_text(path, PATH_MAX, third)) {
    path[0] = '\0';
  }
}

/// The program may change its working directory.
static void set_named(char path[PATH_MAX], const char* named) {
  char folder[PATH_MAX];
  const bool is_relative = named[0] != '/' && getcwd(folder, sizeof folder) != NULL;
  join(path, is_relative ? folder : "", is_relative ? "/" : "", named);
}

static void set_default(char path[PATH_MAX], const char* base_variable, const char* name) {
  if (variable(base_variable)[0] == '/') {
    join(path, variable(base_variable), "", name);
  } else if (variable("HOME")[0] != '\0') {
    join(path, variable("HOME"), "/.local/state", name);
  }
}

static void read_tags(const char* list) {
  while (*list != '\0') {
    const size_t size = strcspn(list, ",");
    char tag[kLabelSize];
    copy_text(tag, size < sizeof tag ? size + 1 : sizeof tag, list);
    char* equals = strchr(tag, '=');
    if (equals != NULL) {
      *equals = '\0';
      set_tag(tag, equals + 1);
    }
    list += size + (list[size] == ',');
  }
}

static const char* variable_in(const void* environment, const char* name) {
  (void)environment;
  return variable(name);
}

static void read_kept_variables(const char* list) {
  for (size_t count = 0; *list != '\0' && count < kMaxVariables;) {
    const size_t size = strcspn(list, ",");
    char* entry = labels.variables[count];
    copy_text(entry, size < kLabelSize ? size + 1 : kLabelSize, list);
    const char* value = variable(entry);
    if (value[0] != '\0' && append_text(entry, kLabelSize, "=")) {
      append_text(entry, kLabelSize, value);
      ++count;
    } else {
      entry[0] = '\0';
    }
    list += size + (list[size] == ',');
  }
}

bool reports_termination(void) {
  return labels.who.rank[0] != '\0' && strcmp(variable("CRASHFOLD_AT_SIGTERM"), "1") == 0;
}

bool reports_python_exceptions(void) {
  return strcmp(variable("CRASHFOLD_PYTHON_EXCEPTIONS"), "1") == 0;
}

void read_environment(void) {
  const char* named_socket = variable("CRASHFOLD_SOCKET");
  const char* named_spool = variable("CRASHFOLD_SPOOL");
  is_named = named_socket[0] != '\0' || named_spool[0] != '\0';
  if (!is_named) set_default(socket_path, "XDG_RUNTIME_DIR", "/crashfold/crashfold.sock");
  if (named_socket[0] != '\0') set_named(socket_path, named_socket);
  if (named_spool[0] != '\0') {
    set_named(spool_path, named_spool);
  } else {
    set_default(spool_path, "XDG_STATE_HOME", "/crashfold/spool");
  }
  hold = strcmp(variable("CRASHFOLD_HOLD"), "1") == 0;

  copy_text(labels.project, kLabelSize, variable("CRASHFOLD_PROJECT"));
  copy_text(labels.release, kLabelSize, variable("CRASHFOLD_RELEASE"));
  identify_process(variable_in, NULL, &labels.who);
  read_kept_variables(variable("CRASHFOLD_KEEP_ENV"));
  read_tags(variable("CRASHFOLD_TAG"));
}

Destination choose_destination(void) {
  if (!is_named && !file_exists(socket_path) && file_exists(kSystemSpool)) {
    return (Destination){kSystemSocket, kSystemSpool, false};
  }
  return (Destination){socket_path, spool_path, hold};
}

bool set_label(char label[kLabelSize], const char* text) {
  if (text == NULL) text = "";
  return strlen(text) < kLabelSize && copy_text(label, kLabelSize, text);
}

bool set_tag(const char* key, const char* value) {
  char tag[kLabelSize];
  if (key == NULL || key[0] == '\0' || strchr(key, '=') != NULL) return false;
  if (!copy_text(tag, sizeof tag, key) || !append_text(tag, sizeof tag, "=")) return false;
  char* slot = NULL;
  for (size_t i = 0; i < kMaxTags; ++i) {
    if (starts_with(labels.tags[i], tag) || (slot == NULL && labels.tags[i][0] == '\0')) {
      slot = labels.tags[i];
    }
  }
  if (value == NULL) return slot == NULL || set_label(slot, NULL);
  return slot != NULL && append_text(tag, sizeof tag, value) && set_label(slot, tag);
}
