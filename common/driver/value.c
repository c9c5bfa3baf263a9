#include "driver/value.h"

#include <inttypes.h>
#include <stddef.h>
#include <strings.h>

#include "driver/label.h"

static const char *take_parsed(number_parser *parse, const char *text, int64_t min, int64_t max,
                               int64_t *value)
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

const char *take_between(const char *text, int64_t min, int64_t max, int64_t *value)
{
    return take_parsed(parse_count, text, min, max, value);
}

const char *take_int(const char *text, int min, int max, int *value)
{
    int64_t wide = 0;
    const char *fault = take_between(text, min, max, &wide);
    *value = (int)wide;
    return fault;
}

const char *take_choice(const char *text, const char *const *names, unsigned *choice)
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

const char *append_word(struct list *list, const char *text)
{
    return append(list, text, (struct shape){0});
}

const char *append_between(struct list *list, number_parser *parse, const char *text, int64_t min,
                           int64_t max)
{
    struct shape number = {.dims = 1};
    const char *fault = take_parsed(parse, text, min, max, number.size);
    return fault ? fault : append(list, text, number);
}

const char *append_shape(struct list *list, const char *text)
{
    struct shape shape;
    const char *fault = parse_shape(text, &shape);
    return fault ? fault : append(list, text, shape);
}
