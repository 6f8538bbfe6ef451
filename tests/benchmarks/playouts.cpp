// Weighted games from an Expert position, for close_calls.py, which needs millions of them.
// The library does not use this. Cells are indexes into the walled grid of core/grid.py.
//
// A simpler agent than the real one plays them: it searches no endgames, and looks ahead only on
// its first guess. That lowers every rival's result, but changes their differences little.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <unordered_map>
#include <vector>

using std::vector;

namespace {
constexpr int STRIDE = 31, SIZE = 18 * STRIDE + 1, MINES = 99;  // Expert.
constexpr int AROUND[] = {-STRIDE - 1, -STRIDE, -STRIDE + 1, -1, 1, STRIDE - 1, STRIDE, STRIDE + 1};
constexpr uint8_t UNKNOWN = 9, FLAG = 10, WALL = 12;
constexpr size_t MOST_SOLUTIONS = 200000;
struct TooComplex {};
using Counts = vector<double>;  // By the number of mines.

// The stand-in agent: what it trades against a cell's safety, and its effort on the first guess.
constexpr double NEIGHBOUR = 0.005, LOOSE_NEIGHBOUR = 0.006, DEFUSED = 0.56, NEXT_RISK = 0.9;
constexpr int LOOKS = 3;

uint64_t mix(uint64_t x) {  // The finalizer of SplitMix64.
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
}

struct Random {
    uint64_t state;
    double next() { return (mix(state += 0x9E3779B97F4A7C15) >> 11) * 0x1p-53; }
    int pick(const Counts& weights) {
        double ticket = 0;
        for (double weight : weights) ticket += weight;
        ticket *= next();
        int last = 0;
        for (size_t at = 0; at < weights.size() && ticket >= 0; at++)
            if (weights[at] > 0) ticket -= weights[last = at];
        return last;
    }
    void choose(vector<int> cells, int count, uint8_t* mine, bool value) {
        for (int at = 0; at < count; at++) {
            std::swap(cells[at], cells[at + int(next() * (cells.size() - at))]);
            mine[cells[at]] = value;
        }
    }
};

double log_choose(int n, int k) {
    static const auto table = [] {
        std::array<double, SIZE> logs;
        for (int n = 0; n < SIZE; n++) logs[n] = std::lgamma(n + 1);
        return logs;
    }();
    return table[n] - table[k] - table[n - k];
}

Counts product(const Counts& left, const Counts& right) {
    Counts both(left.size() + right.size() - 1);
    for (size_t a = 0; a < left.size(); a++)
        if (left[a])
            for (size_t b = 0; b < right.size(); b++) both[a + b] += left[a] * right[b];
    return both;
}

// What the player sees, with the single-number rules kept up to date.
struct View {
    std::array<uint8_t, SIZE> code{}, mine{};
    std::array<int8_t, SIZE> need{}, unknown{};
    int mines_left = MINES;
    uint64_t hash = 0;
    vector<int> pending;

    void set(int cell, int value) {
        code[cell] = value;
        hash += mix(16 * cell + value);
        if (value == FLAG)
            mines_left--;
        else
            need[cell] += value, pending.push_back(cell);
        for (int step : AROUND) {
            unknown[cell + step]--;
            need[cell + step] -= value == FLAG;
            if (code[cell + step] < UNKNOWN) pending.push_back(cell + step);
        }
    }
    void settle(int cell) {
        int number = 0;
        for (int step : AROUND) number += mine[cell + step];
        set(cell, mine[cell] ? FLAG : number);
    }
    void follow_numbers() {
        while (!pending.empty()) {
            int clue = pending.back();
            pending.pop_back();
            if (unknown[clue] && (!need[clue] || need[clue] == unknown[clue]))
                for (int step : AROUND)
                    if (code[clue + step] == UNKNOWN) settle(clue + step);
        }
    }
};

// Clues that share cells, and every way to give mines to their groups of like cells.
struct Component {
    struct Group {
        vector<int> cells, clues;
        int fewest = 9, most = 0;
        Counts mines;
    };
    vector<Group> groups;
    vector<uint8_t> solutions;  // A count for each group, one solution after another.
    Counts weights, ways;
    vector<int> totals, certain;

