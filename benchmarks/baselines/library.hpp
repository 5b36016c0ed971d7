// A library as a careful one-off simulator would write it: an array of cards, shuffled only as far
// as it is drawn, with O'Neill's PCG32 generator and Lemire's bounded integers.
#pragma once
#include <cstdint>
#include <utility>

struct Pcg32 {
    uint64_t state = 0x853c49e6748fea9bULL;

    uint32_t next() {
        uint64_t old = state;
        state = old * 6364136223846793005ULL + 1442695040888963407ULL;
        uint32_t folded = ((old >> 18) ^ old) >> 27, turn = old >> 59;
        return (folded >> turn) | (folded << (-turn & 31));
    }

    uint32_t below(uint32_t bound) {
        uint64_t product = uint64_t(next()) * bound;
        if (uint32_t(product) < bound) {
            uint32_t uneven = -bound % bound;
            while (uint32_t(product) < uneven) product = uint64_t(next()) * bound;
        }
        return product >> 32;
    }
};

// Not int or char, which could alias the counters and keep them out of registers.
using Card = uint16_t;

struct Library {
    Pcg32 random;
    int size = 0, drawn = 0;
    Card cards[256];

    void add(Card kind, int copies) {
        while (copies--) cards[size++] = kind;
    }
    int left() const { return size - drawn; }
    void shuffle_back() { drawn = 0; }

    Card draw() {
        std::swap(cards[drawn], cards[drawn + random.below(left())]);
        return cards[drawn++];
    }
};
