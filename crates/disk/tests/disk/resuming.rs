use crate::models::{dial_layers, dials, random};
use crate::{alone, hosts};
use fewest_disk::{Error, explore, solve};
use fewest_search::{Limit, Searcher, Verdict};
use fewest_words::Lang;
use std::fs;
use std::path::{Path, PathBuf};

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use tempfile::{TempDir, tempdir};

const SIZES: &[u32] = &[4, 5, 6, 7];
const NEVER: usize = usize::MAX;

/// A budget that is interrupted once it has been asked so many times.
fn stopping_after(checks: usize) -> Searcher {
    let mut budget = Searcher::new(1, 16 << 20);
    let left = AtomicUsize::new(checks);
    budget.context.budget.stop_when(move || {
        let left = left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1));
        left.is_err().then_some(Limit::Interrupt)
    });
    budget
}

fn half_done() -> TempDir {
    let folder = tempdir().unwrap();
    let found = explore(
        &dials(SIZES, true, 1),
        alone(folder.path()),
        &stopping_after(22),
    )
    .unwrap();
    assert!(found.stopped.is_some() && found.layers.len() > 3);
    folder
}

/// Why the folder of [`half_done`] is refused; `None` if it gives the right answer.
fn refusal(folder: &Path) -> Option<String> {
    match explore(
        &dials(SIZES, true, 1),
        alone(folder),
        &stopping_after(NEVER),
    ) {
        Ok(found) => {
            assert_eq!((found.layers, found.stopped), (dial_layers(SIZES), None));
            None
        }
        Err(Error::Refused(why)) => Some(why.get(Lang::En).to_owned()),
        Err(error) => panic!("{error:?}"),
    }
}

fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder)
        .unwrap()
        .map(|file| file.unwrap().path())
        .collect()
}

#[test]
fn a_search_stopped_again_and_again_ends_with_the_same_layers() {
    for (both_ways, count) in [(true, 1), (false, 1), (true, 3)] {
        let (model, expected) = (dials(SIZES, both_ways, 1), dial_layers(SIZES));
        let folder = tempdir().unwrap();
        let runs = (0..).position(|checks| {
            let found = hosts::on_each(count, Some(folder.path()), |site| {
                let unlucky = site.peers.index() == checks % count;
                explore(
                    &model,
                    site,
                    &stopping_after(if unlucky { checks } else { NEVER }),
                )
                .unwrap()
            });
            assert!(
                found
                    .iter()
                    .all(|found| expected.starts_with(&found.layers))
            );
            assert!(found[0].stopped.is_some() || found[0].layers == expected);
            found[0].stopped.is_none()
        });
        assert!(runs > Some(5));
    }
}

#[test]
fn a_stopped_solve_claims_no_more_than_is_true_and_resumes_to_the_same_solution() {
    for seed in 0..20 {
        let model = random(seed);
        let whole = solve(
            &model,
            alone(tempdir().unwrap().path()),
            &stopping_after(NEVER),
        )
        .unwrap();
        let folder = tempdir().unwrap();
        for checks in (0..).step_by(4) {
            match (
                solve(&model, alone(folder.path()), &stopping_after(checks)).unwrap(),
                &whole,
            ) {
                (Verdict::Stopped(stop), Verdict::Solved(solution, _)) => {
                    assert!(stop.lower_bound <= solution.cost, "seed {seed}");
                }
                (Verdict::Stopped(_), _) => {}
                (verdict, _) => {
                    assert_eq!(verdict, whole, "seed {seed}");
                    break;
                }
            }
        }
    }
}

#[test]
fn any_changed_byte_is_refused() {
    let folder = half_done();
    for path in files(folder.path()) {
        let sound = fs::read(&path).unwrap();
        // Without its last byte, a journal's last line reads as cut short, which is no damage.
        for at in 0..sound.len() - usize::from(path.ends_with("fewest.journal")) {
            let mut bytes = sound.clone();
            bytes[at] ^= 1 << (at % 8);
            fs::write(&path, bytes).unwrap();
            assert!(refusal(folder.path()).is_some(), "byte {at} of {path:?}");
        }
        fs::write(&path, sound).unwrap();
    }
    assert_eq!(refusal(folder.path()), None);
}

#[test]
fn a_run_that_is_missing_short_long_or_swapped_is_refused() {
    let harms: [fn(&Path, &Path); 4] = [
        |run, _| fs::remove_file(run).unwrap(),
        |run, _| fs::write(run, &fs::read(run).unwrap()[..40]).unwrap(),
        |run, _| fs::write(run, [fs::read(run).unwrap(), vec![0]].concat()).unwrap(),
        |run, other| _ = fs::copy(other, run).unwrap(),
    ];
    for harm in harms {
        let folder = half_done();
        let mut runs = files(folder.path());
        runs.retain(|path| path.extension().is_some_and(|extension| extension == "run"));
        harm(&runs[0], &runs[1]);
        assert!(
            refusal(folder.path())
                .unwrap()
                .contains("damaged or missing")
        );
    }
}

#[test]
fn a_journal_cut_anywhere_never_gives_a_wrong_count() {
    let mut resumed = 0;
    for length in (0..600).step_by(23) {
        let folder = half_done();
        let path = folder.path().join("fewest.journal");
        let text = fs::read(&path).unwrap();
        fs::write(&path, &text[..length.min(text.len())]).unwrap();
        resumed += usize::from(refusal(folder.path()).is_none());
    }
    assert!(resumed > 0);
}

#[test]
fn a_line_left_half_written_is_dropped() {
    let folder = half_done();
    let path = folder.path().join("fewest.journal");
    fs::write(
        &path,
        fs::read_to_string(&path).unwrap() + "layer cost=9 posi",
    )
    .unwrap();
    assert_eq!(refusal(folder.path()), None);
    assert_eq!(refusal(folder.path()), None);
}

#[test]
fn a_later_format_asks_for_a_later_version() {
    let folder = half_done();
    let path = folder.path().join("fewest.journal");
    fs::write(&path, "fewest-work format=2 and whatever follows\n").unwrap();
    assert!(refusal(folder.path()).unwrap().contains("newer version"));
}

#[test]
fn a_host_that_has_lost_its_folder_does_not_undo_the_others_work() {
    let (model, folder) = (dials(SIZES, true, 1), tempdir().unwrap());
    let run = || {
        hosts::on_each(2, Some(folder.path()), |site| {
            explore(&model, site, &stopping_after(NEVER))
        })
    };
    assert!(run().iter().all(Result::is_ok));
    let journal = folder.path().join("host-0/fewest.journal");
    let before = fs::read(&journal).unwrap();
    fs::remove_dir_all(folder.path().join("host-1")).unwrap();
    for found in run() {
        assert!(
            matches!(found, Err(Error::Refused(why)) if why.get(Lang::En).contains("not from one run"))
        );
    }
    assert_eq!(fs::read(&journal).unwrap(), before);
}
