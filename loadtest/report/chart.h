// Draws charts as inline SVG. Their colours come from the classes of
// page_style.h.

#ifndef ISOSIGN_LOADTEST_REPORT_CHART_H_
#define ISOSIGN_LOADTEST_REPORT_CHART_H_

#include <string>
#include <vector>

namespace isosign::load {

// Makes any bytes safe as HTML text, and as the value of a quoted attribute.
std::string EscapeHtml(const std::string& text);

// The range, the scale and the labelled ticks of one axis.
struct Axis {
  struct Tick {
    double at;
    std::string label;
  };

  // Makes an axis with ticks at round numbers, from 0 to `max` or just past it.
  static Axis Linear(double max, std::string (*label)(double));
  // Makes an axis that covers the positive numbers from `min` to `max`.
  static Axis Logarithmic(double min, double max, std::string (*label)(double));
  // Makes an axis with labels at 0, 1, 2 and so on, with room for a bar around
  // each.
  static Axis Categories(const std::vector<std::string>& labels);

  // Returns the position of `value`, clamped between 0 at `low` and 1 at
  // `high`.
  double Fraction(double value) const;

  double low = 0;
  double high = 1;
  bool logarithmic = false;
  std::vector<Tick> ticks;
};

// A set of points that are drawn alike.
struct Series {
  enum class Mark { kLine, kDots, kLineAndDots, kBars };
  struct Point {
    double x;
    double y;
    // The tooltip of a dot or a bar.
    std::string tip;
  };

  // The name in the legend. A series with no name is left out of it.
  std::string name;
  // One of "blue", "amber" or "red".
  const char* colour;
  Mark mark;
  std::vector<Point> points;
};

struct Chart {
  // Returns the chart as a <figure>, with its caption and legend.
  std::string Html() const;

  std::string title;
  std::string note;
  std::string x_title;
  Axis x;
  Axis y;
  // The width of a bar, in the units of x.
  double bar_width = 0.7;
  // Later series are drawn on top.
  std::vector<Series> series;
};

}  // namespace isosign::load

#endif  // ISOSIGN_LOADTEST_REPORT_CHART_H_
