//! The list that `game.draw` returns.

use base::{Error, Result, refuse, within};
use games::drawing::{Colour, Figure, Shape};
use mlua::Value;
use serde::Deserialize;

use super::values::{MAX_COORDINATE, Paint, Point, Text, each, optional, point};
use crate::identifier::fit_for_records;
use crate::plain_data::{self, Converter};

const MAX_SHAPES: usize = 5000;
/// Text is this high unless it says, which suits a cell of a board.
const USUAL_TEXT_SIZE: f64 = 0.5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    shape: Kind,
    x: Option<f64>,
    y: Option<f64>,
    width: Option<f64>,
    height: Option<f64>,
    radius: Option<f64>,
    size: Option<f64>,
    #[serde(default)]
    points: Vec<Point>,
    text: Option<Text>,
    fill: Option<Paint>,
    stroke: Option<Paint>,
    thickness: Option<f64>,
    #[serde(rename = "move")]
    stands_for: Option<Text>,
    name: Option<Text>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Circle,
    Rectangle,
    Line,
    Polygon,
    Text,
}

pub fn read(returned: &Value, seats: &[Colour]) -> Result<Vec<Shape>> {
    let data = returned.is_table().then(|| Converter::for_drawings().convert(returned)).transpose();
    let Some(serde_json::Value::Array(list)) = data.map_err(|error| error.at("what `draw` returns"))? else {
        refuse!("`draw` must return a list of shapes, with no gaps")
    };
    if list.len() > MAX_SHAPES {
        refuse!("`draw` returned {} shapes, and may return {MAX_SHAPES} at most", list.len());
    }
    let read_one = |(data, number): (serde_json::Value, usize)| {
        let shape = plain_data::decode(data).and_then(|written| shape(written, seats));
        shape.map_err(|error| error.at(format!("shape {number} of `draw`")))
    };
    list.into_iter().zip(1..).map(read_one).collect()
}

fn shape(written: Written, seats: &[Colour]) -> Result<Shape> {
    let needed = |key: &str, value: Option<f64>, lowest: f64| {
        let value = value.ok_or_else(|| Error::input(format!("it needs a finite number as its `{key}`")))?;
        within(key, value, lowest..=MAX_COORDINATE).map(|()| value)
    };
    let x = || needed("x", written.x, -MAX_COORDINATE);
    let y = || needed("y", written.y, -MAX_COORDINATE);
    let points = |fewest: usize| {
        if written.points.len() < fewest {
            refuse!("it needs {fewest} `points` or more, as in {{ {{ 0, 0 }}, {{ 1, 2 }}, {{ 2, 0 }} }}");
        }
        each("points", written.points, point)
    };
    let figure = match written.shape {
        Kind::Circle => Figure::Circle { x: x()?, y: y()?, radius: needed("radius", written.radius, 0.0)? },
        Kind::Rectangle => Figure::Rectangle {
            x: x()?,
            y: y()?,
            width: needed("width", written.width, 0.0)?,
            height: needed("height", written.height, 0.0)?,
            radius: needed("radius", written.radius.or(Some(0.0)), 0.0)?,
        },
        Kind::Line => Figure::Line { points: points(2)? },
        Kind::Polygon => Figure::Polygon { points: points(3)? },
        Kind::Text => Figure::Text {
            x: x()?,
            y: y()?,
            size: needed("size", written.size.or(Some(USUAL_TEXT_SIZE)), 0.0)?,
            text: optional("text", written.text, Text::label)?
                .ok_or_else(|| Error::input("it needs `text`"))?,
        },
    };
    Ok(Shape {
        figure,
        fill: optional("fill", written.fill, |paint| paint.colour(seats))?,
        stroke: optional("stroke", written.stroke, |paint| paint.colour(seats))?,
        thickness: written.thickness.map(|width| needed("thickness", Some(width), 0.0)).transpose()?,
        stands_for: optional("move", written.stands_for, Text::label)?.map(|name| fit_for_records(&name)),
        name: optional("name", written.name, Text::label)?,
    })
}
