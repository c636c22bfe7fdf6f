//! After any edit, reading only what has changed gives the content, the issues and the days of a cold start.

mod towns;

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use fastrand::Rng;

use crate::author::unchanged_npcs;
use crate::content::Location;
use crate::tools::{NewGame, read_changed, read_in_part, with_only_npc};
use crate::{Content, Files, Issues, Moment, Options, Town};
use towns::{MOD, TownFiles, json};

fn read_cold(files: &TownFiles, mods: &[String]) -> Result<Content, Issues> {
    read_in_part(files, "town.json", mods)
}

fn read_again(old: &(TownFiles, Arc<Content>), files: &TownFiles) -> Result<Content, Issues> {
    let changed = Vec::from_iter(old.1.files().filter(|&path| files[path] != old.0[path]));
    read_changed(&old.1, files, &changed)
}

/// All of it, with its spans, and with which parts are shared.
fn written_out(content: &Content) -> Vec<String> {
    let Content { entities, routines, templates, events, story, conditions, doors, walls, promises, .. } =
        content;
    let own = entities.iter().flat_map(|def| &def.npc).flat_map(|npc| npc.schedules.iter());
    let (mut addresses, mut places) =
        (Vec::new(), Vec::from_iter(entities.iter().flat_map(|def| &def.bound_places)));
    for schedule in routines.values().chain(events.iter().map(|event| &event.schedule)).chain(own) {
        addresses.extend([Arc::as_ptr(schedule).addr(), schedule.blocks.as_ptr().addr()]);
        for location in schedule.blocks.iter().flat_map(|block| block.locations()) {
            places.extend(if let Location::Place(place) = location { Some(place) } else { None });
        }
    }
    addresses.extend(places.into_iter().map(|place| Arc::as_ptr(place).addr()));
    let mut firsts = HashMap::new();
    let sharing =
        Vec::from_iter(addresses.iter().enumerate().map(|(index, at)| *firsts.entry(at).or_insert(index)));
    let texts = Vec::from_iter((1..content.sources.next_number()).map(|file| content.sources.text(file)));
    let rest = [
        format!("{:?}", (&content.warnings, &content.unsound, &content.allowances, &content.unnamed_sites)),
        format!("{:?}", (routines, templates, events, story, conditions, doors, walls, promises)),
        format!("{:?}", (content.digest(), content.cell_count, &content.sources, texts, sharing)),
    ];
    entities.iter().map(|def| format!("{def:?}")).chain(rest).collect()
}

fn steps(town: &Town, npc: &str) -> String {
    let told = |step: crate::Step<'_>| {
        let aim = (step.state(), step.place(), step.schedule(), step.block(), step.lost_seat());
        format!("{:?}\n", (step.start(), step.end(), aim, step.at(step.start())))
    };
    town.day(npc).unwrap().map(told).collect()
}

/// The hash, the events and everyone's steps, at some moments of the first days.
fn played(new_game: &Town) -> Vec<String> {
    let (mut town, mut told) = (new_game.clone(), Vec::new());
    for moment in ["1 00:00", "1 23:00", "2 12:00"] {
        town.advance(town.calendar().parse_moment(moment).unwrap()).unwrap();
        told.push(format!("{:?}", (town.hash(), Vec::from_iter(town.take_events()))));
        told.extend(town.npcs().map(|npc| steps(&town, npc)));
    }
    told
}

#[track_caller]
fn assert_same(quick: Vec<String>, cold: Vec<String>, case: &str) {
    quick.iter().zip(&cold).for_each(|(quick, cold)| assert_eq!(quick, cold, "{case}"));
    assert_eq!(quick.len(), cold.len(), "{case}");
}

