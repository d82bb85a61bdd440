//! A screenshot that the page has decoded, read for the painter with all its doubts.

use super::Reply;
use crate::{Error, Lang, Screenshot, words};
use base64::prelude::{BASE64_STANDARD, Engine};
use fewest_screenshot::{Pixels, Rect};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
pub struct Shot {
    game: String,
    width: usize,
    height: usize,
    /// RGBA, in base64.
    pixels: String,
    #[serde(rename = "box")]
    frame: Option<[usize; 4]>,
    size: Option<(usize, usize)>,
}

pub fn read(shot: Shot, lang: Lang) -> Result<Reply, Error> {
    let Shot {
        game,
        width,
        height,
        pixels,
        frame,
        size,
    } = shot;
    let rgba = (BASE64_STANDARD.decode(pixels)).map_err(|_| {
        Error::new(words!(
            "the pixels are not in base64",
            "像素不是 base64 编码的"
        ))
    })?;
    let how = Screenshot {
        game,
        frame,
        size,
        lang,
    };
    let reading = match how.read(&Pixels {
        width,
        height,
        rgba,
    })? {
        Ok(reading) => reading,
        Err(why) => {
            return Ok(Reply::json(
                &json!({ "found": false, "message": why.get(lang) }),
            ));
        }
    };
    let numbers = |it: &Rect| json!([it.x, it.y, it.width, it.height]);
    let places = reading
        .places
        .iter()
        .map(|line| Value::from_iter(line.iter().map(numbers)));
    let doubts = reading.doubts.iter().map(|it| {
        let [message, zh] = [Lang::En, Lang::Zh].map(|lang| it.message.get(lang));
        json!({ "places": it.places, "message": message, "zh": zh })
    });
    Ok(Reply::json(&json!({
        "found": true,
        "start": reading.start,
        "capacities": reading.capacities(),
        "rows": reading.rows,
        "colours": Value::from_iter(reading.css_colours()),
        "box": numbers(&reading.frame()),
        "places": Value::from_iter(places),
        "doubts": Value::from_iter(doubts),
    })))
}
