// BrainTwist by shuffle-and-play. Arguments: Lotuses, Timetwisters, Braingeysers, games.
// Prints the share of games won and the seconds taken.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "library.hpp"

enum Kind : Card { LOTUS, TWISTER, GEYSER };
constexpr int THRESHOLD = 12, LETHAL = 35;

static bool wins(Library& library, int size) {
    library.size = size;
    library.shuffle_back();
    int mana = 0, twisters = 0, geysers = 0, draws = 8;
    for (;;) {
        while (draws--) {
            Card card = library.draw();
            mana += 3 * (card == LOTUS);
            twisters += card == TWISTER;
            geysers += card == GEYSER;
        }
        if (geysers && mana >= LETHAL) return true;
        draws = std::min(mana - (twisters ? 5 : 2), library.left());
        if (geysers && draws >= 1 && (!twisters || mana >= THRESHOLD)) {
            geysers--;
            mana -= draws + 2;
        } else if (twisters && mana >= 3) {
            // One Timetwister stays out of the shuffle, in the last place.
            if (library.size == size) {
                Card* cards = library.cards;
                std::swap(*std::find(cards, cards + size, TWISTER), cards[--library.size]);
            }
            library.shuffle_back();
            mana -= 3;
            twisters = geysers = 0;
            draws = 7;
        } else {
            return false;
        }
    }
}

int main(int, char** arguments) {
    Library library;
    for (Card kind : {LOTUS, TWISTER, GEYSER}) library.add(kind, std::atoi(arguments[1 + kind]));
    long games = std::atol(arguments[4]), won = 0;
    int size = library.size;
    auto start = std::chrono::steady_clock::now();
    for (long game = 0; game < games; game++) won += wins(library, size);
    std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::printf("%.9f %.6f\n", double(won) / games, taken.count());
}
