//! The handlers of `patch` and `unpatch`. They need both `author` and `save`.

use std::sync::Arc;

use crate::Error;
use crate::content::{Content, Patch};
use crate::live::{Object, Town};

pub(crate) fn patch(town: &mut Town, id: &str, Object(fields): &Object) -> Result<(), Error> {
    if let Some(stray) = fields.members().iter().find(|member| &*member.key != "content") {
        let error = Error::unknown("field", &stray.key, ["id", "content", "expect"]);
        return Err(Error::new(
            error.kind(),
            format!("{error}; all that a patch holds goes in its `content`"),
        ));
    }
    let body = fields.given("content").ok_or_else(|| Error::bad_value("the line has no `content`"))?;
    let (new, mut patches) = (crate::author::read_patch(id, body)?, town.content.patches().to_vec());
    let old = match patches.iter_mut().find(|patch| *patch.id == *id) {
        Some(old) if old.text == new.text => return Ok(()),
        Some(old) => Some(std::mem::replace(old, new.clone())),
        None => {
            patches.push(new.clone());
            None
        }
    };
    change(town, patches, [old.as_ref(), Some(&new)], &format!("the patch `{id}` is refused"))
}

pub(crate) fn unpatch(town: &mut Town, id: &str) -> Result<(), Error> {
    if town.state.orphaned.patches.contains_key(id) {
        town.forget_carried_patch(id);
        return Ok(());
    }
    let (old, mut patches) = (named(town, id)?.clone(), town.content.patches().to_vec());
    patches.retain(|patch| !Arc::ptr_eq(patch, &old));
    change(town, patches, [Some(&old), None], &format!("the patch `{id}` is still needed"))
}

pub(crate) fn patches(town: &Town) -> impl Iterator<Item = &str> {
    town.content.patches().iter().map(|patch| &*patch.id)
}

pub(crate) fn patch_content<'t>(town: &'t Town, id: &str) -> Result<&'t str, Error> {
    match town.state.orphaned.patches.get(id) {
        Some(text) => Ok(text),
        None => Ok(&named(town, id)?.text),
    }
}

/// A patch that did not fit at a load may fit now, as a barn's job does once the barn has been moved.
fn retry_carried(town: &mut Town) {
    if town.state.orphaned.patches.is_empty() {
        return;
    }
    for (patch, follows) in town.carried_patches() {
        let mut patches = town.content.patches().to_vec();
        let last_before = patches.iter().rposition(|other| follows.iter().any(|id| **id == *other.id));
        patches.insert(last_before.map_or(0, |last| last + 1), patch.clone());
        if town.content.with_patches(patches).is_ok_and(|content| town.rebuild(content).is_ok()) {
            town.forget_carried_patch(&patch.id);
        }
    }
}

fn named<'t>(town: &'t Town, id: &str) -> Result<&'t Arc<Patch>, Error> {
    town.content
        .patches()
        .iter()
        .find(|patch| *patch.id == *id)
        .ok_or_else(|| Error::unknown("patch", id, patches(town)))
}

/// `changed` are the patch that goes and the patch that comes. `refusal` begins any error.
fn change(
    town: &mut Town,
    patches: Vec<Arc<Patch>>,
    changed: [Option<&Arc<Patch>>; 2],
    refusal: &str,
) -> Result<(), Error> {
    let forget_replaced =
        |town: &mut Town| changed[1].iter().for_each(|new| town.forget_carried_patch(&new.id));
    let small = town.content.with_small_change(&patches, changed);
    if let Some((content, _)) = small.filter(|(_, touched)| !town.has_own_place_on(touched))
        && check_new_doors(town, &content).is_ok()
        && let Some(router) = town.router_that_agrees(&content)
    {
        town.take_small_change(content, router);
        forget_replaced(town);
        return Ok(());
    }
    let content = town.content.with_patches(patches).map_err(|issues| Error::with_issues(refusal, issues))?;
    let applied = check_new_doors(town, &content).and_then(|()| town.rebuild(content));
    applied.map_err(|error| Error::new(error.kind(), format!("{refusal}: {error}")))?;
    forget_replaced(town);
    // A small change leaves every grid as it is, and so cannot make a carried patch fit.
    retry_carried(town);
    Ok(())
}

/// A door may be walled up, but one that is walled up as it is made is a slip.
fn check_new_doors(town: &Town, content: &Content) -> Result<(), Error> {
    let is_old = |id| town.content.doors.iter().chain(&town.content.base().doors).any(|door| door.id == id);
    for (door, portal) in content.doors.iter().zip(content.atlas.portals()) {
        if let Some(site) = [portal.from, portal.to].into_iter().find(|&site| content.closed.contains(site))
            && !is_old(door.id.clone())
        {
            let at = content.label(&site.into());
            return Err(Error::bad_value(format!(
                "the portal `{}` ends at {at}, which a patch closes; leave that cell open",
                door.id
            )));
        }
    }
    Ok(())
}
