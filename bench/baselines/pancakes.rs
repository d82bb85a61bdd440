//! Single-purpose baseline: the fewest flips that sort each stack in a file, by IDA* with the gap
//! heuristic on one thread. A line holds the sizes 0 to n - 1, top first, and n is at most 63.
//! rustc -O -C target-cpu=native pancakes.rs && ./pancakes stacks.txt

/// Top first. The plate lies under the pancakes, as the next size up, and then comes padding.
type Stack = [u8; 64];
const PADDING: u8 = 128;

fn is_gap(upper: u8, lower: u8) -> bool {
    upper.abs_diff(lower) != 1
}

/// Where a size lies, or 0 if nowhere. It has no early exit, so it compiles to vector instructions.
fn depth_of(stack: &Stack, size: u8) -> usize {
    let mut depth = 0;
    for (index, &found) in stack.iter().enumerate() {
        depth |= if found == size { index as u8 } else { 0 };
    }
    depth.into()
}

/// Whether `gaps + spare` flips sort the stack, the first of another count than `last`.
fn sorts(stack: &Stack, height: usize, gaps: u32, spare: u32, last: usize) -> bool {
    if gaps == 0 {
        return true;
    }
    let flip = |count: usize, gaps: u32, spare: u32| {
        let mut flipped = *stack;
        flipped[..count].reverse();
        sorts(&flipped, height, gaps, spare, count)
    };
    // A flip changes one pair of neighbours, so only two can close a gap. They cost no spare flip.
    let top = stack[0];
    for size in [top.wrapping_sub(1), top + 1] {
        let count = depth_of(stack, size);
        let closes = count > 1 && count != last && is_gap(stack[count - 1], size);
        if closes && flip(count, gaps - 1, spare) {
            return true;
        }
    }
    // Any other flip costs one spare flip, or two if it opens a gap.
    (0..spare.min(2)).any(|opened| {
        (2..=height).any(|count| {
            let before = u32::from(is_gap(stack[count - 1], stack[count]));
            let after = u32::from(is_gap(top, stack[count]));
            after == before + opened
                && count != last
                && flip(count, gaps + opened, spare - 1 - opened)
        })
    })
}

fn fewest_flips(sizes: &[u8]) -> u32 {
    let height = sizes.len();
    let mut stack = [PADDING; 64];
    stack[..height].copy_from_slice(sizes);
    stack[height] = height as u8;
    let pairs = stack[..=height].windows(2);
    let gaps = pairs.filter(|pair| is_gap(pair[0], pair[1])).count() as u32;
    let mut spare = 0;
    while !sorts(&stack, height, gaps, spare, 0) {
        spare += 1;
    }
    gaps + spare
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: pancakes FILE")?;
    for line in std::fs::read_to_string(path)?.lines() {
        let sizes = line.split_whitespace().map(str::parse);
        println!("{}", fewest_flips(&sizes.collect::<Result<Vec<_>, _>>()?));
    }
    Ok(())
}
