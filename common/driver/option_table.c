/* What each option means. One table serves both the parser and --help. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "driver/options.h"
#include "driver/status.h"

static const int64_t MAX_STEPS = INT64_C(1) << 40;
const char *const check_mode_names[] = {"auto", "full", "off", NULL};
static const char *const format_names[] = {"table", "json", "csv", NULL};

/* Each takes one value into the options, and returns what is wrong with it, or NULL. */
typedef const char *taker(struct options *options, char *text);

static char *trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text;
}

static const char *take_list(struct options *options, char *text, taker *take)
{
    for (bool first = true; text; first = false) {
        char *comma = strchr(text, ',');
        if (comma)
            *comma = '\0';
        char *item = trim(text);
        if (!first && item[0] == '0' && isdigit((unsigned char)item[1]))
            return "a comma separates values; write thousands without one";
        const char *fault = *item ? take(options, item) : "a value is empty";
        if (fault)
            return fault;
        text = comma ? comma + 1 : NULL;
    }
    return NULL;
}

static const char *take_variant(struct options *options, char *text)
{
    return append_word(&options->variants, text);
}

static const char *take_size(struct options *options, char *text)
{
    return append_shape(&options->sizes, text);
}

static const char *take_steps(struct options *options, char *text)
{
    return append_between(&options->steps, parse_count, text, 0, MAX_STEPS);
}

static const char *take_threads(struct options *options, char *text)
{
    return append_between(&options->threads, parse_count, text, 1, MAX_THREADS);
}

static const char *take_init(struct options *options, char *text)
{
    return append_word(&options->inits, text);
}

static const char *take_seed(struct options *options, char *text)
{
    return parse_count(text, &options->seed);
}

static const char *take_knob_value(struct options *options, char *text)
{
    struct list *values = &options->settings[options->setting_count - 1].values;
    if (strchr(text, '='))
        return "repeat --set for each knob";
    return isalpha((unsigned char)*text) ? append_word(values, text) : append_shape(values, text);
}

static const char *take_set(struct options *options, char *text)
{
    char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return "write KNOB=VALUE";
    if (options->setting_count == MAX_SETTINGS)
        return "there are too many knobs";
    *equals = '\0';
    options->settings[options->setting_count++].name = trim(text);
    return take_list(options, equals + 1, take_knob_value);
}

static const char *take_input(struct options *options, char *text)
{
    return append_word(&options->inputs, text);
}

static const char *take_output(struct options *options, char *text)
{
    const bool again = options->output;
    options->output = text;
    return again ? "there is only one output" : NULL;
}

static const char *take_snapshot_every(struct options *options, char *text)
{
    return take_between(text, 1, MAX_STEPS, &options->snapshot_every);
}

static const char *take_repeat(struct options *options, char *text)
{
    return take_int(text, 1, MAX_REPEAT, &options->repeat);
}

static const char *take_warmup(struct options *options, char *text)
{
    return take_int(text, 0, MAX_REPEAT, &options->warmup);
}

static const char *take_check(struct options *options, char *text)
{
    return take_choice(text, check_mode_names, &options->check);
}

static const char *take_format(struct options *options, char *text)
{
    return take_choice(text, format_names, &options->format);
}

static const char *take_record(struct options *options, char *text)
{
    const bool again = options->record;
    options->record = text;
    return again ? "there is only one record file" : NULL;
}

enum { RUN = 1 << COMMAND_RUN, CHECK = 1 << COMMAND_CHECK, PROBING = 1 << COMMAND_PROBE, ANY = ~0 };

