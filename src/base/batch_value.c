/* Reading single values out of a batch. */
#include "base/batch.h"

#include "base/calendar.h"
#include "base/text.h"

Int128 batch_integer(const ArrowArray *column, ColumnType type, int64_t row) {
    const void *values = column->buffers[1];
    Int128 wide;
    switch (batch_value_width(type)) {
    case 2:
        return ((const int16_t *)values)[row];
    case 4:
        return ((const int32_t *)values)[row];
    case 8:
        return ((const int64_t *)values)[row];
    default:
        /* Arrow aligns these to 8 bytes only. */
        memcpy(&wide, (const char *)values + row * sizeof wide, sizeof wide);
        return wide;
    }
}

static void append_decimal(GString *out, Int128 value, int scale) {
    char digits[DECIMAL_DIGIT_LIMIT + 8];
    char *end = digits + sizeof digits, *at = end;
    if (value < 0)
        g_string_append_c(out, '-');
    for (int written = 0; value || written <= scale; written++, value /= 10) {
        if (scale && written == scale)
            *--at = '.';
        *--at = (char)('0' + ABS((int)(value % 10)));
    }
    g_string_append_len(out, at, end - at);
}

void batch_append_text(GString *out, const ArrowArray *column, ColumnType type, int64_t row) {
    if (type.kind == TYPE_BOOLEAN) {
        g_string_append(out, batch_bit(column->buffers[1], row) ? "true" : "false");
    } else if (type.kind == TYPE_FLOAT) {
        text_append_double(out, ((const float *)column->buffers[1])[row]);
    } else if (type.kind == TYPE_DOUBLE) {
        text_append_double(out, ((const double *)column->buffers[1])[row]);
    } else if (column_type_is_numeric(type)) {
        append_decimal(out, batch_integer(column, type, row),
                       type.kind == TYPE_DECIMAL ? type.scale : 0);
    } else if (type.kind == TYPE_DATE) {
        calendar_append_date(out, (int64_t)batch_integer(column, type, row));
    } else if (type.kind == TYPE_TIMESTAMP || type.kind == TYPE_TIMESTAMPTZ) {
        calendar_append_timestamp(out, (int64_t)batch_integer(column, type, row));
        g_string_append(out, type.kind == TYPE_TIMESTAMPTZ ? "+00:00" : "");
    } else {
        size_t length;
        const char *bytes = batch_bytes(column, row, &length);
        g_string_append_len(out, bytes, (gssize)length);
    }
}
