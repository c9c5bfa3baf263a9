/* Reads any box of a .npy file, so that a rank reads only its share and a check only its cone. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/status.h"
#include "io/npy.h"

enum { BUFFER_BYTES = 1 << 18, SHORT_LINE_BYTES = 4096 };

/* Reads until `count` bytes have come or the file ends. Returns how many came, or -1. */
static int64_t read_at(int fd, void *bytes, int64_t count, int64_t offset)
{
    int64_t done = 0;
    while (done < count) {
        const ssize_t got = pread(fd, (char *)bytes + done, count - done, offset + done);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return -1;
        done += max64(got, 0);
    }
    return done;
}

static int read_header(struct npy_file *file)
{
    static unsigned char bytes[NPY_MAX_HEADER];
    const char *path = file->path;
    struct stat about;
    if (file->fd < 0 || fstat(file->fd, &about))
        return fail(BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(about.st_mode))
        return fail(BAD_INPUT, "cannot read %s: %s", path,
                    S_ISDIR(about.st_mode) ? "it is a directory"
                                           : "it is a pipe or a device, and the input is read more "
                                             "than once; save it to a file");
    const int64_t count = read_at(file->fd, bytes, sizeof bytes, 0);
    const char *fault = count < 0 ? strerror(errno) : npy_parse_header(bytes, count, &file->header);
    if (fault)
        return fail(BAD_INPUT, "cannot read %s: %s", path, fault);

    const struct npy_header *header = &file->header;
    const int64_t present = about.st_size - header->data_offset;
    if (present < header->data_bytes)
        return fail(BAD_INPUT,
                    "%s is truncated: shape %s needs %" PRId64
                    " bytes of data, and it has %" PRId64,
                    path, npy_shape_label(header).text, header->data_bytes, present);
    if (present > header->data_bytes)
        warning("%s has %" PRId64 " bytes after its array; they are ignored", path,
                present - header->data_bytes);
    return DONE;
}

int npy_open(struct npy_file *file, const char *path)
{
    file->path = path;
    file->fd = open(path, O_RDONLY | O_NONBLOCK); /* a named pipe must not hang us */
    const int status = read_header(file);
    if (status)
        npy_close(file);
    return status;
}

void npy_close(struct npy_file *file)
{
    if (file->fd >= 0)
        close(file->fd);
    file->fd = -1;
}

static double half_value(unsigned bits)
{
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

/* One item as a double. Only integers of more than 53 significant bits get rounded. */
static double item_value(const struct npy_header *header, const unsigned char *item, bool *rounded)
{
    const int size = header->item_bytes;
    const bool little = (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) != header->swapped;
    uint64_t bits = 0;
    for (int i = 0; i < size; i++)
        bits = bits << 8 | item[little ? size - 1 - i : i];

    if (header->kind == 'f') {
        const union {
            uint32_t bits;
            float value;
        } narrow = {(uint32_t)bits};
        const union {
            uint64_t bits;
            double value;
        } wide = {bits};
        return size == 2 ? half_value(narrow.bits) : size == 4 ? narrow.value : wide.value;
    }
    if (header->kind == 'b')
        return bits != 0;
    const bool negative = header->kind == 'i' && item[little ? size - 1 : 0] >> 7;
    if (negative)
        bits = -bits & UINT64_MAX >> (64 - 8 * size);
    *rounded |= bits && (bits >> __builtin_ctzll(bits)) >> 53;
    return negative ? -(double)bits : (double)bits;
}

/* Converts consecutive items of the file into cells that are `stride` apart. */
static void convert(const struct npy_header *header, const unsigned char *items, int64_t count,
                    enum element element, char *cells, int64_t stride, bool *rounded)
{
    const bool as_is =
        header->kind == 'f' && header->item_bytes == (int)element && !header->swapped;
    if (as_is && stride == 1) {
        memcpy(cells, items, count * element);
        return;
    }
    for (int64_t i = 0; i < count; i++, items += header->item_bytes) {
        const double value = item_value(header, items, rounded);
        if (element == FLOAT64) {
            ((double *)cells)[i * stride] = value;
        } else {
            ((float *)cells)[i * stride] = (float)value;
            *rounded |= isfinite(value) && (float)value != value;
        }
    }
}

/* A piece of the file, kept so that short lines do not cost a system call each. */
struct buffer {
    int64_t offset, count;
    unsigned char bytes[BUFFER_BYTES];
};

static int fill(struct buffer *buffer, int fd, int64_t offset, int64_t count, bool read_ahead)
{
    if (offset >= buffer->offset && offset + count <= buffer->offset + buffer->count)
        return 0;
    buffer->offset = offset;
    buffer->count = read_at(fd, buffer->bytes, read_ahead ? BUFFER_BYTES : count, offset);
    return buffer->count < 0 ? errno : buffer->count < count ? ENODATA : 0;
}

int npy_read(const struct npy_file *file, const struct array *array, struct box box, bool *rounded)
{
    const struct npy_header *header = &file->header;
    struct buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer)
        return ENOMEM;

    /* Walk the box in the file's order, a line along its fastest axis at a time. */
    int order[AXES] = {X, Y, Z};
    for (int i = 0; npy_transposed(file, array) && i < array->dims; i++)
        order[i] = array->dims - 1 - i;
    const int fast = order[0], middle = order[1], slow = order[2];
    const int64_t size = header->item_bytes, most = BUFFER_BYTES / size;
    const bool short_lines = array->shape[fast] * size < SHORT_LINE_BYTES;

    int error = 0;
    int64_t at[AXES];
    for (at[slow] = box.lo[slow]; at[slow] < box.hi[slow] && !error; at[slow]++)
        for (at[middle] = box.lo[middle]; at[middle] < box.hi[middle] && !error; at[middle]++)
            for (at[fast] = box.lo[fast]; at[fast] < box.hi[fast] && !error; at[fast] += most) {
                const int64_t line = at[slow] * array->shape[middle] + at[middle];
                const int64_t offset =
                    header->data_offset + (line * array->shape[fast] + at[fast]) * size;
                const int64_t count = min64(most, box.hi[fast] - at[fast]);
                error = fill(buffer, file->fd, offset, count * size, short_lines);
                if (!error)
                    convert(header, buffer->bytes + (offset - buffer->offset), count,
                            array->element, array_at(array, at[X], at[Y], at[Z]),
                            array_stride(array, fast), rounded);
            }
    free(buffer);
    return error;
}
