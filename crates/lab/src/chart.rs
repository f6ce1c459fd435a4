//! Line charts as SVG.

use arena::stats::Estimate;
use base::text::escape_xml;

const LEFT: f64 = 64.0;
const TOP: f64 = 44.0;
const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 340.0;
const BOTTOM: f64 = TOP + HEIGHT;
const LEGEND_ROW: f64 = 20.0;
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"];

/// Round numbers that cover a range, about five of them.
pub fn ticks(low: f64, high: f64) -> Vec<f64> {
    let rough = ((high - low) / 6.0).max(1e-6 * high.abs().max(1e-3));
    let unit = libm::exp10(libm::log10(rough).floor());
    let step = [1.0, 2.0, 5.0]
        .map(|lead| lead * unit)
        .into_iter()
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * unit);
    let first = (low / step).floor() as i64;
    (first..=((high / step).ceil() as i64).max(first + 1)).map(|tick| tick as f64 * step).collect()
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!("<text x='{x:.1}' y='{y:.1}' text-anchor='{anchor}'>{}</text>\n", escape_xml(words))
}

pub struct Chart {
    body: String,
    range: (f64, f64),
    lines: usize,
}

impl Chart {
    /// The scale covers `values`. Each mark is a share of the width, with its label.
    pub fn new(
        title: &str,
        values: impl Iterator<Item = f64> + Clone,
        marks: impl Iterator<Item = (f64, String)>,
        caption: &str,
    ) -> Self {
        let levels =
            ticks(values.clone().reduce(f64::min).unwrap_or(0.0), values.reduce(f64::max).unwrap_or(1.0));
        let mut chart = Self {
            body: text(LEFT, 24.0, "start", title),
            range: (levels[0], levels[levels.len() - 1]),
            lines: 0,
        };
        for level in levels {
            chart.body += &format!("<path d='M{LEFT} {:.1}h{WIDTH}' stroke='#ddd'/>\n", chart.y(level));
            chart.body += &text(LEFT - 8.0, chart.y(level) + 4.0, "end", &(level as f32).to_string());
        }
        chart.body.extend(
            marks.map(|(across, label)| text(LEFT + WIDTH * across, BOTTOM + 20.0, "middle", &label)),
        );
        chart.body += &text(LEFT + WIDTH / 2.0, BOTTOM + 40.0, "middle", caption);
        chart
    }

    fn y(&self, value: f64) -> f64 {
        let (low, high) = self.range;
        BOTTOM - HEIGHT * (value.clamp(low, high) - low) / (high - low)
    }

    fn points(&self, values: impl ExactSizeIterator<Item = f64>) -> Vec<String> {
        let steps = (values.len().max(2) - 1) as f64;
        values
            .enumerate()
            .map(|(at, value)| format!("{:.1},{:.1} ", LEFT + WIDTH * at as f64 / steps, self.y(value)))
            .collect()
    }

    /// Evenly spaced values, within a band if they have intervals.
    pub fn line(&mut self, name: &str, values: &[f64], band: Option<&[Estimate]>) {
        let (colour, dashes) =
            (COLOURS[self.lines % COLOURS.len()], ["none", "6 3", "2 3"][self.lines / COLOURS.len() % 3]);
        let width = if values.len() > 100 { 1 } else { 2 };
        let pen = format!("fill='none' stroke='{colour}' stroke-width='{width}' stroke-dasharray='{dashes}'");
        if let Some(band) = band {
            let (low, high) = (
                self.points(band.iter().map(|point| point.low)),
                self.points(band.iter().map(|point| point.high)),
            );
            let outline: String = low.into_iter().chain(high.into_iter().rev()).collect();
            self.body += &format!("<polygon points='{outline}' fill='{colour}' opacity='0.12'/>\n");
        }
        self.body +=
            &format!("<polyline points='{}' {pen}/>\n", self.points(values.iter().copied()).concat());
        let row = BOTTOM + 64.0 + LEGEND_ROW * self.lines as f64;
        self.body += &(format!("<path d='M{LEFT} {}h24' {pen}/>\n", row - 4.0)
            + &text(LEFT + 32.0, row, "start", name));
        self.lines += 1;
    }

    pub fn finish(self) -> String {
        let size = format!("{} {}", LEFT + WIDTH + 48.0, BOTTOM + 64.0 + LEGEND_ROW * self.lines as f64);
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {size}' font-family='sans-serif' font-size='13'>\n\
             <rect width='100%' height='100%' fill='white'/>\n{}</svg>\n",
            self.body
        )
    }
}
