//! Sparse Gaussian elimination modulo a prime, under a cap on work.

/// Pairs of a column and a coefficient, in any order; a column may repeat.
pub(super) type Terms = Vec<(usize, i64)>;

/// Sorted by column, with no zero.
type Row = Vec<(u32, u32)>;

/// How many more elementary steps may be spent.
pub(super) struct Work(pub usize);

impl Work {
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        let left = self.0.checked_sub(steps);
        self.0 = left.unwrap_or(0);
        left.map(drop)
    }
}

/// Equations `row · x = 0`, each solved for its last column. A method gives `None` when the work runs out.
pub(super) struct Echelon {
    prime: u64,
    /// By last column, where the coefficient is 1. Empty for a free column.
    rows: Vec<Row>,
    /// The columns that have rows, in the order in which they got them.
    history: Vec<usize>,
    spare: Row,
}

impl Echelon {
    pub fn new(prime: u32, columns: usize) -> Self {
        Self {
            prime: prime.into(),
            rows: vec![Row::new(); columns],
            history: Vec::new(),
            spare: Row::new(),
        }
    }

    pub fn rank(&self) -> usize {
        self.history.len()
    }

    /// Drops the equations added since the rank was `rank`.
    pub fn truncate(&mut self, rank: usize) {
        for column in self.history.drain(rank..) {
            self.rows[column].clear();
        }
    }

    pub fn add(&mut self, terms: &[(usize, i64)], work: &mut Work) -> Option<()> {
        let mut row = self.row(terms, work)?;
        self.reduce(&mut row, work)?;
        if let Some(&(column, leading)) = row.last() {
            let scale = self.inverse(leading);
            for (_, value) in &mut row {
                *value = (u64::from(*value) * scale % self.prime) as u32;
            }
            self.rows[column as usize] = row;
            self.history.push(column as usize);
        }
        Some(())
    }

    /// The free columns whose [`Self::solution`] makes `terms` other than zero.
    pub fn witnesses(&mut self, terms: &[(usize, i64)], work: &mut Work) -> Option<Vec<usize>> {
        let mut row = self.row(terms, work)?;
        let mut columns = Vec::new();
        loop {
            self.reduce(&mut row, work)?;
            match row.pop() {
                Some((column, _)) => columns.push(column as usize),
                None => return Some(columns),
            }
        }
    }

    /// The solution with 1 in the free column `chosen` and 0 in the others.
    pub fn solution(&self, chosen: usize, work: &mut Work) -> Option<Vec<u32>> {
        let mut solution = vec![0; self.rows.len()];
        solution[chosen] = 1;
        for (column, row) in self.rows.iter().enumerate().skip(chosen + 1) {
            work.spend(row.len() + 1)?;
            let sum = row.iter().fold(0, |sum, &(other, value)| {
                (sum + u64::from(value) * u64::from(solution[other as usize])) % self.prime
            });
            solution[column] = ((self.prime - sum) % self.prime) as u32;
        }
        Some(solution)
    }

    fn row(&self, terms: &[(usize, i64)], work: &mut Work) -> Option<Row> {
        work.spend(terms.len() + 4)?;
        let residue = |value: i64| value.rem_euclid(self.prime as i64) as u32;
        let mut row: Row = terms.iter().map(|&(c, v)| (c as u32, residue(v))).collect();
        row.sort_unstable();
        row.dedup_by(|next, kept| {
            if next.0 == kept.0 {
                kept.1 = residue(i64::from(kept.1) + i64::from(next.1));
            }
            next.0 == kept.0
        });
        row.retain(|&(_, value)| value != 0);
        Some(row)
    }

    /// Subtracts known rows until `row` is empty or ends in a free column.
    fn reduce(&mut self, row: &mut Row, work: &mut Work) -> Option<()> {
        while let Some(&(column, leading)) = row.last() {
            let known = &self.rows[column as usize];
            if known.is_empty() {
                break;
            }
            work.spend(row.len() + known.len())?;
            let factor = self.prime - u64::from(leading);
            self.spare.clear();
            let mut own = row.iter().copied().peekable();
            for &(column, value) in known {
                while let Some(earlier) = own.next_if(|term| term.0 < column) {
                    self.spare.push(earlier);
                }
                let held = own.next_if(|term| term.0 == column).map_or(0, |t| t.1);
                let sum = (u64::from(held) + factor * u64::from(value)) % self.prime;
                if sum != 0 {
                    self.spare.push((column, sum as u32));
                }
            }
            std::mem::swap(row, &mut self.spare);
        }
        Some(())
    }

    /// By Fermat's little theorem.
    fn inverse(&self, value: u32) -> u64 {
        let (mut power, mut inverse) = (u64::from(value), 1);
        if power == 1 || power == self.prime - 1 {
            return power;
        }
        let mut exponent = self.prime - 2;
        while exponent > 0 {
            if exponent & 1 == 1 {
                inverse = inverse * power % self.prime;
            }
            power = power * power % self.prime;
            exponent >>= 1;
        }
        inverse
    }
}

/// Stands in for the integers: a solution with small entries can be read back from its residues.
pub(super) const LARGE_PRIME: u32 = (1 << 31) - 1;

/// Small integers in the same proportion as `residues` modulo [`LARGE_PRIME`].
pub(super) fn lift(residues: &[u32]) -> Option<Vec<i64>> {
    const SMALL: i64 = 1 << 15;
    let prime = i64::from(LARGE_PRIME);
    let mut scale = 1;
    for &residue in residues {
        // Euclid's algorithm, stopped halfway, finds the denominator of a small fraction.
        let (mut previous, mut current) = ((prime, 0), (i64::from(residue) * scale % prime, 1));
        while current.0 >= SMALL {
            let quotient = previous.0 / current.0;
            let next = (previous.0 % current.0, previous.1 - quotient * current.1);
            (previous, current) = (current, next);
        }
        scale *= i64::abs(current.1);
        if scale >= SMALL {
            return None;
        }
    }
    let signed = |&residue: &u32| (i64::from(residue) * scale + prime / 2) % prime - prime / 2;
    Some(residues.iter().map(signed).collect())
}
