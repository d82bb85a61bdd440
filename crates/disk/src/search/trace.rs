//! Finds a goal in the last layer, and walks back from it through the stored layers.
//!
//! Every choice is the least key that will do, so it does not depend on threads or hosts.

use crate::failure::{Failure, Fallible};
use crate::runs::cursor::{Cursor, Span};
use crate::search::Search;
use crate::search::space::Stepper;
use crate::work_folder::layers::Layer;
use fewest_model::Cost;
use fewest_search::{Halt, Solution};
use fewest_words::words;

type Key = Vec<u64>;

impl Search<'_> {
    pub(crate) fn find_goal(&self) -> Fallible<Option<Key>> {
        let Some(layer) = self.layers.all.last() else {
            return Ok(None);
        };
        let mine = self.least_where(layer, |_, key| self.space.is_goal(key))?;
        self.workers.peers.least(mine.as_deref())
    }

    pub(crate) fn trace(&self, goal: Key) -> Fallible<Solution> {
        let mut earlier = self.layers.all.iter().rev();
        let cost = earlier.next().map_or(0, |layer| layer.cost);
        let mut classes = Vec::new();
        let (mut key, mut left) = (goal, cost);
        for layer in earlier {
            let step = left - layer.cost;
            let mine = self.predecessor(layer, &key, step)?;
            if let Some(before) = self.workers.peers.least(mine.as_deref())? {
                classes.push((std::mem::replace(&mut key, before), step));
                left = layer.cost;
            }
        }
        classes.reverse();
        match self.space.unfold(&classes)? {
            Some(path) if left == 0 => Ok(Solution { path, cost }),
            _ => Err(Failure::refused(words!(
                "the stored layers hold a goal but no way to it; start again in an empty folder",
                "已存储的各层中有目标局面，却找不到通往它的路径；请换一个空文件夹重新开始"
            ))),
        }
    }

    /// This host's least key in `layer` from which a step of cost `step` reaches `target`.
    fn predecessor(&self, layer: &Layer, target: &[u64], step: Cost) -> Fallible<Option<Key>> {
        self.workers.check()?;
        let Some(candidates) = self.space.predecessors(target, step) else {
            return self.least_where(layer, |stepper, key| {
                Ok(stepper
                    .expand(key, step)?
                    .chunks_exact(key.len())
                    .any(|next| next == target))
            });
        };
        for key in candidates {
            for run in &layer.runs {
                let span = Span {
                    low: Some(&key),
                    high: None,
                };
                if Cursor::over_span(run, span)?.peek()?.starts_with(&key) {
                    return Ok(Some(key));
                }
            }
        }
        Ok(None)
    }

    fn least_where(
        &self,
        layer: &Layer,
        wanted: impl Fn(&mut Stepper, &[u64]) -> Result<bool, Halt> + Sync,
    ) -> Fallible<Option<Key>> {
        let found = self
            .workers
            .each(&self.workers.stretches(&layer.runs), |(run, blocks)| {
                let mut stepper = self.space.stepper();
                let mut cursor = Cursor::over_blocks(run, blocks.clone());
                while let keys @ [_, ..] = cursor.take()? {
                    self.workers.check()?;
                    for key in keys.chunks_exact(run.words) {
                        if wanted(&mut stepper, key)? {
                            return Ok(Some(key.to_vec()));
                        }
                    }
                }
                Ok(None)
            })?;
        Ok(found.into_iter().flatten().min())
    }
}
