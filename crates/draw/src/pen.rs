//! Writing SVG: points, paints that follow the theme, and the few shapes that pictures need.

use crate::Colour;
use crate::text::{plain, width};
use std::fmt::{self, Display, Write as _};
use std::ops::{Add, Mul, Sub};
use unicode_segmentation::UnicodeSegmentation;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

pub(crate) const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    /// The same direction, one unit long.
    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(f64::EPSILON))
    }

    /// A quarter turn anticlockwise on the page.
    pub fn turned(self) -> Self {
        point(self.y, -self.x)
    }

    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// The greater of each coordinate.
    pub fn max(self, other: Self) -> Self {
        point(self.x.max(other.x), self.y.max(other.y))
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

impl Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", short(self.x), short(self.y))
    }
}

/// Rounded to a precision that no eye can fault, to keep files small.
pub(crate) fn short(value: f64) -> f64 {
    (value * 10.0).round() / 10.0 + 0.0
}

/// Points along a curve from `from` to `to` whose middle lies `bulge` off the straight line.
pub(crate) fn arc(from: Point, to: Point, bulge: Point) -> Vec<Point> {
    const PIECES: u8 = 10;
    let shares = (0..=PIECES).map(|piece| f64::from(piece) / f64::from(PIECES));
    let along = |share: f64| from.towards(to, share) + bulge * (4.0 * share * (1.0 - share));
    shares.map(along).collect()
}

/// The colours of the page that a picture is drawn on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theme {
    /// An SVG follows its reader's setting; other formats are light.
    #[default]
    Auto,
    Light,
    Dark,
}

/// A colour that depends on the theme. Pieces keep theirs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Tone {
    Paper,
    Ink,
    Faint,
    Rule,
    Slab,
    Hollow,
    Water,
    Land,
    Accent,
    Wall,
}

/// Each tone's class, and its light and dark colours, in the order of [`Tone`].
const TONES: [(&str, &str, &str); 10] = [
    ("paper", "#ffffff", "#1b1f26"),
    ("ink", "#23272e", "#e9ecf1"),
    ("faint", "#68717d", "#9aa4b2"),
    ("rule", "#c5cbd3", "#4a5361"),
    ("slab", "#d9c29a", "#4b5565"),
    ("hollow", "#f3e8d0", "#697587"),
    ("water", "#bfe2f7", "#1f4a6b"),
    ("land", "#e2edcf", "#35452f"),
    ("accent", "#d55e00", "#f5a13d"),
    ("wall", "#6b5d52", "#2f3743"),
];

