//! PNG and JPEG files to pixels.

use crate::{MAX_FILE_BYTES, Pixels, check_area};
use fewest_words::{Words, words};
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};
use std::io::Cursor;

/// The pixels of a PNG or JPEG file, turned upright.
///
/// # Errors
/// If the file is damaged, or past [`MAX_FILE_BYTES`] or [`MAX_PIXELS`](crate::MAX_PIXELS).
pub fn decode(bytes: &[u8]) -> Result<Pixels, Words> {
    if bytes.len() > MAX_FILE_BYTES {
        let most = MAX_FILE_BYTES >> 20;
        return Err(words!(
            "the picture is larger than {most} MB",
            "图片超过了 {most} MB"
        ));
    }
    let damaged = |cause: ImageError| {
        words!(
            "the picture cannot be opened: {cause}",
            "图片无法打开：{cause}"
        )
    };
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    let decoder = reader
        .map_err(ImageError::from)
        .and_then(ImageReader::into_decoder);
    let mut decoder = decoder.map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_area(width as usize, height as usize)?;
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    Ok(Pixels {
        width: image.width() as usize,
        height: image.height() as usize,
        rgba: image.into_rgba8().into_raw(),
    })
}
