// The efficient agent on classic Expert, compiled, so that fit_efficient.py can afford its games.
//
// The scores are those of strategies/efficient.py, which tests/strategies/test_efficient.py checks.
// A guess is the least risky cell that holds no mine, so every game is won.
// It uses only + - * and /, which give the same bits on every machine.

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace {

constexpr int ROWS = 16, COLS = 30, MINES = 99;
constexpr int WIDTH = COLS + 2, SIZE = (ROWS + 2) * WIDTH;  // With a border.
constexpr int FIRST = WIDTH + 1, END = SIZE - FIRST;
constexpr int AROUND[] = {-WIDTH - 1, -WIDTH, -WIDTH + 1, -1, 1, WIDTH - 1, WIDTH, WIDTH + 1};
constexpr int SAFES_PER_PLAY = 40, REACH = 4;
constexpr long MOST_STEPS = 100000;  // Of counting, in one game. A harder board is given up.

struct Weights {  // In the order of the Python class.
  double shared_risk, site, site_isolated, site_flag, site_risk, site_hidden, site_unproven,
      site_decided, chord, chord_isolated, chord_any_rival, chord_best_rival, chord_site,
      chord_zero, chord_new_site, chord_shared_flag, chord_follow_up, chord_news, reveal_isolated,
      reveal_zero, reveal_site, reveal_follow_up, reveal_news, reveal_undecided, reveal_any_rival,
      reveal_rivals, reveal_ready_rival;
};

enum State : char { BORDER, OPEN, FLAGGED, MINE, SAFE, UNDECIDED };
template <class T> using Table = std::array<T, SIZE>;
using Counts = std::vector<double>;  // By the number of mines.
struct GivenUp {};

struct Play {
  double cell, score;  // A chord, if the cell is open. Doubles, for the caller's sake.
};

// Undecided cells that touch the same numbers.
struct Group {
  std::vector<int> cells, clues;
  Counts mines;  // Its mines, summed over the component's layouts.
};

// Groups that numbers link together.
struct Component {
  std::vector<Group> groups;
  Counts layouts;
};

Counts convolved(const Counts& a, const Counts& b) {
  Counts product(a.size() + b.size() - 1);
  for (size_t i = 0; i < a.size(); i++)
    if (a[i] > 0)
      for (size_t j = 0; j < b.size(); j++) product[i + j] += a[i] * b[j];
  return product;
}

// The board, and the exact risks of what can be seen of it.
class Game {
 public:
  Table<State> state{};
  Table<double> risk{};
  Table<int> unknowns{};  // The undecided neighbours.
  int clicks = 0, safe_left = ROWS * COLS - MINES;

  explicit Game(const char* mines) {
    for (int i = 0; i < ROWS * COLS; i++) {
      int cell = FIRST + i / COLS * WIDTH + i % COLS;
      state[cell] = UNDECIDED, is_mine[cell] = mines[i];
      for (int step : AROUND) unknowns[cell + step]++, lacks[cell + step] += mines[i];
    }
    number = lacks;
  }

  void click(int cell) {
    clicks++;
    if (state[cell] != OPEN) return open(cell);
    for (int step : AROUND) {
      if (state[cell + step] == MINE) state[cell + step] = FLAGGED, clicks++;
      open(cell + step);
    }
  }

  int guess() const {
    int best = 0;
    for (int cell = FIRST; cell < END; cell++)
      if (state[cell] == UNDECIDED && !is_mine[cell] && (!best || cost(cell) < cost(best)))
        best = cell;
    return best;
  }

  void analyze() {
    if (!has_news) return;
    for (bool found = true; found;) {
      found = false;
      for (int cell = FIRST; cell < END; cell++)
        if (is_clue(cell) && (lacks[cell] == 0 || lacks[cell] == unknowns[cell])) {
          for (int step : AROUND) decide(cell + step);
          found = true;
        }
    }
    Table<bool> seen{};
    std::vector<const Component*> parts;
    for (int cell = FIRST; cell < END; cell++)
      if (is_clue(cell) && !seen[cell]) parts.push_back(&component_at(cell, seen));
    std::vector<int> interior;
    for (int cell = FIRST; cell < END; cell++)
      if (state[cell] == UNDECIDED && !seen[cell]) interior.push_back(cell);
    combine(parts, interior);
    has_news = false;
  }

 private:
  Table<bool> is_mine{};
  Table<int> number{}, lacks{};  // The mines around a cell: all, and those still undecided.
  int mines_left = MINES;
  long steps = 0;
  bool has_news = true;
  std::map<std::vector<int>, Component> counted;

  bool is_clue(int cell) const { return state[cell] == OPEN && unknowns[cell]; }
  double cost(int cell) const { return risk[cell] + 1e-6 * unknowns[cell]; }

  // Only a guess, or a cell that is proven, comes here. So the truth may say which it is.
  void decide(int cell) {
    if (state[cell] != UNDECIDED) return;
    state[cell] = is_mine[cell] ? MINE : SAFE, risk[cell] = is_mine[cell];
    mines_left -= is_mine[cell], has_news = true;
    for (int step : AROUND) unknowns[cell + step]--, lacks[cell + step] -= is_mine[cell];
  }

  void open(int cell) {
    decide(cell);
    if (state[cell] != SAFE) return;
    state[cell] = OPEN, safe_left--, has_news |= unknowns[cell] > 0;
    if (number[cell] == 0)
      for (int step : AROUND) open(cell + step);
  }

  const Component& component_at(int start, Table<bool>& seen) {
    std::vector<int> members{start};
    seen[start] = true;
    for (size_t i = 0; i < members.size(); i++)
      for (int step : AROUND) {
        int near = members[i] + step;
        if (!seen[near] && state[near] == (state[members[i]] == OPEN ? UNDECIDED : OPEN))
          seen[near] = true, members.push_back(near);
      }
    auto [entry, is_new] = counted.try_emplace(members);
    Component& part = entry->second;
    if (!is_new) return part;
    int cells = 0;
    for (int cell : members) {
      if (state[cell] == OPEN) continue;
      std::vector<int> clues;
      for (int step : AROUND)
        if (state[cell + step] == OPEN) clues.push_back(cell + step);
      auto same = [&](const Group& group) { return group.clues == clues; };
      auto group = std::find_if(part.groups.begin(), part.groups.end(), same);
      if (group == part.groups.end()) group = part.groups.insert(group, {{}, clues, {}});
      group->cells.push_back(cell), cells++;
    }
    part.layouts.resize(cells + 1);
    for (Group& group : part.groups) group.mines.resize(cells + 1);
    count(part, 0, 0, 1);
    while (part.layouts.back() == 0) part.layouts.pop_back();
    return part;
  }

  // Tries each number of mines in each group. Returns nothing, and adds to the component's counts.
  void count(Component& part, size_t at, int mines, double ways) {
    if (++steps > MOST_STEPS) throw GivenUp{};
    if (at == part.groups.size()) {
      part.layouts[mines] += ways;
      for (size_t i = 0; i < at; i++) part.groups[i].mines[mines] += ways * chosen[i];
      return;
    }
    const Group& group = part.groups[at];
    int size = group.cells.size(), least = 0, most = size;
    for (int clue : group.clues) {
      unknowns[clue] -= size;
      least = std::max(least, lacks[clue] - unknowns[clue]), most = std::min(most, lacks[clue]);
    }
    for (int here = 0; here <= most; ways = ways * (size - here) / (here + 1), here++) {
      if (here < least) continue;
      chosen[at] = here;
      for (int clue : group.clues) lacks[clue] -= here;
      count(part, at + 1, mines + here, ways);
      for (int clue : group.clues) lacks[clue] += here;
    }
    for (int clue : group.clues) unknowns[clue] += size;
  }
  Table<int> chosen{};

  void combine(const std::vector<const Component*>& parts, const std::vector<int>& interior) {
    std::vector<Counts> before{{1}};
    for (auto part : parts) before.push_back(convolved(before.back(), part->layouts));
    // after[m]: the ways to fill all that is not yet visited, once m mines are spent.
    int free = interior.size(), most = before.back().size() - 1;
    Counts after(most + 1);
    double ways = 1, total = 0, inside = 0;
    for (int here = std::max(0, mines_left - most); here <= std::min(free, mines_left); here++) {
      after[mines_left - here] = ways;
      total += ways * before.back()[mines_left - here];
      inside += ways * before.back()[mines_left - here] * here;
      ways = ways * (free - here) / (here + 1);
    }
    rate(interior, inside / total);
    for (int i = parts.size() - 1; i >= 0; i--) {
      const Counts& layouts = parts[i]->layouts;
      Counts others(layouts.size()), earlier(before[i].size());
      for (size_t own = 0; own < layouts.size(); own++)
        for (size_t spent = 0; layouts[own] > 0 && spent < earlier.size(); spent++) {
          others[own] += before[i][spent] * after[spent + own];
          earlier[spent] += layouts[own] * after[spent + own];
        }
      for (const Group& group : parts[i]->groups) {
        double mines = 0;
        for (size_t own = 0; own < others.size(); own++) mines += group.mines[own] * others[own];
        rate(group.cells, mines / total);
      }
      after = earlier;
    }
  }

  void rate(const std::vector<int>& cells, double mines) {
    for (int cell : cells) {
      risk[cell] = mines / cells.size();
      if (mines == 0 || risk[cell] > 1 - 1e-12) decide(cell);
    }
  }
};

double logistic(double x) {
  double power = 1;  // Of e, by a series and by squaring.
  for (int n = 6; n > 0; n--) power = 1 + power * x * (-1.0 / 128 / n);
  for (int n = 0; n < 7; n++) power *= power;
  return 1 / (1 + power);
}

// Forecast and the scores, with the names that they have in Python.
class Forecast {
 public:
  Forecast(const Game& game, const Weights& weights) : game(game), w(weights) {
    clear.fill(1);
    for (int cell = FIRST; cell < END; cell++) {
      double risk = game.risk[cell];
      clear[cell] = risk == 1 ? 0 : std::max(0.0, 1 - risk - w.shared_risk * risk * risk);
    }
    for (int cell = FIRST; cell < END; cell++) {
      zero[cell] = game.state[cell] >= SAFE ? 1 - game.risk[cell] : 0;
      for (int step : AROUND) zero[cell] *= clear[cell + step];
    }
    for (int cell = FIRST; cell < END; cell++) {
      if (game.state[cell] == MINE) appeal_from[cell] = w.site_flag;
      if (game.state[cell] < SAFE) continue;
      isolated[cell] = 1 - game.risk[cell];
      for (int step : AROUND) isolated[cell] *= 1 - zero[cell + step];
      appeal_from[cell] = w.site_isolated * isolated[cell] + w.site_risk * game.risk[cell];
    }
    known_chorded.fill(-1);
  }

  double reveal_score(int cell) {
    double rivals = 0, no_rival = 1, ready_rival = 0;
    for (int step : AROUND) {
      double rival = chorded(cell + step);
      rivals += rival, no_rival *= 1 - rival;
      if (game.state[cell + step] != UNDECIDED && !game.unknowns[cell + step])
        ready_rival = std::max(ready_rival, rival);
    }
    return w.reveal_isolated * isolated[cell] + w.reveal_zero * zero[cell] +
           w.reveal_site * chorded(cell) + w.reveal_follow_up * follow_up(cell, 0) +
           w.reveal_news * (game.unknowns[cell] > 0) + w.reveal_undecided * game.unknowns[cell] +
           w.reveal_any_rival * (1 - no_rival) + w.reveal_rivals * rivals +
           w.reveal_ready_rival * ready_rival;
  }

  double chord_score(int number) {
    double score = w.chord + w.chord_site * chorded(number);
    double best_rival = 0, no_zero = 1, best_follow_up = 0;
    bool news = false;
    for (int step : AROUND) {
      int cell = number + step;
      if (game.state[cell] == MINE) {
        score -= 1;
        for (int next : AROUND) score += w.chord_shared_flag * chorded_after(cell + next, number);
      }
      if (game.state[cell] != SAFE) continue;
      double no_rival = 1;
      for (int next : AROUND)
        if (cell + next != number) {
          no_rival *= 1 - chorded(cell + next);
          best_rival = std::max(best_rival, chorded(cell + next));
        }
      score += isolated[cell] * (w.chord_isolated + w.chord_any_rival * (1 - no_rival));
      score += w.chord_new_site * chorded_after(cell, number);
      no_zero *= 1 - zero[cell], news |= game.unknowns[cell] > 0;
      best_follow_up = std::max(best_follow_up, follow_up(cell, number));
    }
    return score + w.chord_best_rival * best_rival + w.chord_zero * (1 - no_zero) +
           w.chord_follow_up * best_follow_up + w.chord_news * news;
  }

  static int distance(int a, int b) {
    return std::max(std::abs(a / WIDTH - b / WIDTH), std::abs(a % WIDTH - b % WIDTH));
  }

 private:
  const Game& game;
  const Weights& w;
  Table<double> clear, zero{}, isolated{}, appeal_from{}, known_chorded;

  // In these, `number` is the cell of a chord that is made first, or 0 for none.
  static bool is_done(int cell, int number) { return number && distance(cell, number) == 1; }

  double chorded(int site) {
    if (known_chorded[site] < 0) known_chorded[site] = chorded_after(site, 0);
    return known_chorded[site];
  }

  double chorded_after(int site, int number) const {
    State state = game.state[site];
    if (site == number || (state != OPEN && state < SAFE)) return 0;
    double appeal = w.site + w.site_unproven * (state == UNDECIDED) +
                    w.site_hidden * (state != OPEN && !is_done(site, number)) +
                    w.site_decided * !game.unknowns[site];
    for (int step : AROUND)
      if (!is_done(site + step, number)) appeal += appeal_from[site + step];
    return (1 - game.risk[site]) * logistic(appeal);
  }

  double follow_up(int cell, int number) const {
    double saving = -1, chance = 1;
    for (int step : AROUND) {
      int near = cell + step;
      if (game.state[near] < MINE || is_done(near, number)) continue;
      if (game.state[near] == MINE) saving -= 1;
      else saving += isolated[near] / (1 - game.risk[near]), chance *= clear[near];
    }
    return saving > 0 ? saving * chance : 0;
  }
};

std::vector<Play> turn(Game& game, const Weights& weights) {
  game.analyze();
  Forecast forecast(game, weights);
  std::vector<Play> plays, chosen;
  Table<char> safes_beside{};
  for (int cell = FIRST; cell < END; cell++)
    if (game.state[cell] == SAFE) {
      plays.push_back({double(cell), forecast.reveal_score(cell)});
      for (int step : AROUND) safes_beside[cell + step]++;
    }
  if (plays.empty()) return {{double(game.guess()), 0}};
  size_t count = 1 + plays.size() / SAFES_PER_PLAY;
  for (int cell = FIRST; cell < END; cell++)
    if (safes_beside[cell] > 1 && game.state[cell] == OPEN && !game.unknowns[cell]) {
      int flags = 0;
      for (int step : AROUND) flags += game.state[cell + step] == MINE;
      if (safes_beside[cell] >= flags) plays.push_back({double(cell), forecast.chord_score(cell)});
    }
  while (chosen.size() < count && !plays.empty()) {
    auto is_worse = [](Play a, Play b) { return a.score < b.score; };
    Play best = *std::max_element(plays.begin(), plays.end(), is_worse);
    auto is_near = [&](Play play) { return Forecast::distance(play.cell, best.cell) <= REACH; };
    plays.erase(std::remove_if(plays.begin(), plays.end(), is_near), plays.end());
    chosen.push_back(best);
  }
  return chosen;
}

}  // namespace

// Returns the clicks that clear a board, or 0 if it was given up. `mines` has a byte for each cell.
// Each play goes into `record` as its row, its column, its score and its place in its turn.
extern "C" int clicks(const char* mines, const Weights* weights, double* record) try {
  Game game(mines);
  while (game.safe_left) {
    int place = 0;
    for (Play play : turn(game, *weights)) {
      int cell = play.cell;
      game.click(cell);
      if (!record) continue;
      *record++ = cell / WIDTH - 1, *record++ = cell % WIDTH - 1;
      *record++ = play.score, *record++ = place++;
    }
  }
  return game.clicks;
} catch (GivenUp) {
  return 0;
}