    Component(const View& view, const vector<int>& cells) : ways(cells.size() + 1) {
        for (int cell : cells) {
            vector<int> clues;
            for (int step : AROUND)
                if (view.code[cell + step] < UNKNOWN) clues.push_back(cell + step);
            auto same = std::find_if(groups.begin(), groups.end(),
                                     [&](auto& g) { return g.clues == clues; });
            if (same != groups.end())
                same->cells.push_back(cell);
            else
                groups.push_back({{cell}, clues, 9, 0, Counts(ways.size())});
        }
        auto need = view.need, room = view.unknown;
        vector<uint8_t> held(groups.size());
        list(0, 0, 1, held, need.data(), room.data());
        while (ways.size() > 1 && !ways.back()) ways.pop_back();
        for (auto& group : groups)
            if (!group.most || group.fewest == int(group.cells.size()))
                certain.insert(certain.end(), group.cells.begin(), group.cells.end());
    }

    void list(size_t at, int total, double weight, vector<uint8_t>& held, int8_t* need,
              int8_t* room) {
        if (at == groups.size()) {
            if (weights.size() == MOST_SOLUTIONS) throw TooComplex();
            solutions.insert(solutions.end(), held.begin(), held.end());
            weights.push_back(weight), totals.push_back(total), ways[total] += weight;
            for (size_t g = 0; g < at; g++) {
                groups[g].mines[total] += weight * held[g];
                groups[g].fewest = std::min<int>(groups[g].fewest, held[g]);
                groups[g].most = std::max<int>(groups[g].most, held[g]);
            }
            return;
        }
        int size = groups[at].cells.size(), low = 0, high = size;
        for (int clue : groups[at].clues) {
            room[clue] -= size;
            low = std::max(low, need[clue] - room[clue]), high = std::min<int>(high, need[clue]);
        }
        for (int mines = 0; mines <= high; weight *= (size - mines) / (mines + 1.0), mines++) {
            if (mines < low) continue;
            for (int clue : groups[at].clues) need[clue] -= mines;
            held[at] = mines;
            list(at + 1, total + mines, weight, held, need, room);
            for (int clue : groups[at].clues) need[clue] += mines;
        }
        for (int clue : groups[at].clues) room[clue] += size;
    }
};

std::unordered_map<uint64_t, Component> counted;  // By a hash of their clues and cells.

vector<const Component*> components_of(const View& view) {
    vector<const Component*> found;
    std::array<bool, SIZE> seen{};
    static vector<int> cells, stack;
    for (int first = 0; first < SIZE; first++) {
        if (!view.unknown[first] || view.code[first] >= UNKNOWN || seen[first]) continue;
        uint64_t key = 0;
        cells.clear(), stack = {first}, seen[first] = true;
        for (size_t at = 0; at < stack.size(); at++) {
            int clue = stack[at];
            key += mix(16 * clue + view.need[clue]);
            for (int step : AROUND)
                if (int cell = clue + step; view.code[cell] == UNKNOWN && !seen[cell]) {
                    seen[cell] = true, cells.push_back(cell), key += mix(16 * cell + UNKNOWN);
                    for (int on : AROUND)
                        if (view.code[cell + on] < UNKNOWN && !seen[cell + on])
                            seen[cell + on] = true, stack.push_back(cell + on);
                }
        }
        found.push_back(&counted.try_emplace(key, view, cells).first->second);
    }
    return found;
}

// Exact odds: the components and the untouched cells, joined through the mine total.
struct Odds {
    vector<const Component*> parts;
    vector<Counts> rest;  // For each part, the weight of all after it, by the mines used so far.
    vector<int> interior;
    double total;
    std::array<double, SIZE> risk{};
    std::array<const Component::Group*, SIZE> group_of{};

