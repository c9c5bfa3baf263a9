#include "driver/label.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct label label(const char *format, ...)
{
    struct label result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

void label_append(struct label *list, const char *separator, const char *item)
{
    *list = label("%s%s%s", list->text, list->text[0] ? separator : "", item);
}

struct label size_label(const int64_t *size, int dims)
{
    struct label result = {""};
    for (int axis = 0; axis < dims; axis++)
        label_append(&result, "x", label("%" PRId64, size[axis]).text);
    return result;
}

struct label rounded_label(double value)
{
    if (value >= 1e7 || value < 1)
        return label(value > 0 ? "%#.3g" : "%g", value);
    return label("%.*f", value < 10 ? 2 : value < 100 ? 1 : 0, value);
}

struct label bytes_label(double bytes)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (bytes < 1024)
        return label("%.0f B", bytes);
    int unit = 0;
    while ((bytes /= 1024) >= 1024 && unit + 1 < COUNT_OF(units))
        unit++;
    return label("%s %s", rounded_label(bytes).text, units[unit]);
}

struct label seconds_label(double seconds)
{
    if (seconds >= 1)
        return label("%s s", rounded_label(seconds).text);
    if (seconds >= 1e-3)
        return label("%s ms", rounded_label(seconds * 1e3).text);
    return label("%s us", rounded_label(seconds * 1e6).text);
}

struct label exact_label(double value)
{
    const struct label brief = label("%.15g", value);
    return strtod(brief.text, NULL) == value ? brief : label("%.17g", value);
}
