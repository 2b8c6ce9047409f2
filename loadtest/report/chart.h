// Plots as inline SVG. Their colours come from the classes of page_style.h.

#ifndef ISOSIGN_LOADTEST_REPORT_CHART_H_
#define ISOSIGN_LOADTEST_REPORT_CHART_H_

#include <string>
#include <vector>

namespace isosign::load {

// Makes any bytes safe as HTML text, and as the value of a quoted attribute.
std::string EscapeHtml(const std::string& text);

struct Axis {
  struct Tick {
    double at;
    std::string label;
  };

  // Round steps from 0 to `most` or just past it.
  static Axis Linear(double max, std::string (*label)(double));
  // Takes in the positive numbers from `least` to `most`.
  static Axis Logarithmic(double min, double max, std::string (*label)(double));
  // Labels at 0, 1, 2 and so on, with room for a bar around each.
  static Axis Categories(const std::vector<std::string>& labels);

  // From 0 at `low` to 1 at `high`, and no further.
  double Fraction(double value) const;

  double low = 0;
  double high = 1;
  bool logarithmic = false;
  std::vector<Tick> ticks;
};

struct Series {
  enum class Mark { kLine, kDots, kLineAndDots, kBars };
  struct Point {
    double x;
    double y;
    // Shown when the pointer rests on a dot or a bar.
    std::string tip;
  };

  // For the legend, which leaves out a series with no name.
  std::string name;
  // "blue", "amber" or "red".
  const char* colour;
  Mark mark;
  std::vector<Point> points;
};

struct Chart {
  // A <figure> with its caption and legend.
  std::string Html() const;

  std::string title;
  std::string note;
  std::string x_title;
  Axis x;
  Axis y;
  // In the units of x.
  double bar_width = 0.7;
  // Later ones are drawn on top.
  std::vector<Series> series;
};

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_REPORT_CHART_H_
