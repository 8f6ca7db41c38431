#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "report/findings_text.hpp"
#include "report/html.hpp"
#include "report/profile.hpp"
#include "support/markup.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

constexpr std::string_view kProfileStyle = R"(
.line > i { flex: 0 0 2.6rem; text-align: right; font-style: normal; font-weight: 600; }
.charts { display: flex; flex-wrap: wrap; gap: 0 2rem; } .charts figure { flex: 1 1 24rem; margin: 0; }
figcaption { font-weight: 600; margin: .8rem 0 .3rem; } .charts svg { font-size: 12px; }
.box { fill: none; stroke: currentColor; opacity: .45; } .fill { fill: #e8590c; opacity: .4; }
.roof { fill: none; stroke: currentColor; stroke-width: 2; } .grid { stroke: var(--line); } .dot { fill: #e8590c; }
table { border-collapse: collapse; margin: 1rem 0; } td, th { padding: .15rem 1.2rem .15rem 0; text-align: left; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .3rem 1rem; } dt { opacity: .65; } dd { margin: 0; }
)";

constexpr std::uint32_t kLinesOfContext = 3;

/// The lines that take time, with a few around them.
std::string heat_map(const KernelRun& run, const LaunchEstimate& launch) {
  std::map<std::string, std::map<std::uint32_t, double>> files;
  for (const auto& [place, share] : launch.lines) files[place.file][place.line] = share;
  std::string html;
  for (const auto& [file, shares] : files) {
    html += fmt::format("<p class=\"faint\">{}</p>\n", html_text(file));
    const std::vector<std::string> source = source_lines(file);
    bool was_shown = true;
    for (std::uint32_t number = 1; number <= source.size(); ++number) {
      const auto is_near = [&](std::uint32_t line) {
        const auto next = shares.lower_bound(line - std::min(line, kLinesOfContext));
        return next != shares.end() && next->first <= line + kLinesOfContext;
      };
      // One line takes no more room than the dots that would stand for it.
      const bool is_shown =
          is_near(number) || (was_shown && (number == source.size() || is_near(number + 1)));
      if (std::exchange(was_shown, is_shown) && !is_shown)
        html += "<div class=\"line faint\"><i></i><b></b>...</div>\n";
      if (!is_shown) continue;
      const double share = shares.contains(number) ? shares.at(number) : 0;
      html += fmt::format(
          "<div class=\"line\" style=\"background: rgb(232 89 12 / "
          "{:.2f})\"><i>{}</i><b>{}</b><span>{}</span></div>\n",
          0.6 * std::sqrt(share), share >= 0.005 ? percent(share) : "", number,
          html_text(source[number - 1]));
      for (const Finding& finding : run.inspection.findings) {
        if (finding.place.file == file && finding.place.line == number)
          html += finding_note(finding);
      }
    }
  }
  return html;
}

/// Each level is a box, filled as far as it is busy, under the bytes that go to it and from it.
std::string memory_chart(const LaunchEstimate& launch, Backend backend) {
  constexpr int kRow = 72;
  const std::vector<Traffic> levels = traffic_of(launch, backend);
  std::string shapes;
  int y = 0;
  for (const Traffic& each : levels) {
    shapes += fmt::format(
        "<text x=\"110\" y=\"{0}\" text-anchor=\"middle\">&#8593; {3} read</text><text x=\"330\" "
        "y=\"{0}\" text-anchor=\"middle\">&#8595; {4} written</text>"
        "<rect class=\"fill\" x=\"1\" y=\"{1}\" width=\"{5:.0f}\" height=\"40\"/><rect "
        "class=\"box\" x=\"1\" y=\"{1}\" width=\"438\" height=\"40\"/>"
        "<text x=\"10\" y=\"{2}\" font-weight=\"600\">{6}, {7} busy</text><text x=\"430\" "
        "y=\"{2}\" text-anchor=\"end\">{8}</text>\n",
        y + 20, y + 30, y + 54, in_bytes(static_cast<std::uint64_t>(each.read)),
        in_bytes(static_cast<std::uint64_t>(each.written)), 438 * std::min(1.0, each.busy),
        html_text(capitalised(each.level)), percent(each.busy), html_text(each.note));
    y += kRow;
  }
  return fmt::format(
      "<figure><figcaption>Memory, from the threads outwards</figcaption><svg role=\"img\" "
      "viewBox=\"0 0 440 {}\">{}</svg></figure>\n",
      y + 2, shapes);
}

/// Both axes go in powers of ten.
std::string roofline_chart(const Estimate& card, const LaunchEstimate& launch) {
  constexpr double kPlotLeft = 56;
  constexpr double kWidth = 370;
  constexpr double kBottom = 240;
  constexpr int kFirstPower = -2;
  constexpr int kDecades = 5;
  const RooflinePoint point(card, launch);
  if (point.operations == 0) return {};
  const int top = static_cast<int>(std::ceil(std::log10(point.peak * 1.2e-9)));
  const auto x_of = [&](double intensity) {
    return kPlotLeft +
           (kWidth * std::clamp((std::log10(intensity) - kFirstPower) / kDecades, 0.0, 1.0));
  };
  const auto y_of = [&](double rate) {
    return 10 + ((kBottom - 10) * std::clamp((top - std::log10(rate * 1e-9)) / kDecades, 0.0, 1.0));
  };
  std::string shapes;
  for (int i = 0; i <= kDecades; ++i) {
    const double intensity = std::pow(10.0, kFirstPower + i);
    const double rate = std::pow(10.0, top - i);
    shapes += fmt::format(
        "<path class=\"grid\" d=\"M{0:.0f} 10V{1}M{2} {3:.0f}h{4}\"/><text x=\"{0:.0f}\" y=\"{5}\" "
        "text-anchor=\"middle\">{6:g}</text>"
        "<text x=\"{7}\" y=\"{8:.0f}\" text-anchor=\"end\">{9:g}</text>\n",
        x_of(intensity), kBottom, kPlotLeft, y_of(rate * 1e9), kWidth, kBottom + 16, intensity,
        kPlotLeft - 6, y_of(rate * 1e9) + 4, rate);
  }
  const double intensity = point.bytes > 0 ? point.operations / point.bytes : INFINITY;
  const double x = x_of(intensity);
  shapes += fmt::format(
      "<path class=\"roof\" d=\"M{} {:.0f}L{:.0f} {:.0f}H{}\"/><circle class=\"dot\" cx=\"{:.0f}\" "
      "cy=\"{:.0f}\" r=\"5\"/>"
      "<text x=\"{:.0f}\" y=\"{:.0f}\" text-anchor=\"{}\">{}</text><text x=\"{}\" y=\"{}\" "
      "text-anchor=\"middle\">operations for each byte of the card's memory</text>",
      kPlotLeft, y_of(std::pow(10.0, kFirstPower) * card.peak_bandwidth),
      x_of(point.peak / card.peak_bandwidth), y_of(point.peak), kPlotLeft + kWidth, x,
      y_of(point.reached), x + (x > kWidth * 0.75 ? -9 : 9), y_of(point.reached) + 16,
      x > kWidth * 0.75 ? "end" : "start", html_text(launch.kernel), kPlotLeft + (kWidth / 2),
      kBottom + 34);
  return fmt::format(
      "<figure><figcaption>Roofline, in GFLOP/s</figcaption><svg role=\"img\" viewBox=\"0 0 440 "
      "282\">{}</svg></figure>\n",
      shapes);
}

std::string kernel_section(const KernelRun& run, const Estimate& card,
                           const LaunchEstimate& launch) {
  const Backend backend = run.device.backend;
  std::string html =
      fmt::format("<section><h2>{}: {}</h2>\n<p>{}{}. {}</p>\n", html_text(launch.kernel),
                  about(launch.seconds),
                  launch.count > 1 ? with_commas(launch.count) + " launches such as " : "",
                  html_text(launch.shape), html_prose(launch.reason));
  if (launch.lines.empty()) return html + "</section>\n";
  if (const std::string change = change_in_words(launch); !change.empty())
    html += fmt::format(
        "<div class=\"note advice\" style=\"margin-left: 0\"><p><b>The best change.</b> "
        "{}</p></div>\n",
        html_prose(change));
  return fmt::format(
      "{}{}<div "
      "class=\"charts\">{}{}</div>\n<dl><dt>Occupancy<dd>{}<dt>Roofline<dd>{}<dt>Sample<dd>{}</"
      "dl></section>\n",
      html, heat_map(run, launch), memory_chart(launch, backend), roofline_chart(card, launch),
      html_text(occupancy_in_words(launch, backend)), html_text(roofline_in_words(card, launch)),
      html_text(launch.sampled));
}

}  // namespace

