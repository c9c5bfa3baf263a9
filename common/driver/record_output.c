/* Sends records to standard output and to the --record file. Only rank 0 writes. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/record.h"
#include "driver/status.h"
#include "driver/team.h"
#include "io/draft.h"

static int record_fd = -1;

static bool same_file(int fd, const char *path)
{
    struct stat a, b;
    return path && !fstat(fd, &a) && !stat(path, &b) && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static int open_record_file(const struct options *options)
{
    const char *path = options->record;
    record_fd = open(path, O_RDWR | O_CREAT | O_APPEND, 0666);
    if (record_fd < 0)
        return fail(BAD_INPUT, "--record: cannot write %s: %s", path, strerror(errno));
    char start[sizeof NPY_MAGIC] = "";
    if (pread(record_fd, start, sizeof start - 1, 0) > 0 && !strcmp(start, NPY_MAGIC))
        return fail(BAD_INPUT, "--record %s is a .npy file, which records would damage", path);
    if (same_file(record_fd, options->output))
        return fail(BAD_INPUT, "--record and --output are the same file, %s", path);
    return DONE;
}

int records_open(const struct options *options)
{
    return agree(team.rank == 0 && options->record ? open_record_file(options) : DONE);
}

static void write_record(FILE *out, enum style style, const struct record *record)
{
    struct writer writer = begin_record(out, style);
    record->put(&writer, record->what);
    end_record(&writer);
}

/* Whether an earlier writer was killed in the middle of a line. */
static bool ends_torn(int fd)
{
    struct stat about;
    char last;
    return !fstat(fd, &about) && about.st_size > 0 && pread(fd, &last, 1, about.st_size - 1) == 1 &&
           last != '\n';
}

/* In one write, so that the lines of programs that share the file do not mix. */
static int append_to_file(const struct options *options, const struct record *record)
{
    char *line = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&line, &length);
    int error = ENOMEM;
    if (out) {
        fputs(ends_torn(record_fd) ? "\n" : "", out);
        write_record(out, STYLE_JSON, record);
        if (!fclose(out))
            error = write_all(record_fd, line, length);
    }
    free(line);
    if (error)
        return fail(FAILED, "--record: cannot write %s: %s", options->record, strerror(error));
    return DONE;
}

static int add(const struct options *options, const struct record *record)
{
    static const void *headed;
    if (options->format == FORMAT_JSON)
        write_record(stdout, STYLE_JSON, record);
    if (options->format == FORMAT_CSV && record->kind) {
        if (headed != record->kind)
            write_record(stdout, STYLE_CSV_HEADER, record);
        headed = record->kind;
        write_record(stdout, STYLE_CSV_ROW, record);
    }
    const int status = record_fd < 0 ? DONE : append_to_file(options, record);
    if (fflush(stdout))
        return fail(FAILED, "cannot write to standard output: %s", strerror(errno));
    return status;
}

int records_write(const struct options *options, const struct record *record)
{
    return agree(team.rank == 0 ? add(options, record) : DONE);
}

struct measured_job {
    const struct job *job;
    const struct measurement *measurement;
};

static void put_measured_job(struct writer *writer, const void *what)
{
    const struct measured_job *measured = what;
    put_job(writer, measured->job, measured->measurement);
}

int records_add(const struct job *job, const struct measurement *measurement)
{
    const struct measured_job measured = {job, measurement};
    return records_write(job->options, &(struct record){put_measured_job, &measured, job->problem});
}

void report_wrong_result(const struct job *job, const struct measurement *measurement)
{
    char *command = job_command(job);
    say("%s %s: %s.%s\n  To repeat it: %s", job->problem->name, job->variant->name,
        measurement->verdict.why,
        job->options->snapshot_every ? " The output is not written, and the snapshots are suspect."
        : job->options->output       ? " The output is not written."
                                     : "",
        command ? command : "");
    free(command);
}
