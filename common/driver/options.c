/* The grammar of the command line: a command, then options and bare numbers in any order. */
#include "driver/options.h"

#include <ctype.h>
#include <string.h>

#include "driver/backend.h"
#include "driver/quote.h"
#include "driver/status.h"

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
