//! The pictures that `draw` and the studio offer, and their file formats.

use super::gauge::Gauge;
use super::graph::graph;
use super::{Artist, check_length};
use crate::{Answer, Error, Limit, Solution, Solver, Verdict, Words, words};
use fewest_draw::{Drawing, Film};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Ends,
    Sheet,
    Animation,
    Graph,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Svg,
    Png,
    Gif,
}

pub struct File {
    pub bytes: Vec<u8>,
    /// The characters that no installed font has.
    pub missing: String,
    /// What is known of the solution shown, if it is not proven shortest.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub unproven: Option<Answer<Solution>>,
}

/// Why there is no picture.
pub enum Undrawn {
    Input(Error),
    NoSolution(Box<Answer<Solution>>),
    Stopped(Limit),
}

impl From<Error> for Undrawn {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

impl From<Limit> for Undrawn {
    fn from(limit: Limit) -> Self {
        Self::Stopped(limit)
    }
}

enum Picture {
    Still(Drawing),
    Moving(Box<Film>),
}

impl Artist<'_> {
    /// `solve` finds the solution, for the subjects that need one. If it is stopped, the best
    /// that it found is drawn, and marked.
    pub fn file(
        &self,
        (subject, format): (Subject, Format),
        solver: &Solver,
        solve: impl FnOnce() -> Result<Answer<Solution>, Error>,
    ) -> Result<File, Undrawn> {
        if (subject, format) == (Subject::Animation, Format::Png) {
            let cause = words!("a PNG file cannot move", "PNG 文件不能播放动画");
            let hint = words!("choose .gif or .svg", "请改用 .gif 或 .svg");
            return Err(Error::new(cause).hint(hint).into());
        }
        let needs_solution = matches!(subject, Subject::Sheet | Subject::Animation);
        let answer = needs_solution.then(solve).transpose()?;
        let mut gauge = solver.gauge();
        let picture = match &answer {
            Some(answer) => self.solution(answer, subject, &mut gauge)?,
            None if subject == Subject::Graph => Picture::Still(graph(self, solver, &mut gauge)?),
            None => Picture::Still(gauge.run(|meter| self.ends(meter))?),
        };
        let (bytes, missing) = match (picture, format) {
            (Picture::Still(still), Format::Svg) => (gauge.svg(&still)?.into(), String::new()),
            (Picture::Moving(film), Format::Svg) => (gauge.film_svg(*film)?.into(), String::new()),
            (picture, _) => rasterise(&picture, format, &mut gauge)?,
        };
        Ok(File {
            bytes,
            missing,
            unproven: answer.filter(|answer| caveat(answer).is_some()),
        })
    }

    fn solution(
        &self,
        answer: &Answer<Solution>,
        subject: Subject,
        gauge: &mut Gauge,
    ) -> Result<Picture, Undrawn> {
        let solution = match &answer.verdict {
            Verdict::Uncover(uncover) => Some(&uncover.moves),
            _ => answer.best(),
        };
        let solution = solution.ok_or_else(|| Undrawn::NoSolution(Box::new(answer.clone())))?;
        check_length(solution)?;
        let caveat = caveat(answer);
        Ok(match subject {
            Subject::Animation => Picture::Moving(
                gauge
                    .run(|meter| self.film(solution, caveat, meter))?
                    .into(),
            ),
            _ => Picture::Still(gauge.run(|meter| self.sheet(solution, caveat, meter))?),
        })
    }
}

fn caveat(answer: &Answer<Solution>) -> Option<Words> {
    match answer.verdict {
        Verdict::Solved(_) => None,
        Verdict::Uncover(_) => Some(words!(
            "Only as far as the next hidden layer",
            "只走到翻出下一格为止"
        )),
        _ => Some(words!("Not proven shortest", "未证明最短")),
    }
}

/// The file's bytes, and the characters that no font has.
#[cfg(feature = "raster")]
fn rasterise(
    picture: &Picture,
    format: Format,
    gauge: &mut Gauge,
) -> Result<(Vec<u8>, String), Undrawn> {
    let mut camera = fewest_draw::Camera::with_system_fonts();
    let held = match picture {
        Picture::Still(still) => still.bytes(),
        Picture::Moving(film) => film.bytes(),
    };
    let bytes = gauge.run(|meter| {
        let meter = &mut |bytes| meter(held + bytes);
        let made = match (picture, format) {
            (Picture::Moving(film), _) => camera.gif(film, meter),
            (Picture::Still(still), Format::Gif) => camera.still_gif(still, meter),
            (Picture::Still(still), _) => camera.png(still, meter),
        };
        let is_ended = |cause: &std::io::Error| cause.kind() == std::io::ErrorKind::Interrupted;
        Some(made).filter(|made| !made.as_ref().is_err_and(is_ended))
    })?;
    let bytes = bytes.map_err(|cause| {
        let cause = words!(
            "cannot render the picture: {cause}",
            "无法渲染图片：{cause}"
        );
        Error::new(cause).hint(words!("choose .svg", "请改用 .svg"))
    })?;
    Ok((bytes, camera.missing()))
}

#[cfg(not(feature = "raster"))]
fn rasterise(_: &Picture, _: Format, _: &mut Gauge) -> Result<(Vec<u8>, String), Undrawn> {
    let cause = words!("this build draws only SVG", "这个版本只能画 SVG");
    let hint = words!(
        "choose .svg, or build with the `raster` feature",
        "请改用 .svg，或在编译时启用 `raster` 特性"
    );
    Err(Error::new(cause).hint(hint).into())
}