impl Theme {
    /// Shapes carry their light colours, so only a dark page needs a style sheet.
    fn style(self) -> String {
        let rule = |(name, _, dark): &(&str, &str, &str)| {
            format!(".fill-{name}{{fill:{dark}}}.stroke-{name}{{stroke:{dark}}}")
        };
        let dark: String = TONES.iter().map(rule).collect();
        match self {
            Self::Auto => format!("<style>@media (prefers-color-scheme:dark){{{dark}}}</style>"),
            Self::Light => String::new(),
            Self::Dark => format!("<style>{dark}</style>"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Paint {
    Tone(Tone),
    Fixed(Colour),
}

impl From<Tone> for Paint {
    fn from(tone: Tone) -> Self {
        Self::Tone(tone)
    }
}

impl From<Colour> for Paint {
    fn from(colour: Colour) -> Self {
        Self::Fixed(colour)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    fill: Option<Paint>,
    stroke: Option<(Paint, f64)>,
    dashed: bool,
}

pub(crate) fn fill(paint: impl Into<Paint>) -> Style {
    Style {
        fill: Some(paint.into()),
        ..Style::default()
    }
}

pub(crate) fn stroke(paint: impl Into<Paint>, thickness: f64) -> Style {
    Style::default().edged(paint, thickness)
}

impl Style {
    pub fn edged(self, paint: impl Into<Paint>, thickness: f64) -> Self {
        let stroke = Some((paint.into(), thickness));
        Self { stroke, ..self }
    }

    /// With a stroke twice as thick, for an outline whose inner half will be covered.
    pub fn thickened(self) -> Self {
        let stroke = self
            .stroke
            .map(|(paint, thickness)| (paint, 2.0 * thickness));
        Self { stroke, ..self }
    }

    pub fn dashed(self) -> Self {
        let dashed = true;
        Self { dashed, ..self }
    }
}

impl Display for Style {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut classes = Vec::new();
        let stroke = self.stroke.map(|(paint, _)| paint);
        for (property, paint) in [("fill", self.fill), ("stroke", stroke)] {
            match paint {
                Some(Paint::Fixed(Colour(red, green, blue))) => {
                    write!(out, r##" {property}="#{red:02x}{green:02x}{blue:02x}""##)?;
                }
                Some(Paint::Tone(tone)) => {
                    let (name, light, _) = TONES[tone as usize];
                    classes.push(format!("{property}-{name}"));
                    write!(out, r#" {property}="{light}""#)?;
                }
                None => {}
            }
        }
        if let Some((_, thickness)) = self.stroke {
            write!(out, r#" stroke-width="{thickness}""#)?;
        }
        if self.dashed {
            out.write_str(r#" stroke-dasharray="5 6""#)?;
        }
        match &classes[..] {
            [] => Ok(()),
            _ => write!(out, r#" class="{}""#, classes.join(" ")),
        }
    }
}

/// About how wide `text` is, in any of the usual fonts.
pub(crate) fn text_width(text: &str, size: f64) -> f64 {
    width(text) as f64 * size * 0.58
}

/// The largest size up to `size` at which `text` fits in `room`.
pub(crate) fn size_to_fit(text: &str, size: f64, room: f64) -> f64 {
    size.min(room / text_width(text, 1.0).max(0.1))
}

fn escaped(text: &str) -> String {
    let text = plain(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}

/// Whether `grapheme` is an emoji made of several characters. Some renderers break one unless its
/// font is named, and lose letters from a text that has two fonts, so it is written on its own.
fn is_joined_emoji(grapheme: &str) -> bool {
    grapheme.contains(|c| matches!(c, '\u{200d}' | '\u{fe0f}' | '\u{1f1e6}'..='\u{1f1ff}' | '\u{1f3fb}'..='\u{1f3ff}'))
}

const EMOJI_FONTS: &str =
    r#" font-family="'Apple Color Emoji','Segoe UI Emoji','Noto Color Emoji',sans-serif""#;
const FONTS: &str = "'Segoe UI','Helvetica Neue','Noto Sans','Liberation Sans',Arial,\
    'PingFang SC','Microsoft YaHei','Noto Sans CJK SC',sans-serif";

/// SVG elements. Every method that takes text escapes it, except [`Pen::markup`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Pen(String);

impl Pen {
    /// Appends markup that holds none of a user's words.
    pub fn markup(&mut self, markup: fmt::Arguments) {
        // Writing to a string cannot fail.
        let _ = self.0.write_fmt(markup);
    }

    pub fn append(&mut self, other: &Self) {
        self.0.push_str(&other.0);
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    /// Makes room for `bytes` of elements, and for the few tags around them.
    pub fn reserve(&mut self, bytes: usize) {
        self.0.reserve_exact(bytes + 64);
    }

    pub fn place(&mut self, other: &Self, at: Point) {
        self.place_all([other], at);
    }

    pub fn place_all<'a>(&mut self, others: impl IntoIterator<Item = &'a Self>, at: Point) {
        self.markup(format_args!(r#"<g transform="translate({at})">"#));
        others.into_iter().for_each(|other| self.append(other));
        self.0.push_str("</g>");
    }

    pub fn rect(&mut self, corner: Point, size: Point, radius: f64, style: Style) {
        let [x, y, width, height] = [corner.x, corner.y, size.x, size.y].map(short);
        self.markup(format_args!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"{style}/>"#
        ));
    }

    pub fn tile(&mut self, centre: Point, size: Point, radius: f64, style: Style) {
        self.rect(centre - size * 0.5, size, radius, style);
    }

    pub fn circle(&mut self, centre: Point, radius: f64, style: Style) {
        let [x, y, radius] = [centre.x, centre.y, radius].map(short);
        self.markup(format_args!(
            r#"<circle cx="{x}" cy="{y}" r="{radius}"{style}/>"#
        ));
    }

    pub fn path(&mut self, data: impl Display, style: Style) {
        self.markup(format_args!(r#"<path d="{data}"{style}/>"#));
    }

    pub fn line(&mut self, points: &[Point], style: Style) {
        self.path(polyline(points), style);
    }

    pub fn polygon(&mut self, points: &[Point], style: Style) {
        self.path(polyline(points) + "Z", style);
    }

    /// One line of text, centred on `centre`.
    pub fn text(&mut self, centre: Point, text: &str, size: f64, paint: impl Into<Paint>) {
        self.lettering(centre, text, size, paint.into(), "");
    }

    pub fn bold(&mut self, centre: Point, text: &str, size: f64, paint: impl Into<Paint>) {
        self.lettering(centre, text, size, paint.into(), r#" font-weight="700""#);
    }

    fn lettering(&mut self, centre: Point, text: &str, size: f64, paint: Paint, weight: &str) {
        let graphemes = Vec::from_iter(text.graphemes(true));
        let mut left = centre.x - text_width(text, size) / 2.0;
        for part in graphemes.chunk_by(|a, b| is_joined_emoji(a) == is_joined_emoji(b)) {
            let font = if is_joined_emoji(part[0]) {
                EMOJI_FONTS
            } else {
                ""
            };
            let (part, style) = (part.concat(), fill(paint));
            let width = text_width(&part, size);
            let [x, y, size] = [left + width / 2.0, centre.y + 0.35 * size, size].map(short);
            let text = escaped(&part);
            self.markup(format_args!(
                r#"<text x="{x}" y="{y}" font-size="{size}"{font}{weight}{style}>{text}</text>"#
            ));
            left += width;
        }
    }

    /// Names the enclosing element, for tooltips and screen readers.
    pub fn title(&mut self, text: &str) {
        self.markup(format_args!("<title>{}</title>", escaped(text)));
    }

    /// A line that ends in an arrowhead, with a rim that keeps it clear of what lies beneath.
    pub fn arrow(&mut self, points: &[Point], tone: Tone, thickness: f64) {
        let head = 5.0 + 2.0 * thickness;
        let shaft = shortened(points, head * 0.8);
        let (Some(&tip), Some(&neck)) = (points.last(), shaft.last()) else {
            return;
        };
        let along = (tip - neck).unit() * head;
        let wing = along.turned() * 0.5;
        let corners = [tip, tip - along + wing, tip - along - wing];
        self.line(&shaft, stroke(Tone::Paper, thickness + 2.5));
        self.polygon(&corners, stroke(Tone::Paper, 2.5));
        self.line(&shaft, stroke(tone, thickness));
        self.polygon(&corners, fill(tone));
    }

    /// The ground of a picture of this size.
    pub fn paper(size: Point) -> Self {
        let (mut paper, size) = (Self::default(), point(size.x.ceil(), size.y.ceil()));
        paper.rect(Point::default(), size, 0.0, fill(Tone::Paper));
        paper
    }

    /// The start of a file, which [`Self::close_document`] ends.
    pub fn open_document(size: Point, title: &str, theme: Theme) -> Self {
        Self(format!(
            concat!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" "#,
                r#"viewBox="0 0 {0} {1}" font-family="{2}" text-anchor="middle" fill="none" "#,
                r#"stroke-linecap="round" stroke-linejoin="round"><title>{3}</title>{4}"#,
            ),
            size.x.ceil(),
            size.y.ceil(),
            FONTS,
            escaped(title),
            theme.style(),
        ))
    }

    pub fn close_document(self) -> String {
        self.0 + "</svg>\n"
    }
}

fn polyline(points: &[Point]) -> String {
    let points: Vec<_> = points.iter().map(Point::to_string).collect();
    format!("M{}", points.join("L"))
}

/// The line through `points`, less its last `length`.
pub(crate) fn shortened(points: &[Point], mut length: f64) -> Vec<Point> {
    let mut points = points.to_vec();
    while let [.., before, last] = &mut points[..] {
        let piece = (*last - *before).length();
        if piece > length {
            *last = last.towards(*before, length / piece);
            break;
        }
        length -= piece;
        points.pop();
    }
    points
}
