/* Short strings passed by value, so that messages can be put together without managing buffers. */
#ifndef PARLAB_LABEL_H
#define PARLAB_LABEL_H

#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

struct label {
    char text[256];
};

struct label label(const char *format, ...) PRINTF_LIKE(1);
/* Adds an item to a list, with a separator unless it is the first. */
void label_append(struct label *list, const char *separator, const char *item);

struct label size_label(const int64_t *size, int dims); /* 8192x4096 */
struct label bytes_label(double bytes);                 /* 1.50 GiB */
struct label seconds_label(double seconds);             /* 12.3 ms */
struct label rounded_label(double value);               /* 0.0123, 1.23, 1234 */
struct label exact_label(double value);                 /* reads back as the same double */

#endif