std::string profile_html(const KernelRun& run) {
  std::string body;
  for (const Finding& finding : run.inspection.findings) body += finding_note(finding);
  if (run.estimates.empty()) return html_page(run.file, body + "<p>There is no estimate.</p>\n");
  const Estimate& card = run.estimates[0];
  body += fmt::format(
      "<p><b>{} on {}.</b> This is an estimate from a model of the card, and not a "
      "measurement.</p>\n",
      capitalised(about(card.seconds())), html_text(card.card_in_words()));
  if (run.measured_seconds)
    body += fmt::format("<p>Measured on this machine's {}: {}.</p>\n", html_text(run.device.name),
                        in_seconds(*run.measured_seconds));
  if (run.estimates.size() > 1) {
    body += "<table><tr><th>Card<th>Estimate<th>Bound<th>Occupancy\n";
    for (const Estimate& each : run.estimates) {
      const LaunchEstimate whole = each.whole();
      body += fmt::format("<tr><td>{}<td>{}<td>{}<td>{}\n", html_text(each.title),
                          about(whole.seconds), whole.bound, percent(whole.occupancy.share));
    }
    body += "</table>\n";
  }
  for (const LaunchEstimate& launch : card.by_kernel()) body += kernel_section(run, card, launch);
  return html_page(run.file, body, kProfileStyle);
}

}  // namespace lockstep
