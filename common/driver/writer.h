/* Writes one record in any format. Code that describes something calls put_*() once per field and
 * does not know the format, so JSON, CSV and the CSV header cannot drift apart. */
#ifndef PARLAB_WRITER_H
#define PARLAB_WRITER_H

#include <stdbool.h>
#include <stdio.h>

enum style { STYLE_JSON, STYLE_CSV_HEADER, STYLE_CSV_ROW, STYLE_LINES };

struct writer {
    FILE *out;
    enum style style;
    const char *group; /* a nested object in JSON, and a prefix in CSV */
    bool separate;
};

struct writer begin_record(FILE *out, enum style style);
void end_record(struct writer *writer);
void begin_group(struct writer *writer, const char *name);
void end_group(struct writer *writer);

/* NULL text, and numbers that are not finite, are null. */
void put_text(struct writer *writer, const char *key, const char *text);
void put_number(struct writer *writer, const char *key, double value);
void put_numbers(struct writer *writer, const char *key, const double *values, int count);
void put_bool(struct writer *writer, const char *key, bool value);
/* A value that is already spelt out, as JSON and for the other formats. It needs no quoting. */
void put_spelt(struct writer *writer, const char *key, const char *json, const char *plain);

#endif
