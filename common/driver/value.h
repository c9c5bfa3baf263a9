/* The values of options: numbers within bounds, choices, and lists. Each function takes one value
 * from the text, and returns what is wrong with it, or NULL. */
#ifndef PARLAB_VALUE_H
#define PARLAB_VALUE_H

#include "driver/number.h"

enum { MAX_LIST = 256 };

/* A value on the command line. A plain number is a shape of one dimension. */
struct value {
    const char *text;
    struct shape shape;
};

/* The values of an option that takes a comma list; none if it was not given. */
struct list {
    int count;
    struct value item[MAX_LIST];
};

const char *take_between(const char *text, int64_t min, int64_t max, int64_t *value);
const char *take_int(const char *text, int min, int max, int *value);
/* `names` ends with NULL. */
const char *take_choice(const char *text, const char *const *names, unsigned *choice);

typedef const char *number_parser(const char *text, uint64_t *number);
const char *append_between(struct list *list, number_parser *parse, const char *text, int64_t min,
                           int64_t max);
const char *append_word(struct list *list, const char *text);
const char *append_shape(struct list *list, const char *text);

#endif
