//! Comparing colours, and sorting those of many places into the few that a game has.

/// Red, green and blue, from 0 to 255.
pub type Colour = [f32; 3];

/// Colours that are so near differ only by noise.
const NOISE: f32 = 7.0;
/// No game has more, and each has a name.
pub const MOST_COLOURS: usize = 30;
/// Past so many groups, the places are no level, and are only grouped roughly.
const MOST_GROUPS: usize = 120;

pub fn distance(a: Colour, b: Colour) -> f32 {
    let [red, green, blue] = difference(a, b);
    (red * red + green * green + blue * blue).sqrt()
}

pub fn difference(a: Colour, b: Colour) -> Colour {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

/// How far a colour is from grey.
pub fn chroma([red, green, blue]: Colour) -> f32 {
    red.max(green).max(blue) - red.min(green).min(blue)
}

/// The value with this share of the others below it; 0 if there is none.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values = Vec::from_iter(values);
    if values.is_empty() {
        return 0.0;
    }
    let rank = (share * values.len() as f32) as usize;
    *values.select_nth_unstable_by(rank, f32::total_cmp).1
}

pub fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    quantile(values, 0.5)
}

pub fn median_colour(colours: impl IntoIterator<Item = Colour>) -> Colour {
    let colours = Vec::from_iter(colours);
    [0, 1, 2].map(|part| median(colours.iter().map(|colour| colour[part])))
}

/// One way to sort places by colour.
#[derive(Clone, Debug, Default)]
pub struct Grouping {
    pub groups: Vec<Group>,
    /// The distance between the groups that were joined last.
    pub spread: f32,
    /// The distance between the nearest two groups.
    pub gap: f32,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub colour: Colour,
    pub members: Vec<usize>,
}

impl Grouping {
    /// Every sensible grouping, from fine to coarse, by centroid linkage. There is at least one.
    /// Colours further apart than `widest` are joined only while there are too many.
    pub fn all(colours: &[Colour], widest: f32) -> Vec<Self> {
        let mut groups: Vec<Group> = Vec::new();
        for (member, &colour) in colours.iter().enumerate() {
            let is_crowded = groups.len() >= MOST_GROUPS;
            let away = |group: &Group| distance(group.colour, colour);
            let nearest = groups.iter_mut().min_by(|a, b| away(a).total_cmp(&away(b)));
            let alone = Group {
                colour,
                members: vec![member],
            };
            match nearest {
                Some(group) if is_crowded || away(group) <= NOISE => group.join(alone),
                _ => groups.push(alone),
            }
        }
        let (mut all, mut spread) = (Vec::new(), NOISE);
        loop {
            let pairs = (0..groups.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
            let nearest = pairs
                .map(|(a, b)| (distance(groups[a].colour, groups[b].colour), a, b))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            let (gap, a, b) = nearest.unwrap_or((f32::MAX, 0, 0));
            if groups.len() <= MOST_COLOURS {
                all.push(Self {
                    groups: groups.clone(),
                    spread,
                    gap,
                });
                if gap > widest {
                    return all;
                }
            }
            let joined = groups.remove(b);
            groups[a].join(joined);
            spread = spread.max(gap);
        }
    }

    /// How much further the groups are from each other than they are wide.
    pub fn clarity(&self) -> f32 {
        self.gap.min(255.0) / self.spread
    }

    /// The group of each place.
    pub fn labels(&self) -> Vec<usize> {
        let mut labels = vec![0; self.groups.iter().map(|it| it.members.len()).sum()];
        for (label, group) in self.groups.iter().enumerate() {
            group
                .members
                .iter()
                .for_each(|&member| labels[member] = label);
        }
        labels
    }

    /// A colour's distance from its own group, over that from the nearest other.
    pub fn ambiguity(&self, colour: Colour, own: usize) -> f32 {
        let away = |group: usize| distance(self.groups[group].colour, colour);
        let others = (0..self.groups.len()).filter(|&group| group != own);
        away(own) / others.map(away).fold(255.0, f32::min).max(1.0)
    }

    pub fn palette(&self) -> Vec<Colour> {
        self.groups.iter().map(|group| group.colour).collect()
    }
}

impl Group {
    fn join(&mut self, other: Self) {
        let share = other.members.len() as f32 / (self.members.len() + other.members.len()) as f32;
        for (own, theirs) in self.colour.iter_mut().zip(other.colour) {
            *own += share * (theirs - *own);
        }
        self.members.extend(other.members);
    }
}

/// The item with the highest score; the first of equals.
pub fn best<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item));
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|it| it.1)
}