    Odds(const View& view, vector<const Component*> components)
        : parts(components), rest(parts.size() + 1) {
        size_t terms = 1;
        for (auto part : parts) {
            terms += part->ways.size() - 1;
            for (auto& group : part->groups)
                for (int cell : group.cells) group_of[cell] = &group;
        }
        for (int cell = 0; cell < SIZE; cell++)
            if (view.code[cell] == UNKNOWN && !group_of[cell]) interior.push_back(cell);
        for (int used = 0, room = interior.size(); used < int(terms); used++) {
            int left = view.mines_left - used;
            rest.back().push_back(left < 0 || left > room ? 0 : std::exp(log_choose(room, left)));
        }
        for (int p = parts.size() - 1; p >= 0; p--) {
            rest[p].resize(rest[p + 1].size() - parts[p]->ways.size() + 1);
            for (size_t k = 0; k < parts[p]->ways.size(); k++)
                if (double ways = parts[p]->ways[k])
                    for (size_t used = 0; used < rest[p].size(); used++)
                        rest[p][used] += ways * rest[p + 1][used + k];
        }
        total = rest[0][0];
        if (!total) return;
        double inside = 0;
        Counts before{1};
        for (size_t p = 0; p < parts.size(); p++) {
            for (size_t k = 0; k < parts[p]->ways.size(); k++) {
                if (!parts[p]->ways[k]) continue;
                double others = 0;
                for (size_t used = 0; used < before.size(); used++)
                    others += before[used] * rest[p + 1][used + k];
                for (auto& group : parts[p]->groups)
                    for (int cell : group.cells)
                        risk[cell] += group.mines[k] * others / total / group.cells.size();
            }
            before = product(before, parts[p]->ways);
        }
        for (size_t used = 0; used < terms; used++)
            inside += before[used] * rest.back()[used] * (view.mines_left - int(used));
        for (int cell : interior) risk[cell] = inside / total / interior.size();
    }

    // A uniform layout that moves few of the old mines, as in arena/redraw.py. With no cell to
    // spare (-1), it deals afresh.
    void redraw(View& view, int spared, Random rng) const {
        auto old = view.mine;
        uint8_t* mine = view.mine.data();
        for (bool done = false; !done;) {
            view.mine = old;
            int used = 0;
            for (size_t p = 0; p < parts.size(); p++) {
                const Component& part = *parts[p];
                Counts weights = part.ways;
                for (size_t k = 0; k < weights.size(); k++) weights[k] *= rest[p + 1][used + k];
                int mines = rng.pick(weights), had = 0;
                used += mines;
                bool hit = spared < 0;
                for (auto& group : part.groups)
                    for (int cell : group.cells) had += old[cell], hit |= cell == spared;
                if (had == mines && !hit) continue;
                weights = part.weights;
                for (size_t s = 0; s < weights.size(); s++) weights[s] *= part.totals[s] == mines;
                const uint8_t* held = &part.solutions[rng.pick(weights) * part.groups.size()];
                for (auto& group : part.groups) {
                    for (int cell : group.cells) mine[cell] = 0;
                    rng.choose(group.cells, *held++, mine, 1);
                }
            }
            int wanted = view.mines_left - used;
            if (spared >= 0 && !group_of[spared])
                wanted -= mine[spared] = rng.next() * interior.size() < wanted;
            if (spared >= 0 && mine[spared]) continue;
            vector<int> holding[2];
            for (int cell : interior)
                if (cell != spared) holding[old[cell]].push_back(cell);
            int more = wanted - int(holding[1].size());
            rng.choose(holding[more < 0], std::abs(more), mine, more > 0);
            done = true;
        }
    }
};

// The safety of the move after a safe guess, or almost nothing if the cell is dead.
double outlook(const View& view, int cell) {
    double layouts = 0, risked = 0;
    int outcomes = 0;
    for (int mines = 0; mines <= view.unknown[cell]; mines++) {
        View after = view;
        after.set(cell, mines - view.need[cell]);
        Odds odds(after, components_of(after));
        if (!odds.total) continue;
        double lowest = 0.5;
        int safes = 0;
        for (int at = 0; at < SIZE; at++)
            if (after.code[at] == UNKNOWN)
                odds.risk[at] ? lowest = std::min(lowest, odds.risk[at]) : safes++;
        outcomes++, layouts += odds.total,
            risked += odds.total * lowest / (1 << std::min(safes, 6));
    }
    return outcomes > 1 ? 1 - NEXT_RISK * risked / layouts : 1e-9;
}

std::unordered_map<uint64_t, int> guesses;  // Those made by looking ahead, by the view's hash.

// Take a forced pair. Or else rank the cells by safety, few neighbours and the pairs that they
// defuse, and look ahead from the first few. Returns -1 if the game is won.
int guess(const View& view, const Odds& odds, size_t looks) {
    std::array<double, SIZE> defused{};
    for (int cell = 0; cell < SIZE; cell++)
        for (int along : {1, STRIDE}) {
            if (view.code[cell] != UNKNOWN || view.code[cell + along] != UNKNOWN) continue;
            auto group = odds.group_of[cell];
            bool one_mine = group && group->most == 1;
            double chance = odds.risk[cell] * (one_mine ? 1 : 1 - odds.risk[cell]);
            int across = 1 + STRIDE - along, cells[8] = {cell, cell + along}, count = 2;
            for (int end : {cell - along, cell + 2 * along})
                for (int witness : {end - across, end, end + across}) {
                    if (view.code[witness] < UNKNOWN) chance = 0;
                    if (view.code[witness] != UNKNOWN) continue;
                    chance *= one_mine && odds.group_of[witness] == group ? 0 : odds.risk[witness];
                    cells[count++] = witness;
                }
            if (chance && one_mine && count == 2) return cell;
            while (count) defused[cells[--count]] += chance;
        }
    vector<std::pair<double, int>> ranked;
    for (int cell = 0; cell < SIZE; cell++) {
        if (view.code[cell] != UNKNOWN) continue;
        double score = 1 - odds.risk[cell] + DEFUSED * defused[cell];
        for (int step : AROUND)
            if (view.code[cell + step] == UNKNOWN)
                score -= NEIGHBOUR + LOOSE_NEIGHBOUR * !odds.group_of[cell + step];
        ranked.push_back({view.unknown[cell] ? -score : 1, cell});
    }
    if (ranked.empty()) return -1;
    looks = std::min(looks, ranked.size());
    std::partial_sort(ranked.begin(), ranked.begin() + looks, ranked.end());
    int best = ranked[0].second;
    double best_score = 0;
    for (size_t at = 0; at < looks && looks > 1; at++) {
        int cell = ranked[at].second;
        double hope = 1 - odds.risk[cell] + DEFUSED * defused[cell];
        if (hope > best_score)
            if (double score = hope * outlook(view, cell); score > best_score)
                best = cell, best_score = score;
    }
    return best;
}

// The weight of a game after a safe guess. Rivals that meet again share the rest, through `known`.
double play_out(View& view, const Odds& odds, int cell, uint64_t seed,
                std::unordered_map<uint64_t, double>& known, int looks) {
    if (view.mine[cell]) odds.redraw(view, cell, Random{mix(seed + cell)});
    view.settle(cell);
    for (;;) {
        view.follow_numbers();
        auto parts = components_of(view);
        for (auto part : parts)
            for (int certain : part->certain) view.settle(certain);
        if (!view.pending.empty()) continue;
        if (known.count(view.hash)) return known[view.hash];
        Odds next(view, parts);
        uint64_t hash = view.hash;
        for (int at = 0; at < SIZE; at++)
            if (view.code[at] == UNKNOWN && (next.risk[at] == 0 || next.risk[at] > 1 - 1e-12))
                view.settle(at);
        if (view.hash != hash) continue;
        int chosen = guesses.count(hash) ? guesses[hash] : guess(view, next, looks);
        if (looks > 1) guesses[hash] = chosen;
        if (chosen < 0) return 1;
        double weight = (1 - next.risk[chosen]) * play_out(view, next, chosen, seed, known, 1);
        return known[hash] = weight;
    }
}
}  // namespace