static const struct option {
    const char *name, *value;
    int commands;
    bool list;
    taker *take;
    const char *help;
} table[] = {
    {"variant", "A,B", RUN | CHECK, true, take_variant, "variants to run, or all; see list"},
    {"size", "SIZE,..", RUN, true, take_size, "N for every side, or 1024x512; also 1e6 and 2^24"},
    {"steps", "N,..", RUN, true, take_steps, "time steps"},
    {"threads", "N,..", RUN | CHECK, true, take_threads, "threads per process"},
    {"init", "A,B", RUN, true, take_init, "the input to generate"},
    {"seed", "N", RUN | CHECK, false, take_seed, "of random inputs and check windows (1)"},
    {"set", "KNOB=V,..", RUN, false, take_set, "a variant's knob; repeat the option for each"},
    {"input", "F.npy", RUN, false, take_input, "read the input from a file, which sets the size"},
    {"output", "F.npy", RUN, false, take_output, "write the result, once it has passed its check"},
    {"snapshot-every", "N", RUN, false, take_snapshot_every, "also write F-000100.npy and so on"},
    {"repeat", "N", RUN | PROBING, false, take_repeat,
     "timed runs (3, or fewer if they pass a second; 5 for a probe)"},
    {"warmup", "N", RUN, false, take_warmup, "untimed runs before those (0)"},
    {"check", "MODE", RUN, false, take_check, "auto (samples a long run), full or off"},
    {"format", "FORMAT", ANY, false, take_format, "table, json (one object a line) or csv"},
    {"record", "FILE", RUN | CHECK | PROBING, false, take_record,
     "append the JSON lines to a file too"},
};

void print_options(bool of_probes)
{
    for (int i = 0; i < COUNT_OF(table); i++)
        if (!of_probes || table[i].commands & PROBING)
            printf("  %-20s %s\n", label("--%s %s", table[i].name, table[i].value).text,
                   table[i].help);
}

static int take_parameter(struct options *options, const char *name, const char *text)
{
    const struct problem *problem = options->command == COMMAND_RUN ? options->problem : NULL;
    for (int i = 0; problem && i < MAX_PARAMETERS; i++) {
        const struct parameter *parameter = &problem->parameters[i];
        if (!parameter->name || strcmp(name, parameter->name) != 0)
            continue;
        double *value = &options->parameter[i];
        const char *fault = parse_real(text, value);
        if (fault)
            return fail(BAD_INPUT, "--%s '%s': %s", name, text, fault);
        if (*value < parameter->min || *value > parameter->max)
            return fail(BAD_INPUT, "--%s '%s': it must be from %g to %g", name, text,
                        parameter->min, parameter->max);
        return DONE;
    }
    return fail(BAD_INPUT, "%s has no option --%s; see --help",
                problem          ? problem->name
                : options->probe ? options->probe->name
                                 : "this command",
                name);
}

static int take_value(struct options *options, const struct option *option, char *text)
{
    if (!*text)
        return fail(BAD_INPUT, "--%s needs a value: --%s %s", option->name, option->name,
                    option->value);
    const struct label typed = label("%s", text);
    const char *fault =
        option->list ? take_list(options, text, option->take) : option->take(options, text);
    return fault ? fail(BAD_INPUT, "--%s '%s': %s", option->name, typed.text, fault) : DONE;
}

static int taking; /* which of the probe's options */

static const char *take_probe_value(struct options *options, char *text)
{
    const struct probe_option *option = &options->probe->options[taking];
    struct list *list = &options->probe_values[taking];
    if (option->kind == OPTION_WORD)
        return list->count ? "it takes one value" : append_word(list, text);
    return append_between(list, option->kind == OPTION_BYTES ? parse_bytes : parse_count, text,
                          option->min, option->max);
}

static int take_probe_option(struct options *options, int index, char *text)
{
    const struct probe_option *own = &options->probe->options[taking = index];
    if (own->kind != OPTION_FLAG)
        return take_value(options, &(struct option){own->name, "N,..", 0, true, take_probe_value},
                          text);
    options->probe_values[index].count = 1;
    return *text ? fail(BAD_INPUT, "--%s takes no value, but has '%s'", own->name, text) : DONE;
}

int take_option(struct options *options, const char *name, char *text)
{
    for (int i = 0; options->probe && i < MAX_PROBE_OPTIONS && options->probe->options[i].name; i++)
        if (!strcmp(options->probe->options[i].name, name))
            return take_probe_option(options, i, text);
    for (int i = 0; i < COUNT_OF(table); i++)
        if (!strcmp(table[i].name, name) && table[i].commands & 1 << options->command)
            return take_value(options, &table[i], text);
    return take_parameter(options, name, text);
}
