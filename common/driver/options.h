/* The command line, parsed. */
#ifndef PARLAB_OPTIONS_H
#define PARLAB_OPTIONS_H

#include "driver/registry.h"
#include "driver/value.h"

enum { MAX_SETTINGS = 16, MAX_REPEAT = 100000, AUTO_REPEAT = 0 };

enum command {
    COMMAND_RUN,
    COMMAND_CHECK,
    COMMAND_PROBE,
    COMMAND_LIST, /* from here on, they only describe the program */
    COMMAND_INFO,
    COMMAND_HELP,
    COMMAND_VERSION
};
enum check_mode { CHECK_MODE_AUTO, CHECK_MODE_FULL, CHECK_MODE_OFF };
enum format { FORMAT_TABLE, FORMAT_JSON, FORMAT_CSV };

extern const char *const check_mode_names[];

struct setting {
    const char *name;
    struct list values;
};

struct options {
    const char *program;      /* as it was called */
    const char *command_line; /* quoted for a shell */
    enum command command;
    const struct probe *probe;
    struct list probe_values[MAX_PROBE_OPTIONS];
    const struct problem *problem; /* NULL: every one */
    struct list variants, sizes, steps, threads, inits, inputs;
    int setting_count;
    struct setting settings[MAX_SETTINGS];
    double parameter[MAX_PARAMETERS];
    uint64_t seed;
    int repeat, warmup;
    int64_t snapshot_every;
    enum check_mode check;
    enum format format;
    const char *output, *record;
};

/* options.c */
/* Returns a status. `options` points into argv, which gets cut at commas. */
int parse_options(int argc, char **argv, struct options *options);

/* option_table.c */
/* Takes --NAME and its value, which is empty if it has none. Returns a status. */
int take_option(struct options *options, const char *name, char *text);
/* A line of --help for each option. */
void print_options(bool of_probes);

#endif