// Add to each cell's total its weight in each game, and return how many games could be counted.
extern "C" int play_outs(const uint8_t* codes, const int* cells, int count, int games,
                         uint64_t seed, double* totals) try {
    View start;
    for (int cell = 0; cell < SIZE; cell++) {
        start.code[cell] = codes[cell] == WALL ? WALL : UNKNOWN;
        if (codes[cell] != WALL)
            for (int step : AROUND) start.unknown[cell + step]++;
    }
    for (int cell = 0; cell < SIZE; cell++)
        if (codes[cell] != UNKNOWN && codes[cell] != WALL)
            start.set(cell, codes[cell]), start.mine[cell] = codes[cell] == FLAG;
    start.pending.clear();
    counted.clear(), guesses.clear();
    Odds odds(start, components_of(start));
    int played = 0;
    for (int game = 0; game < games; game++) try {
            uint64_t game_seed = mix(mix(seed) + game);
            View dealt = start;
            odds.redraw(dealt, -1, Random{game_seed});
            std::unordered_map<uint64_t, double> known;
            Counts weights;
            for (int rival = 0; rival < count; rival++) {
                View view = dealt;
                weights.push_back(play_out(view, odds, cells[rival], game_seed, known, LOOKS));
            }
            for (int rival = 0; rival < count; rival++) totals[rival] += weights[rival];
            played++;
        } catch (TooComplex) {
        }
    return played;
} catch (TooComplex) {
    return 0;
}
