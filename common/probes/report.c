/* A probe's table and records. docs/probes.md lists the fields. */
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "driver/machine.h"
#include "driver/progress.h"
#include "driver/record.h"
#include "driver/team.h"
#include "probes/probe.h"

enum { CELL_WIDTH = 10, FINDING_BYTES = 2048, LINE_WIDTH = 100 };

static bool prints(const struct probing *probing)
{
    progress_clear();
    return team.rank == 0 && probing->options->format == FORMAT_TABLE;
}

void probe_print(const struct probing *probing, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (prints(probing))
        vprintf(format, arguments);
    va_end(arguments);
}

void probe_title(const struct probing *probing, const char *format, ...)
{
    struct label title;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(title.text, sizeof title.text, format, arguments);
    va_end(arguments);
    probe_print(probing, "%s: %s%s, on %s\n", probing->probe->name, title.text,
                backend.simulator ? " (simulated)" : "",
                backend.device ? backend.device->name() : machine()->cpu.text);
}

void probe_cell(const struct probing *probing, struct label cell)
{
    probe_print(probing, " %*s", CELL_WIDTH, cell.text);
}

void probe_end_row(const struct probing *probing)
{
    probe_print(probing, "\n");
    fflush(stdout);
}

struct entry_to_write {
    const struct probing *probing;
    const struct point *point;
    bool right;
};

static void put_point(struct writer *writer, const void *what)
{
    const struct entry_to_write *entry = what;
    const struct point *point = entry->point;
    const int threads = point->threads ? point->threads : 1;
    put_number(writer, "schema", RECORD_SCHEMA);
    put_text(writer, "problem", entry->probing->probe->name);
    put_text(writer, "backend", backend.name);
    put_text(writer, "variant", point->variant);
    put_size(writer, point->size, !!point->size[0] + !!point->size[1]);
    put_number(writer, "steps", NAN);
    put_number(writer, "threads", threads);
    put_number(writer, "ranks", team.ranks);
    put_number(writer, "seconds", point->count ? point->seconds : NAN);
    put_numbers(writer, "samples", point->samples, point->count);
    put_number(writer, "rate", point->count && entry->right ? rate_of(point) : NAN);
    put_text(writer, "unit", point->unit);
    put_text(writer, "check", outcome_name(entry->right ? CHECK_IDENTICAL : CHECK_FAILED));
    for (const struct field *f = point->fields; f < point->fields + MAX_FIELDS && f->key; f++)
        if (f->text)
            put_text(writer, f->key, f->text);
        else
            put_number(writer, f->key, f->number);
    put_number(writer, "cpus", team.cpus);
    put_bool(writer, "oversubscribed", oversubscribed(threads));
    put_provenance(writer, time(NULL), entry->probing->options->command_line);
}

int probe_record(const struct probing *probing, const struct point *point, bool right)
{
    const struct entry_to_write entry = {probing, point, team_min(right) > 0};
    progress_clear();
    const int status =
        records_write(probing->options, &(struct record){put_point, &entry, probing->probe});
    if (status || entry.right)
        return status;
    return fail(FAILED, "%s %s at size %s: the data came out wrong", probing->probe->name,
                point->variant, size_label(point->size, 1 + !!point->size[1]).text);
}

static void print_wrapped(const char *text)
{
    for (int column = 0; *text; text++) {
        int word = 1;
        while (*text == ' ' && text[word] && text[word] != ' ' && text[word] != '\n')
            word++;
        const bool breaks = *text == '\n' || (*text == ' ' && column + word > LINE_WIDTH);
        putchar(breaks ? '\n' : *text);
        column = breaks ? 0 : column + 1;
    }
    putchar('\n');
}

int probe_conclude(const struct probing *probing, const struct field fields[MAX_FIELDS],
                   const char *format, ...)
{
    char finding[FINDING_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding, sizeof finding, format, arguments);
    va_end(arguments);
    if (prints(probing)) {
        putchar('\n');
        print_wrapped(finding);
    }
    if (probing->options->format == FORMAT_CSV) /* it would not fit the columns */
        say("%s", finding);

    struct point point = {"finding", .fields = {{"finding", .text = finding}}};
    for (int i = 1; i < MAX_FIELDS; i++)
        point.fields[i] = fields[i - 1];
    const struct entry_to_write entry = {probing, &point, true};
    return records_write(probing->options, &(struct record){put_point, &entry, NULL});
}
