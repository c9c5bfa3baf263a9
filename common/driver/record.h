/* The record of a job, and the streams it goes to. docs/records.md lists the fields. */
#ifndef PARLAB_RECORD_H
#define PARLAB_RECORD_H

#include "driver/job.h"
#include "driver/writer.h"

enum { RECORD_SCHEMA = 1 };

/* record.c */
void put_job(struct writer *writer, const struct job *job, const struct measurement *measurement);
void put_machine_and_build(struct writer *writer);
void put_knobs(struct writer *writer, const struct variant *variant, const int *values);
const char *outcome_name(enum outcome outcome);
double rate_with_transfer(const struct measurement *measurement);
bool oversubscribed(int threads);
void put_size(struct writer *writer, const int64_t *size, int dims);
void put_provenance(struct writer *writer, time_t began, const char *command);

/* record_output.c: collective */
/* Opens --record, so that a bad path is refused before anything has been measured. */
int records_open(const struct options *options);
/* To --record, and to standard output unless that has a table. */
int records_add(const struct job *job, const struct measurement *measurement);
/* The same for any record. Those of one `kind` share their CSV columns; without one, it is left out
 * of CSV. */
struct record {
    void (*put)(struct writer *writer, const void *what);
    const void *what, *kind;
};
int records_write(const struct options *options, const struct record *record);
/* Explains a wrong result, and how to get it again. */
void report_wrong_result(const struct job *job, const struct measurement *measurement);

#endif
