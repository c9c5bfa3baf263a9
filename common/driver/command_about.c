/* The commands that describe the program: --help, --version, list and info. */
#include <inttypes.h>
#include <stdio.h>

#include "config.h"
#include "core/threads.h"
#include "driver/commands.h"
#include "driver/machine.h"
#include "driver/record.h"
#include "driver/status.h"

static bool wanted(const struct options *options, const struct problem *problem)
{
    return options->problem ? options->problem == problem : !options->probe;
}

static void print_ladder(const struct problem *problem)
{
    for (const struct entry *entry = registry; entry->problem; entry++) {
        const struct variant *variant = entry->variant;
        if (entry->problem != problem)
            continue;
        printf("  %-13s %s%s\n", variant->name, variant->idea,
               entry == default_variant(problem) ? " (default)" : "");
        for (const struct knob *k = variant->knobs; k < variant->knobs + knob_count(variant); k++)
            printf("  %-13s   --set %-12s %s (%s)\n", "", knob_label(k, k->fallback).text, k->help,
                   knob_range_label(k).text);
    }
}

static void print_problem(const struct problem *problem)
{
    printf("\n%s [%s]: %s\n", problem->name, problem->operand, problem->summary);
    printf("  %-20s default %s\n", label("--size %s", problem->size_form).text,
           size_label(problem->size, problem->dims).text);
    if (problem->steps != NO_STEPS)
        printf("  %-20s default %" PRId64 "\n", "--steps N", problem->steps);
    for (int i = 0; i < MAX_PARAMETERS && problem->parameters[i].name; i++)
        printf("  %-20s %s\n", label("--%s X", problem->parameters[i].name).text,
               problem->parameters[i].help);
    for (const struct init *init = problem->inits; init->name; init++)
        printf("  --init %-13s %s%s\n", init->name, init->help,
               init == problem->inits ? " (default)" : "");
    puts(" Variants:");
    print_ladder(problem);
}

static void print_probe(const struct probe *probe)
{
    static const char *const values[] = {" N,..", " BYTES,..", " NAME", ""};
    printf("\n%s: %s\n", probe->name, probe->summary);
    for (int i = 0; i < MAX_PROBE_OPTIONS && probe->options[i].name; i++) {
        const struct probe_option *o = &probe->options[i];
        const struct label usual = !o->factor ? label("%s", "")
                                   : o->from == o->to
                                       ? label(" (%" PRId64 ")", o->from)
                                       : label(" (%" PRId64 ", %" PRId64 "... %" PRId64 ")",
                                               o->from, o->from * o->factor, o->to);
        printf("  %-20s %s%s\n", label("--%s%s", o->name, values[o->kind]).text, o->help,
               usual.text);
    }
}

int command_help(const struct options *options)
{
    const char *name = backend.program;
    printf("%s: %s\n\nUsage:\n", name, backend.summary);
    printf("  %s PROBLEM [options]   run, time and check a problem\n", name);
    printf("  %s PROBE [options]     measure the machine\n", name);
    printf("  %s check [PROBLEM]     test variants on awkward shapes\n", name);
    printf("  %s list [PROBLEM]      show the variants and their knobs\n", name);
    printf("  %s info                show the machine and the build\n", name);
    printf("  %s --help | --version\n", name);
    puts("\nOptions (comma lists run every combination):");
    print_options(options->probe);
    for (const struct problem *p = next_problem(NULL); p; p = next_problem(p))
        if (wanted(options, p))
            print_problem(p);
    for (const struct probe *const *probe = probes; *probe; probe++)
        if (options->probe ? options->probe == *probe : !options->problem)
            print_probe(*probe);
    printf("\nExamples:\n%s", backend.examples);
    puts("\nPARLAB_ISA=scalar|avx2|avx512|neon chooses the CPU kernels.\n"
         "Exit codes: 0 done; 1 wrong result or failure; 2 bad arguments or input, or too large;\n"
         "77 this backend cannot run here.");
    return DONE;
}

int command_version(const struct options *options)
{
    (void)options;
    printf("%s %s\n", backend.program, PACKAGE_VERSION);
    return DONE;
}

static void write_entry(const struct entry *entry, enum style style)
{
    struct task defaults;
    task_defaults(&defaults, entry->variant);
    struct writer writer = begin_record(stdout, style);
    put_text(&writer, "problem", entry->problem->name);
    put_text(&writer, "backend", entry->backend);
    put_text(&writer, "variant", entry->variant->name);
    put_text(&writer, "idea", entry->variant->idea);
    put_bool(&writer, "default", entry == default_variant(entry->problem));
    put_bool(&writer, "exact", entry->variant->exact);
    put_bool(&writer, "threaded", entry->variant->threaded);
    put_knobs(&writer, entry->variant, defaults.knob);
    end_record(&writer);
}

int command_list(const struct options *options)
{
    if (options->format == FORMAT_CSV)
        write_entry(registry, STYLE_CSV_HEADER);
    for (const struct problem *p = next_problem(NULL); p; p = next_problem(p)) {
        if (!wanted(options, p))
            continue;
        if (options->format == FORMAT_TABLE) {
            printf("%s: %s\n", p->name, p->summary);
            print_ladder(p);
            continue;
        }
        for (const struct entry *entry = registry; entry->problem; entry++)
            if (entry->problem == p)
                write_entry(entry, options->format == FORMAT_CSV ? STYLE_CSV_ROW : STYLE_JSON);
    }
    if (options->format == FORMAT_TABLE && !options->problem)
        printf("Probes: %s\n", probe_names().text);
    return DONE;
}

static void write_info(enum style style, const char *why_unusable)
{
    struct label isas = {""};
    for (int isa = 0; isa < ISA_COUNT; isa++)
        if (pl_isa_usable(isa))
            label_append(&isas, " ", pl_isa_name(isa));
    enum isa chosen;

    struct writer writer = begin_record(stdout, style);
    put_text(&writer, "program", backend.program);
    put_text(&writer, "backend", backend.name);
    put_bool(&writer, "usable", !why_unusable);
    if (why_unusable)
        put_text(&writer, "reason", why_unusable);
    put_number(&writer, "cpus", omp_get_num_procs());
    put_text(&writer, "isa", pl_isa_choose(&chosen) ? pl_isa_name(chosen) : NULL);
    put_text(&writer, "isas", isas.text);
    put_number(&writer, "memory_allowed", machine()->node_memory.bytes);
    put_bool(&writer, "simulated", backend.simulator);
    put_machine_and_build(&writer);
    end_record(&writer);
}

int command_info(const struct options *options)
{
    static const enum style styles[] = {STYLE_LINES, STYLE_JSON, STYLE_CSV_ROW};
    const char *why_unusable = backend.open && backend.open() ? failure_message() : NULL;
    if (options->format == FORMAT_CSV)
        write_info(STYLE_CSV_HEADER, why_unusable);
    write_info(styles[options->format], why_unusable);
    return DONE;
}
