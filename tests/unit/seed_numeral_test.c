/* The seed reader's doubles against the C library's: the same value, and the same answer to whether
 * the digits come back. */
#include "seed/numeral.h"

#include <math.h>

/* `text` has the form that "%e" prints. */
static void check(const char *text) {
    Numeral numeral;
    g_assert_cmpint(numeral_parse(text, strlen(text), (NumeralStyle){.point = '.'}, &numeral), ==,
                    KIND_NUMBER);
    double expected = g_ascii_strtod(text, NULL);
    if (numeral_double(&numeral) != expected)
        g_error("%s reads as %a, not %a", text, numeral_double(&numeral), expected);
    int fraction = (int)(strchr(text, 'e') - text) - 2;
    g_autofree char *printed = g_strdup_printf("%.*e", MAX(fraction, 0), expected);
    if (numeral_fits_double(&numeral) != g_str_equal(printed, text))
        g_error("%s prints as %s", text, printed);
}

static void test_edges(void) {
    const char *const edges[] = {"9.007199254740993e+15",
                                 "9.007199254740992e+15",
                                 "9.999999999999999e+22",
                                 "1.0000000000000000e+23",
                                 "1.0000000000000000e-01",
                                 "1.000000000000000e-06",
                                 "1.0000000000000000e-06",
                                 "1e+23",
                                 "4.9e-324",
                                 "3e-324",
                                 "1.7976931348623157e+308",
                                 "1.8e+308",
                                 "1.23456789012345e-310",
                                 "1e-400",
                                 "9.223372036854775808e+18",
                                 "9.999999999999999999e+18"};
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++)
        check(edges[i]);
}

/* Digits that came from a double, from halfway between two, and from neither. */
static void test_random(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < (g_test_slow() ? 20000000 : 100000); round++) {
        int range = round % 5 ? 25 : 300, digits = g_rand_int_range(random, 13, 22);
        double value =
            g_rand_double_range(random, 1, 10) * pow(10, g_rand_int_range(random, -range, range));
        long double step = nextafter(value, INFINITY) - value;
        long double share = round % 3 == 2 ? g_rand_double(random) : round % 3 * 0.5;
        char text[64];
        g_snprintf(text, sizeof text, "%.*Le", digits, value + step * share);
        check(text);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/seed/numeral/edges", test_edges);
    g_test_add_func("/seed/numeral/random", test_random);
    return g_test_run();
}
