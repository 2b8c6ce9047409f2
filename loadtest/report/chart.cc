#include "loadtest/report/chart.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace isosign::load {
namespace {

// The size of the picture, and the plot's edges within it.
constexpr int kWidth = 520;
constexpr int kHeight = 260;
constexpr int kLeft = 62;
constexpr int kRight = kWidth - 28;
constexpr int kTop = 10;
constexpr int kBottom = kHeight - 44;

constexpr int kMaxIntervals = 6;

// Returns the smallest of 1, 2 and 5 times a power of ten that is not below
// `value`.
double RoundUp(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double digit : {1, 2, 5}) {
    if (digit * power >= value * (1 - 1e-9)) return digit * power;
  }
  return 10 * power;
}

class Plot {
 public:
  explicit Plot(const Chart& chart) : chart_(chart) {}

  std::string Svg() {
    DrawAxes();
    for (const Series& series : chart_.series) {
      absl::StrAppend(&svg_, "<g class=\"", series.colour, "\">");
      Draw(series);
      svg_ += "</g>\n";
    }
    return absl::StrFormat(
        "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">\n%s</svg>",
        kWidth, kHeight, EscapeHtml(chart_.title), svg_);
  }

 private:
  double X(double value) const {
    return kLeft + (kRight - kLeft) * chart_.x.Fraction(value);
  }
  double Y(double value) const {
    return kBottom - (kBottom - kTop) * chart_.y.Fraction(value);
  }

  void Text(double x, double y, const char* anchor, const std::string& text) {
    absl::StrAppendFormat(
        &svg_, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>\n", x,
        y, anchor, EscapeHtml(text));
  }

  void DrawAxes() {
    for (const auto& [at, label] : chart_.y.ticks) {
      absl::StrAppendFormat(&svg_, "<path class=\"grid\" d=\"M%d %.1fH%d\"/>",
                            kLeft, Y(at), kRight);
      Text(kLeft - 8, Y(at) + 4, "end", label);
    }
    for (const auto& [at, label] : chart_.x.ticks) {
      absl::StrAppendFormat(&svg_, "<path class=\"grid\" d=\"M%.1f %dv5\"/>",
                            X(at), kBottom);
      Text(X(at), kBottom + 19, "middle", label);
    }
    Text((kLeft + kRight) / 2.0, kHeight - 5, "middle", chart_.x_title);
  }

  void Draw(const Series& series) {
    using Mark = Series::Mark;
    if (series.mark == Mark::kLine || series.mark == Mark::kLineAndDots) {
      svg_ += "<polyline points=\"";
      for (const Series::Point& point : series.points) {
        absl::StrAppendFormat(&svg_, "%.1f,%.1f ", X(point.x), Y(point.y));
      }
      svg_ += "\"/>";
    }
    if (series.mark == Mark::kLine) return;
    const double radius = series.points.size() > 30 ? 2 : 3.5;
    for (const auto& [x, y, tip] : series.points) {
      const std::string title = "<title>" + EscapeHtml(tip) + "</title>";
      if (series.mark != Mark::kBars) {
        absl::StrAppendFormat(
            &svg_, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%g\">%s</circle>", X(x),
            Y(y), radius, title);
      } else if (y > 0) {
        const double left = X(x - chart_.bar_width / 2);
        // One failure among thousands of calls must still show.
        const double height = std::max(kBottom - Y(y), 2.0);
        absl::StrAppendFormat(&svg_,
                              "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" "
                              "height=\"%.1f\">%s</rect>",
                              left, kBottom - height,
                              X(x + chart_.bar_width / 2) - left, height,
                              title);
      }
    }
  }

  const Chart& chart_;
  std::string svg_;
};

}  // namespace

std::string EscapeHtml(const std::string& text) {
  return absl::StrReplaceAll(text, {{"&", "&amp;"},
                                    {"<", "&lt;"},
                                    {">", "&gt;"},
                                    {"\"", "&quot;"},
                                    {"'", "&#39;"}});
}

Axis Axis::Linear(double max, std::string (*label)(double)) {
  if (max <= 0) max = 1;
  const double spacing = RoundUp(max / kMaxIntervals);
  const int intervals = std::ceil(max / spacing - 1e-9);
  Axis axis{.high = intervals * spacing};
  for (int i = 0; i <= intervals; ++i) {
    axis.ticks.push_back({i * spacing, label(i * spacing)});
  }
  return axis;
}

Axis Axis::Logarithmic(double min, double max, std::string (*label)(double)) {
  // Over a wide range only the powers of ten have room.
  const bool wide = max > 200 * min;
  Axis axis{.logarithmic = true};
  double at = std::pow(10, std::floor(std::log10(min)));
  while (axis.ticks.size() < 2 || axis.high < max) {
    if (at <= min) axis.ticks.clear();
    axis.ticks.push_back({at, label(at)});
    axis.high = at;
    at = wide ? 10 * at : RoundUp(1.5 * at);
  }
  axis.low = axis.ticks.front().at;
  return axis;
}

Axis Axis::Categories(const std::vector<std::string>& labels) {
  Axis axis{.low = -0.5, .high = std::max<double>(labels.size(), 1) - 0.5};
  for (const std::string& label : labels) {
    axis.ticks.push_back({static_cast<double>(axis.ticks.size()), label});
  }
  return axis;
}

double Axis::Fraction(double value) const {
  value = std::clamp(value, low, high);
  return logarithmic ? std::log(value / low) / std::log(high / low)
                     : (value - low) / (high - low);
}

std::string Chart::Html() const {
  std::string legend;
  for (const Series& one : series) {
    if (one.name.empty()) continue;
    absl::StrAppend(&legend, "<span><i class=\"", one.colour, "\"></i>",
                    EscapeHtml(one.name), "</span>");
  }
  return absl::StrCat("<figure><figcaption><b>", EscapeHtml(title), "</b>",
                      legend, "</figcaption>\n", Plot(*this).Svg(), "<p>",
                      EscapeHtml(note), "</p></figure>\n");
}

}  // namespace isosign::load
