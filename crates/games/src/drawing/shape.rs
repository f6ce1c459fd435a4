//! Plain shapes, of which a game can make any picture. `x` runs to the right and `y` downwards.

use serde::Serialize;

use super::colour::Colour;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "DrawnShape"))]
pub struct Shape {
    #[serde(flatten)]
    pub figure: Figure,
    pub fill: Option<Colour>,
    pub stroke: Option<Colour>,
    /// The width of the stroke.
    pub thickness: Option<f64>,
    /// The name of the move that a click on it makes, while that is legal.
    #[serde(rename = "move")]
    pub stands_for: Option<String>,
    /// What a screen reader calls it.
    pub name: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "shape", rename_all = "lowercase")]
pub enum Figure {
    Circle {
        x: f64,
        y: f64,
        radius: f64,
    },
    /// From its top left corner. `radius` rounds the corners.
    Rectangle {
        x: f64,
        y: f64,
        width: f64,
        height: f64,
        radius: f64,
    },
    Line {
        points: Vec<[f64; 2]>,
    },
    Polygon {
        points: Vec<[f64; 2]>,
    },
    /// Around its middle. `size` is the height of a line.
    Text {
        x: f64,
        y: f64,
        size: f64,
        text: String,
    },
}

impl Figure {
    pub(crate) fn filled(self, colour: &str) -> Shape {
        let fill = Some(Colour::of(colour));
        Shape { figure: self, fill, stroke: None, thickness: None, stands_for: None, name: None }
    }
}
