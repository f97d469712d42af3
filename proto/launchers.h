#pragma once

#include <stddef.h>
#include <stdio.h>
#include <string.h>

// The variables by which launchers and schedulers tell a process who it is. This header is C, since
// the handler reads them too.

/// A variable that gives a rank, a job or a step. The first that is set has it.
struct LauncherVariable {
  const char* name;
  const char* needs;   // Another that must be set too, since the name alone may be anyone's.
  const char* member;  // One whose value follows after "_", for a job of an array.
};

// torchrun's workers inherit the rank of whatever started torchrun. A batch script has
// SLURM_PROCID=0 and no step.
static const struct LauncherVariable kRankVariables[] = {
    {"RANK", "LOCAL_RANK", ""}, {"OMPI_COMM_WORLD_RANK", "", ""}, {"PMIX_RANK", "", ""},
    {"PMI_RANK", "", ""},       {"MV2_COMM_WORLD_RANK", "", ""},  {"PALS_RANKID", "", ""},
    {"ALPS_APP_PE", "", ""},    {"JSM_NAMESPACE_RANK", "", ""},   {"FLUX_TASK_RANK", "", ""},
    {"SLURM_PROCID", "", ""},
};

static const struct LauncherVariable kJobVariables[] = {
    {"SLURM_ARRAY_JOB_ID", "SLURM_ARRAY_TASK_ID", "SLURM_ARRAY_TASK_ID"},
    {"SLURM_JOB_ID", "", ""},
    {"SLURM_JOBID", "", ""},
    {"PBS_JOBID", "", ""},
    {"LSB_JOBID", "LSB_JOBINDEX_END", "LSB_JOBINDEX"},
    {"LSB_JOBID", "", ""},
    {"FLUX_JOB_ID", "", ""},
    {"JOB_ID", "SGE_ROOT", ""},
    {"PALS_APID", "", ""},
    {"TORCHELASTIC_RUN_ID", "", ""},
};

static const struct LauncherVariable kStepVariables[] = {
    {"SLURM_STEP_ID", "", ""},
    {"SLURM_STEPID", "", ""},
    {"PALS_APID", "PBS_JOBID", ""},
};

static const struct LauncherVariable kUserVariables[] = {
    {"SLURM_JOB_USER", "", ""},
    {"USER", "", ""},
    {"LOGNAME", "", ""},
};

enum { kLauncherValueSize = 256 };

struct Identification {
  char rank[kLauncherValueSize];
  char job[kLauncherValueSize];
  char step[kLauncherValueSize];
  char user[kLauncherValueSize];
};

/// Gives a variable's value, or "" if it isn't set.
typedef const char* (*VariableLookup)(const void* environment, const char* name);

static inline void read_launcher_variable(const struct LauncherVariable* table, size_t bytes,
                                          VariableLookup get, const void* environment,
                                          char* value) {
  value[0] = '\0';
  for (size_t i = 0; i < bytes / sizeof *table && value[0] == '\0'; ++i) {
    const char* own = get(environment, table[i].name);
    if (own[0] == '\0' || strcmp(own, "none") == 0 ||
        (table[i].needs[0] != '\0' && get(environment, table[i].needs)[0] == '\0'))
      continue;
    const int is_script = strcmp(table[i].name, "SLURM_PROCID") == 0 && strcmp(own, "0") == 0 &&
                          get(environment, "SLURM_STEP_ID")[0] == '\0' &&
                          get(environment, "SLURM_STEPID")[0] == '\0';
    if (is_script) continue;
    const char* member = table[i].member[0] == '\0' ? "" : get(environment, table[i].member);
    snprintf(value, kLauncherValueSize, "%s%s%s", own, member[0] == '\0' ? "" : "_", member);
  }
}

static inline void identify_process(VariableLookup get, const void* environment,
                                    struct Identification* who) {
  read_launcher_variable(kRankVariables, sizeof kRankVariables, get, environment, who->rank);
  read_launcher_variable(kJobVariables, sizeof kJobVariables, get, environment, who->job);
  read_launcher_variable(kStepVariables, sizeof kStepVariables, get, environment, who->step);
  read_launcher_variable(kUserVariables, sizeof kUserVariables, get, environment, who->user);
}
