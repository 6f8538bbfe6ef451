// How many layouts each first move wins with perfect play. advice.py compiles and runs this.
//
// Input: the counts of layouts and of cells, then a row for each cell: 1 if it is asked for or
// else 0, and what it shows in each layout, which is a digit or 9 for a mine.
// Output: the wins of each cell. They are only an upper bound for a cell that is not asked for and
// is over 10% behind the best.

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

using Layouts = std::vector<int>;
using Cells = std::vector<int>;

struct Known {
    int wins;
    bool exact;  // Otherwise an upper bound.
};

static std::vector<std::string> shows;
static std::vector<uint64_t> keys;  // A set of layouts is known by the sum of their random keys.
static std::unordered_map<uint64_t, Known> memory;

static int best(const Layouts &layouts, const Cells &cells, int beat);

// The wins after opening a cell. A result of at most `beat` is only an upper bound.
static int after(int cell, const Layouts &layouts, const Cells &cells, int beat) {
    Layouts parts[10];
    for (int layout : layouts) parts[shows[cell][layout] - '0'].push_back(layout);
    int bound = layouts.size() - parts[9].size();
    std::sort(parts, parts + 9, [](auto &a, auto &b) { return a.size() > b.size(); });
    for (int at = 0; at < 9 && parts[at].size() > 1 && bound > beat; at++) {
        bound -= parts[at].size();
        bound += best(parts[at], cells, beat - bound);
    }
    return bound;
}

static int best(const Layouts &layouts, const Cells &cells, int beat) {
    uint64_t key = 0;
    for (int layout : layouts) key += keys[layout];
    auto known = memory.find(key);
    if (known != memory.end() && (known->second.exact || known->second.wins <= beat))
        return known->second.wins;

    Cells live;  // A cell that can show only one number never tells anything.
    std::vector<std::pair<int, int>> guesses;
    for (int cell : cells) {
        int mines = 0, numbers = 0;
        for (int layout : layouts) {
            mines += shows[cell][layout] == '9';
            numbers |= 1 << (shows[cell][layout] - '0');
        }
        if (__builtin_popcount(numbers & 511) > 1) {
            live.push_back(cell);
            guesses.push_back({mines, cell});
        }
    }
    std::sort(guesses.begin(), guesses.end());
    int most = 1;
    for (auto [mines, cell] : guesses) {
        int survivors = layouts.size() - mines;
        if (survivors <= std::max(most, beat)) {
            most = std::max(most, survivors);
            break;
        }
        most = std::max(most, after(cell, layouts, live, std::max(most, beat)));
        if (!mines) break;  // Opening a safe cell costs nothing.
    }
    memory[key] = {most, most > beat};
    return most;
}

int main() {
    int count, cell_count;
    std::cin >> count >> cell_count;
    std::mt19937_64 random;
    Layouts layouts;
    Cells cells;
    for (int layout = 0; layout < count; layout++) layouts.push_back(layout), keys.push_back(random());
    shows.resize(cell_count);
    std::vector<int> asked(cell_count);
    for (int cell = 0; cell < cell_count; cell++) {
        cells.push_back(cell);
        std::cin >> asked[cell] >> shows[cell];
    }
    int floor = best(layouts, cells, 0) * 0.9;
    for (int cell : cells) std::cout << after(cell, layouts, cells, asked[cell] ? 0 : floor) << "\n";
}
