/* The scanner's steps that depend on the processor, once in plain C and once for each width of
 * vector. They all give the same results, and are inlined into one copy of the scanner each. */
#pragma once

#include "seed/scan.h"

#define INLINE static inline __attribute__((always_inline))

/* A bit for each of 64 bytes. */
typedef struct {
    uint64_t delimiters, quotes, feeds, returns, digits;
    uint64_t faint;   /* a space, a control character or not ASCII: may be padding */
    uint64_t foreign; /* NUL or not ASCII */
} Classes;

typedef Classes Classify(const char *text, ScanSyntax syntax);
/* Each bit becomes the parity of the bits up to it. */
typedef uint64_t RunningParity(uint64_t bits);
/* Writes `base` plus the position of each bit. It may write up to 16 entries more, which is cheaper
 * than a loop whose length the processor cannot predict. */
typedef void ListBits(uint32_t *out, uint64_t bits, uint32_t base);

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* These set the high bit of each byte that is below `bound`, or equals `byte`. */
INLINE uint64_t bytes_below(uint64_t word, uint8_t bound) {
    return ~(((word & EACH_BYTE(0x7F)) + EACH_BYTE(0x80 - bound)) | word);
}
INLINE uint64_t bytes_equal(uint64_t word, uint8_t byte) {
    return bytes_below(word ^ EACH_BYTE(byte), 1);
}

INLINE uint64_t high_bits(uint64_t word) {
    return (word & EACH_BYTE(0x80)) * UINT64_C(0x0002040810204081) >> 56;
}

INLINE Classes classify_portable(const char *text, ScanSyntax syntax) {
    Classes classes = {0};
    for (int at = 0; at < 64; at += 8) {
        uint64_t word = scan_word(text + at);
        classes.delimiters |= high_bits(bytes_equal(word, syntax.delimiter)) << at;
        classes.quotes |= high_bits(bytes_equal(word, syntax.quote)) << at;
        classes.feeds |= high_bits(bytes_equal(word, '\n')) << at;
        classes.returns |= high_bits(bytes_equal(word, '\r')) << at;
        classes.digits |= high_bits(bytes_below(word ^ EACH_BYTE('0'), 10)) << at;
        classes.faint |= high_bits(bytes_below(word, ' ' + 1) | word) << at;
        classes.foreign |= high_bits(bytes_below(word, 1) | word) << at;
    }
    return classes;
}

INLINE uint64_t running_parity_portable(uint64_t bits) {
#pragma GCC unroll 6
    for (int shift = 1; shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

INLINE void list_bits_portable(uint32_t *out, uint64_t bits, uint32_t base) {
    while (bits) {
#pragma GCC unroll 5
        for (int i = 0; i < 5; i++, bits &= bits - 1)
            *out++ = base + __builtin_ctzll(bits | UINT64_C(1) << 63);
    }
}

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt,pclmul")))
#define AVX512 __attribute__((target("avx512bw,avx512vbmi2,bmi,bmi2,popcnt,pclmul")))

AVX2 INLINE uint64_t join_bits(__m256i low, __m256i high) {
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}
AVX2 INLINE uint64_t bits_equal(__m256i low, __m256i high, char byte) {
    __m256i each = _mm256_set1_epi8(byte);
    return join_bits(_mm256_cmpeq_epi8(low, each), _mm256_cmpeq_epi8(high, each));
}
/* Bytes are signed here, so those that are not ASCII are below any character. */
AVX2 INLINE uint64_t bits_below(__m256i low, __m256i high, char bound) {
    __m256i each = _mm256_set1_epi8(bound);
    return join_bits(_mm256_cmpgt_epi8(each, low), _mm256_cmpgt_epi8(each, high));
}

AVX2 INLINE Classes classify_avx2(const char *text, ScanSyntax syntax) {
    __m256i low = _mm256_loadu_si256((const __m256i_u *)text);
    __m256i high = _mm256_loadu_si256((const __m256i_u *)(text + 32));
    __m256i zero_to_least = _mm256_set1_epi8(0x80 - '0');
    return (Classes){
        .delimiters = bits_equal(low, high, (char)syntax.delimiter),
        .quotes = bits_equal(low, high, (char)syntax.quote),
        .feeds = bits_equal(low, high, '\n'),
        .returns = bits_equal(low, high, '\r'),
        .digits = bits_below(_mm256_add_epi8(low, zero_to_least),
                             _mm256_add_epi8(high, zero_to_least), INT8_MIN + 10),
        .faint = bits_below(low, high, ' ' + 1),
        .foreign = bits_below(low, high, 1),
    };
}

AVX2 INLINE uint64_t running_parity_avx2(uint64_t bits) {
    return _mm_cvtsi128_si64(
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)bits), _mm_set1_epi8(-1), 0));
}

AVX512 INLINE Classes classify_avx512(const char *text, ScanSyntax syntax) {
    __m512i bytes = _mm512_loadu_si512(text);
    return (Classes){
        .delimiters = _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8((char)syntax.delimiter)),
        .quotes = _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8((char)syntax.quote)),
        .feeds = _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('\n')),
        .returns = _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('\r')),
        .digits = _mm512_cmplt_epu8_mask(_mm512_sub_epi8(bytes, _mm512_set1_epi8('0')),
                                         _mm512_set1_epi8(10)),
        .faint = _mm512_cmple_epi8_mask(bytes, _mm512_set1_epi8(' ')),
        .foreign = _mm512_cmple_epi8_mask(bytes, _mm512_setzero_si512()),
    };
}

AVX512 INLINE void list_bits_avx512(uint32_t *out, uint64_t bits, uint32_t base) {
    __m512i positions = _mm512_add_epi64(
        _mm512_set1_epi64(0x0706050403020100),
        _mm512_setr_epi64(0, EACH_BYTE(8), EACH_BYTE(16), EACH_BYTE(24), EACH_BYTE(32),
                          EACH_BYTE(40), EACH_BYTE(48), EACH_BYTE(56)));
    __m512i found = _mm512_maskz_compress_epi8(bits, positions);
    for (int left = __builtin_popcountll(bits);; out += 16) {
        __m512i wide = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(found));
        _mm512_storeu_si512(out, _mm512_add_epi32(wide, _mm512_set1_epi32((int)base)));
        if ((left -= 16) <= 0)
            break;
        found = _mm512_alignr_epi32(found, found, 4);
    }
}
#endif
