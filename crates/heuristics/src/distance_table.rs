//! Exact distances to the goal in an abstract task, at one byte an entry (Culberson and Schaeffer
//! 1998). Pattern databases and projections differ only in how they number the abstract positions.
//!
//! A table is filled by a [`sweep`] backward from the goals, which needs a few bits more for each
//! position while it runs. A table that has a name is also kept in the host's cache.

use fewest_model::Halt;
use fewest_task::members;
use fewest_task::resources::budget::Reservation;
use fewest_task::resources::context::{Context, locked};
use fewest_task::store::{Numbered, SLICE, Seed, Words, sweep};
use std::ops::Deref;
use std::sync::Mutex;

/// The entry for a position from which no goal can be reached.
pub(super) const NO_WAY: u8 = u8::MAX;
/// The entry that stands for this distance or more.
const FAR: u8 = NO_WAY - 1;

/// Begins every key in the cache. Change it when the meaning of a stored table changes.
const FORMAT: &[u8] = b"distance table 1\n";

pub(super) struct DistanceTable {
    distances: Vec<u8>,
    _memory: Reservation,
}

impl DistanceTable {
    /// The table that was built under `name`, if the cache has it.
    pub fn load(name: &[u8], entries: u64, context: &Context) -> Option<Self> {
        let _memory = context.reserve(usize::try_from(entries).ok()?).ok()?;
        let distances = context.host.load_table(&[FORMAT, name].concat())?;
        (distances.len() as u64 == entries).then_some(Self { distances, _memory })
    }

    /// The steps of `backward` lead away from what `goals` marks. An entry stands for `2^spread`
    /// positions in a row, and has the least of their distances. A `name` must say all that the
    /// table depends on.
    pub fn build(
        backward: &dyn Numbered,
        goals: Seed,
        spread: u32,
        name: Option<&[u8]>,
        context: &Context,
    ) -> Result<Self, Halt> {
        let entries = usize::try_from(backward.size() >> spread).unwrap_or(usize::MAX);
        let _memory = context.reserve(entries)?;
        let mut distances = vec![NO_WAY; entries];
        let slices = Vec::from_iter(distances.chunks_mut((64 * SLICE) >> spread).map(Mutex::new));
        let note = |distance: usize, fresh: &Words| {
            let slice = &mut **locked(&slices[fresh[0].0 as usize / SLICE]);
            let distance = distance.min(FAR.into()) as u8;
            for &(index, bits) in fresh {
                for bit in members(bits) {
                    let entry = &mut slice[(index as usize % SLICE * 64 + bit) >> spread];
                    *entry = distance.min(*entry);
                }
            }
        };
        let go_on = &mut |distance, _| Ok(distance + 1 < FAR.into());
        if !sweep(backward, goals, &note, go_on, context)? {
            distances
                .iter_mut()
                .for_each(|entry| *entry = FAR.min(*entry));
        }
        name.inspect(|name| {
            context
                .host
                .store_table(&[FORMAT, name].concat(), &distances)
        });
        Ok(Self { distances, _memory })
    }
}

impl Deref for DistanceTable {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.distances
    }
}
