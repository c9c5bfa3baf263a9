/* One table of options serves both the parser and --help. */
#include "driver/options.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "driver/backend.h"
#include "driver/quote.h"
#include "driver/status.h"

static const int64_t MAX_STEPS = INT64_C(1) << 40;
const char *const check_mode_names[] = {"auto", "full", "off", NULL};
static const char *const format_names[] = {"table", "json", "csv", NULL};

/* Each takes one value into the options, and returns what is wrong with it, or NULL. */
typedef const char *taker(struct options *options, char *text);

static const char *take_parsed(const char *(*parse)(const char *, uint64_t *), const char *text,
                               int64_t min, int64_t max, int64_t *value)
{
    static struct label fault;
    uint64_t count;
    const char *malformed = parse(text, &count);
    if (malformed)
        return malformed;
    *value = (int64_t)count;
    fault = label("it must be from %" PRId64 " to %" PRId64, min, max);
    return count < (uint64_t)min || count > (uint64_t)max ? fault.text : NULL;
}

static const char *take_between(const char *text, int64_t min, int64_t max, int64_t *value)
{
    return take_parsed(parse_count, text, min, max, value);
}

static const char *take_int(const char *text, int min, int max, int *value)
{
    int64_t wide = 0;
    const char *fault = take_between(text, min, max, &wide);
    *value = (int)wide;
    return fault;
}

static const char *take_choice(const char *text, const char *const *names, unsigned *choice)
{
    static struct label fault;
    struct label all = {""};
    for (*choice = 0; names[*choice]; ++*choice) {
        if (!strcasecmp(text, names[*choice]))
            return NULL;
        label_append(&all, ", ", names[*choice]);
    }
    fault = label("choose from %s", all.text);
    return fault.text;
}

static const char *append(struct list *list, const char *text, struct shape shape)
{
    if (list->count == MAX_LIST)
        return "the list is too long";
    list->item[list->count++] = (struct value){text, shape};
    return NULL;
}

static const char *append_word(struct list *list, const char *text)
{
    return append(list, text, (struct shape){0});
}

static const char *append_between(struct list *list, const char *text, int64_t min, int64_t max)
{
    struct shape number = {.dims = 1};
    const char *fault = take_between(text, min, max, number.size);
    return fault ? fault : append(list, text, number);
}

static const char *append_shape(struct list *list, const char *text)
{
    struct shape shape;
    const char *fault = parse_shape(text, &shape);
    return fault ? fault : append(list, text, shape);
}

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
    return append_between(&options->steps, text, 0, MAX_STEPS);
}

static const char *take_threads(struct options *options, char *text)
{
    return append_between(&options->threads, text, 1, MAX_THREADS);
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
    struct shape number = {.dims = 1};
    const char *fault = take_parsed(option->kind == OPTION_BYTES ? parse_bytes : parse_count, text,
                                    option->min, option->max, number.size);
    return fault ? fault : append(list, text, number);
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

static int take_option(struct options *options, const char *name, char *text)
{
    for (int i = 0; options->probe && i < MAX_PROBE_OPTIONS && options->probe->options[i].name; i++)
        if (!strcmp(options->probe->options[i].name, name))
            return take_probe_option(options, i, text);
    for (int i = 0; i < COUNT_OF(table); i++)
        if (!strcmp(table[i].name, name) && table[i].commands & 1 << options->command)
            return take_value(options, &table[i], text);
    return take_parameter(options, name, text);
}

static int take_problem(struct options *options, const char *name)
{
    options->problem = find_problem(name);
    if (!options->problem)
        return options->command == COMMAND_RUN
                   ? fail(BAD_INPUT,
                          "there is no command, problem or probe '%s'; the problems are %s, and "
                          "the probes here %s. See --help",
                          name, problem_names().text, probe_names().text)
                   : fail(BAD_INPUT, "there is no problem '%s'; the problems are %s. See --help",
                          name, problem_names().text);
    for (int i = 0; i < MAX_PARAMETERS; i++)
        options->parameter[i] = options->problem->parameters[i].fallback;
    return DONE;
}

static int take_command(struct options *options, const char *word)
{
    static const char *const names[] = {[COMMAND_CHECK] = "check",
                                        [COMMAND_LIST] = "list",
                                        [COMMAND_INFO] = "info",
                                        [COMMAND_HELP] = "help",
                                        [COMMAND_VERSION] = "version"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (names[i] && !strcmp(word, names[i])) {
            options->command = i;
            return DONE;
        }
    if ((options->probe = find_probe(word))) {
        options->command = COMMAND_PROBE;
        return DONE;
    }
    if (word[0] == '-')
        return fail(BAD_INPUT, "name a problem or a command before %s: %s %s %s ...", word,
                    backend.program, next_problem(NULL)->name, word);
    return take_problem(options, word);
}

/* The course's programs take bare numbers: `diffusion 100` means --steps 100, and several numbers
 * make one size. */
static int take_operands(struct options *options, char *operands)
{
    const char *name = options->problem->operand;
    if ((strcmp(name, "size") != 0 ? &options->steps : &options->sizes)->count)
        return fail(BAD_INPUT, "'%s' on its own stands for --%s, which is given too", operands,
                    name);
    return take_option(options, name, operands);
}

static bool asks_for(int argc, char **argv, const char *long_form, const char *short_form)
{
    for (int i = 1; i < argc; i++)
        if (!strcmp(argv[i], long_form) || !strcmp(argv[i], short_form))
            return true;
    return false;
}

int parse_options(int argc, char **argv, struct options *options)
{
    static struct label operands;
    options->program = argv[0];
    options->command_line = quote_words(argc, argv);
    options->seed = 1;
    if (argc < 2)
        return fail(BAD_INPUT, "name a problem (%s), or check, list or info. See --help",
                    problem_names().text);
    const bool help = asks_for(argc, argv, "--help", "-h");
    if (help || asks_for(argc, argv, "--version", "-V")) {
        options->command = help ? COMMAND_HELP : COMMAND_VERSION;
        options->problem = find_problem(argv[1]);
        options->probe = find_probe(argv[1]);
        return DONE;
    }

    int status = take_command(options, argv[1]);
    for (int i = 2; i < argc && status == DONE; i++) {
        char *word = argv[i];
        if (!strncmp(word, "--", 2)) {
            char *value = strchr(word, '=');
            if (value)
                *value++ = '\0';
            else
                value = i + 1 < argc && strncmp(argv[i + 1], "--", 2) != 0 ? argv[++i]
                                                                           : strchr(word, '\0');
            status = take_option(options, word + 2, value);
        } else if (options->probe) {
            status = fail(BAD_INPUT, "unexpected '%s'; see %s %s --help", word, backend.program,
                          options->probe->name);
        } else if (!options->problem) {
            status = take_problem(options, word);
        } else if (options->command == COMMAND_RUN && isdigit((unsigned char)word[0]) &&
                   (!operands.text[0] || !strcmp(options->problem->operand, "size"))) {
            label_append(&operands, "x", word);
        } else {
            status = fail(BAD_INPUT, "unexpected '%s' (on its own, a word is a value for --%s)",
                          word, options->problem->operand);
        }
    }
    return status == DONE && operands.text[0] ? take_operands(options, operands.text) : status;
}
