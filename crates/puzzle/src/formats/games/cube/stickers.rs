//! Where the stickers of a cube are: in space, on its net, and after a turn.
//!
//! Stickers are numbered face by face in the order URFDLB, and within a face in reading order as
//! the net shows it.

pub(super) type Point = [i32; 3];

pub(super) const FACES: [char; 6] = ['U', 'R', 'F', 'D', 'L', 'B'];

/// For each face, the directions out of it, to its right and down it. The axes point right, up and
/// to the front.
const AXES: [[Point; 3]; 6] = [
    [[0, 1, 0], [1, 0, 0], [0, 0, 1]],
    [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
    [[0, 0, 1], [1, 0, 0], [0, -1, 0]],
    [[0, -1, 0], [1, 0, 0], [0, 0, -1]],
    [[-1, 0, 0], [0, 0, 1], [0, -1, 0]],
    [[0, 0, -1], [-1, 0, 0], [0, -1, 0]],
];

/// The row and column of each face in the net.
const NET: [(usize, usize); 6] = [(0, 1), (1, 2), (1, 1), (2, 1), (1, 0), (1, 3)];

fn dot(a: Point, b: Point) -> i32 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

/// The point that lies so far out of a face, to its right and down it.
fn along(face: usize, amounts: Point) -> Point {
    [0, 1, 2].map(|axis| dot(AXES[face].map(|way| way[axis]), amounts))
}

#[derive(Clone, Copy)]
pub(super) struct Cube {
    /// The stickers along an edge.
    pub size: usize,
}

impl Cube {
    pub fn stickers(self) -> std::ops::Range<usize> {
        0..FACES.len() * self.size.pow(2)
    }

    pub fn face(self, sticker: usize) -> usize {
        sticker / self.size.pow(2)
    }

    fn row_and_column(self, sticker: usize) -> (usize, usize) {
        (sticker / self.size % self.size, sticker % self.size)
    }

    pub fn place_in_net(self, sticker: usize) -> (usize, usize) {
        let ((row, column), (top, left)) = (self.row_and_column(sticker), NET[self.face(sticker)]);
        (top * self.size + row, left * self.size + column)
    }

    /// The centre of the piece that bears it, where pieces are two units wide.
    fn piece(self, sticker: usize) -> Point {
        let ((row, column), last) = (self.row_and_column(sticker), self.size as i32 - 1);
        let offset = |index: usize| 2 * index as i32 - last;
        along(self.face(sticker), [last, offset(column), offset(row)])
    }

    /// Where a sticker goes when the whole cube turns clockwise about a face.
    pub fn rotated(self, sticker: usize, face: usize) -> usize {
        let turn = |point| {
            let [out, right, down] = AXES[face].map(|way| dot(way, point));
            along(face, [out, -down, right])
        };
        let place = |sticker| [self.piece(sticker), AXES[self.face(sticker)][0]];
        let wanted = place(sticker).map(turn);
        (self.stickers().find(|&other| place(other) == wanted)).unwrap_or(sticker)
    }

    /// The rings of four stickers that a clockwise turn of a face moves on by one.
    pub fn cycles(self, face: usize) -> Vec<[usize; 4]> {
        let turns = |&it: &usize| dot(self.piece(it), AXES[face][0]) == self.size as i32 - 1;
        let ring = |first: usize| {
            let mut next = first;
            [(); 4].map(|()| {
                let after = self.rotated(next, face);
                std::mem::replace(&mut next, after)
            })
        };
        let rings = self.stickers().filter(turns).map(ring);
        (rings.filter(|ring| ring[1..].iter().all(|&other| ring[0] < other))).collect()
    }

    /// The stickers of each piece that has `count` of them, clockwise round a corner. The first is
    /// on U or D, or else on F or B: turns keep the sum of the pieces' twists, counted from there.
    pub fn pieces(self, count: usize) -> Vec<Vec<usize>> {
        let mut stickers = Vec::from_iter(self.stickers());
        stickers.sort_by_key(|&it| (self.piece(it), [0, 2, 1][self.face(it) % 3]));
        let pieces = stickers.chunk_by(|&a, &b| self.piece(a) == self.piece(b));
        let clockwise = |piece: &[usize]| match *piece {
            [first, second, third] if self.piece(first).iter().product::<i32>() > 0 => {
                vec![first, third, second]
            }
            _ => piece.to_vec(),
        };
        (pieces.filter(|piece| piece.len() == count).map(clockwise)).collect()
    }
}