#[test]
fn any_edits_give_what_a_cold_start_gives() {
    let seeds = std::env::var("TOWNCLOCK_SEEDS").map_or(12, |seeds| seeds.parse().unwrap());
    let (mut refused, mut in_part, mut with_kept_npcs, mut with_kept_days) = (0, 0, 0, 0);
    for seed in 0..seeds {
        let (mut rng, mut files) = (Rng::with_seed(seed), towns::town(seed, 14));
        let mods = Vec::from_iter((seed % 3 == 0).then(|| MOD.to_owned()));
        let mut old = (files.clone(), Arc::new(read_cold(&files, &mods).unwrap()));
        assert!(!old.1.has_errors(), "{:?}", old.1.warnings);
        let (mut game, mut sound) = (NewGame::new(old.1.clone(), &Options::new()).unwrap(), files.clone());
        for round in 0..30 {
            (0..rng.usize(4..9) / 4).for_each(|_| towns::edit(&mut files, &mut rng));
            let case = format!("seed {seed}, round {round}");
            let (quick, cold) = (read_again(&old, &files), read_cold(&files, &mods));
            assert_eq!(quick.as_ref().err(), cold.as_ref().err(), "{case}");
            match (Content::read_with_mods(&files, "town.json", &mods), &quick) {
                (Ok(plain), Ok(quick)) => assert_same(written_out(quick), written_out(&plain), &case),
                (Err(issues), Ok(quick)) => assert_eq!(*issues, quick.warnings, "{case}"),
                (plain, Err(issues)) => assert_eq!(plain.err().as_ref(), Some(issues), "{case}"),
            }
            let (Ok(quick), Ok(cold)) = (quick.map(Arc::new), cold) else {
                refused += 1;
                files = if rng.bool() { old.0.clone() } else { sound.clone() };
                continue;
            };
            assert_same(written_out(&quick), written_out(&cold), &case);
            game = game.after_edit(quick.clone(), &Options::new()).unwrap();
            assert_same(played(&game), played(&Town::new(cold).unwrap()), &case);
            in_part += u64::from(quick.has_errors());
            with_kept_npcs += u64::from(unchanged_npcs(&old.1, &quick).contains(&true));
            with_kept_days += u64::from(game.kept_days() > 0);
            if !quick.has_errors() {
                sound = files.clone();
            }
            // Otherwise it was a draft, as in a drag, and the next edit begins from the same text.
            if rng.usize(..4) > 0 {
                old = (files.clone(), quick);
            }
            files = if rng.usize(..3) == 0 { sound.clone() } else { old.0.clone() };
        }
    }
    let counts = [refused, in_part, with_kept_npcs, with_kept_days];
    assert!(counts.iter().all(|&count| count > 2 * seeds), "{counts:?}");
}

/// Notes which files are read.
struct Watched<'a>(&'a TownFiles, RefCell<Vec<String>>);

impl Files for Watched<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.1.borrow_mut().push(path.into());
        self.0.read(path)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        self.1.borrow_mut().push(folder.into());
        self.0.list(folder)
    }
}

#[test]
fn an_edit_to_one_npc_reads_and_compiles_little_but_her() {
    for seed in 0..4 {
        let (mut files, mods) = (towns::town(seed, 60), [MOD.to_owned()]);
        let old = Arc::new(read_cold(&files, &mods).unwrap());
        let id = json("'id': 'n30', ");
        let (path, text) = files.iter_mut().find(|(_, text)| text.contains(&id)).unwrap();
        *text = text.replace(&id, &json("'id': 'n30', 'speed': 3, "));
        let (path, watched) = (path.clone(), Watched(&files, RefCell::default()));
        let new = Arc::new(read_changed(&old, &watched, &[&path]).unwrap());
        assert_eq!(*watched.1.borrow(), [path]);
        assert!(old.worlds.iter().zip(&new.worlds).all(|(old, new)| Arc::ptr_eq(old, new)));

        // The mod changes n5, and the sheet n6.
        let rows = new.entities.iter().zip(unchanged_npcs(&old, &new));
        let read = rows.filter(|(def, is_kept)| def.npc.is_some() && !is_kept).map(|(def, _)| &*def.id);
        let mut read = Vec::from_iter(read.filter(|&id| id != "n6"));
        read.sort_unstable();
        assert_eq!(read, ["n30", "n5"], "seed {seed}");

        let before = NewGame::new(old, &Options::new()).unwrap();
        let after = before.after_edit(new, &Options::new()).unwrap();
        assert!(
            Arc::ptr_eq(&before.router, &after.router) && after.kept_days() > 30,
            "{}",
            after.kept_days()
        );
        assert_eq!(
            after.after_edit(after.content().clone(), &Options::new().seed(9)).unwrap().kept_days(),
            0
        );
    }
}

#[test]
fn an_npc_has_the_same_days_without_those_who_have_no_link_to_her() {
    let mut left_out = 0;
    for seed in 0..8 {
        let mut files = towns::town(seed, 14);
        // The beat moves n4, who takes a seat from others.
        let asks = json("'errand', 'when': {'where': {'npc': 'n7', 'at': 'lane/well'}}");
        files.entry("town.json".into()).and_modify(|text| {
            *text = text.replacen(&json("'errand', 'when': {'rain': false}"), &asks, seed as usize % 2);
        });
        let content = Arc::new(read_cold(&files, &[]).unwrap());
        let on_day = |content: Arc<Content>, day: u32| {
            let mut town = Town::new(content).unwrap();
            town.jump(Moment::start_of_day(day + 1).plus_millis(-1)).unwrap();
            town
        };
        for day in [1, 15] {
            let whole = on_day(content.clone(), day);
            for npc in whole.npcs() {
                let few = on_day(with_only_npc(&content, npc).into(), day);
                assert_eq!(steps(&few, npc), steps(&whole, npc), "seed {seed}: {npc} on day {day}");
                left_out += 14 - few.npcs().count();
            }
        }
    }
    assert!(left_out > 1_000, "{left_out}");
}
