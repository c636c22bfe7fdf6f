//! Blocks and their hooks, in schedules and in overrides.

use super::{Reader, Slot, Timetable, id_span};
use crate::author::limits;
use crate::author::report::Report;
use crate::content::{Block, Call, Hook, Interrupt, Location, OverrideDef, Reserve, Timing};
use crate::text::{Code, Decimal, Finding, Json, JsonKind, Member, Name, Span};

const BLOCK_KEYS: &[&str] = &[
    "id",
    "at",
    "activity",
    "speed",
    "tag",
    "behavior",
    "interaction",
    "tags",
    "dialogue",
    "facing",
    "timing",
    "priority",
    "interrupt",
    "reserve",
    "else",
    "jitter",
    "wander",
    "patrol",
    "on_start",
    "on_arrive",
    "on_end",
    "allow",
];
pub(in crate::author) const TIMINGS: [(&str, Timing); 3] =
    [("depart", Timing::Depart), ("arrive", Timing::Arrive), ("appear", Timing::Appear)];
pub(in crate::author) const INTERRUPTS: [(&str, Interrupt); 3] =
    [("resume", Interrupt::Resume), ("skip", Interrupt::Skip), ("never", Interrupt::Never)];
pub(in crate::author) const RESERVES: [(&str, Reserve); 3] =
    [("none", Reserve::None), ("shared", Reserve::Shared), ("exclusive", Reserve::Exclusive)];

impl Reader<'_> {
    /// `span` is that of the schedule which holds the list.
    pub(super) fn blocks(&mut self, json: &Json, span: Span) -> Timetable {
        let Some(listed) = self.report.list(json) else { return Timetable::default() };
        let slots = listed.iter().map(|json| self.timed_block(json)).collect();
        self.timetable(slots, span)
    }

    fn timed_block(&mut self, json: &Json) -> Option<Slot> {
        self.report.object(json, "a block", &[&["from", "to"], BLOCK_KEYS])?;
        let from = self.report.required(json, "a block", "from");
        let from = self.report.time(from);
        let to = json.given("to").map(|to| Some((self.report.time(to)?, to.span)));
        let id = self.report.id(json.given("id")).map(|id| (id, id_span(json)));
        let block = self.block(json, "a block");
        self.slot(block, id, from?, to.map_or(Some(None), |to| to.map(Some))?)
    }

    /// `extra_keys` are the caller's, and are left out of what a save holds.
    pub fn override_def(&mut self, json: &Json, extra_keys: &[&str]) -> Option<OverrideDef> {
        let daily = json.given("blocks").is_some();
        let blocks = if let Some(blocks) = json.given("blocks") {
            self.report.object(json, "an override with `blocks`", &[&["blocks", "allow"], extra_keys]);
            self.report.filled_list(blocks, "blocks")?;
            self.blocks(blocks, json.span).blocks
        } else {
            self.report.object(json, "an override", &[BLOCK_KEYS, &["blocks"], extra_keys])?;
            let id = self.report.id(json.given("id")).unwrap_or_else(|| "override".into());
            [Block { id, minutes: crate::time::DAY_MINUTES, ..self.block(json, "an override") }].into()
        };
        let mut saved = self.without_unknown_fields(json);
        extra_keys.iter().for_each(|key| drop(saved.remove(key)));
        Some(OverrideDef { blocks, daily, json: saved.canonical_in_millionths().to_string().into() })
    }

    /// A town file's unknown field is only a warning, but would be an error when a save is read back.
    fn without_unknown_fields(&self, json: &Json) -> Json {
        let is_known = |member: &&Member| !self.report.unknown_fields.contains(&member.key_span);
        match &json.kind {
            JsonKind::List(items) => items.iter().map(|item| self.without_unknown_fields(item)).collect(),
            JsonKind::Object(members) => Json::object(
                members
                    .iter()
                    .filter(is_known)
                    .map(|member| (member.key.clone(), self.without_unknown_fields(&member.value))),
            ),
            // 7.0 and 7 are one number.
            _ => json.as_millionths().map_or_else(|| json.clone(), |number| Decimal(number).into()),
        }
    }

    /// All but the id and the times.
    fn block(&mut self, json: &Json, what: &str) -> Block {
        let at = self.report.required(json, what, "at").map(|at| self.destinations(at)).unwrap_or_default();
        let (otherwise, roaming) = (self.location(json.given("else")), self.roaming(json));
        let report = &mut *self.report;
        let reserve =
            json.given("reserve").map_or(Some(Reserve::None), |json| report.choice(json, &RESERVES));
        if let (Some(Reserve::None), Some(otherwise)) = (reserve, json.given("else")) {
            let message = "`else` is where she goes when she gets no spot, but this block reserves none";
            let help = "add \"reserve\": \"exclusive\", or leave out `else`";
            report.add(Finding::new(Code::UnusedField, otherwise.span, message).help(help.to_owned()));
        }
        let [activity, tag, behavior, interaction, dialogue] =
            ["activity", "tag", "behavior", "interaction", "dialogue"]
                .map(|key| report.text(json.given(key)));
        let [on_start, on_arrive, on_end] =
            ["on_start", "on_arrive", "on_end"].map(|key| report.hook(json.given(key)).into());
        Block {
            at,
            timing: report.choice(json.given("timing"), &TIMINGS).unwrap_or_default(),
            speed: report.speed(json.given("speed")),
            priority: report.whole(json.given("priority"), 0..=u32::MAX).unwrap_or(0),
            interrupt: report.choice(json.given("interrupt"), &INTERRUPTS).unwrap_or_default(),
            reserve: reserve.unwrap_or_default(),
            otherwise,
            jitter: report.count(json.given("jitter"), 0, limits::JITTER).unwrap_or(0),
            roaming,
            facing: report.facing(json.given("facing")),
            activity,
            tag,
            behavior,
            interaction,
            dialogue,
            tags: report.texts(json.given("tags")),
            on_start,
            on_arrive,
            on_end,
            span: json.span,
            ..Block::default()
        }
    }

    fn destinations(&mut self, json: &Json) -> Vec<Location> {
        let listed = if json.is_object() {
            self.report.object(json, "a choice of locations", &[&["one_of"]]);
            let one_of = self.report.required(json, "a choice of locations", "one_of");
            self.report.filled_list(one_of, "locations").unwrap_or_default()
        } else {
            std::slice::from_ref(json)
        };
        // `collect` would leave room for four, in each of a town's very many blocks.
        let mut locations = Vec::with_capacity(listed.len());
        locations.extend(listed.iter().filter_map(|json| self.location(json)));
        locations
    }
}

impl Report {
    fn hook(&mut self, json: Option<&Json>) -> Hook {
        let Some(json) = self.object(json, "a hook", &[&["animation", "visible", "say", "call"]]) else {
            return Hook::default();
        };
        let animation = json
            .get("animation")
            .and_then(|json| if json.is_null() { Some(Name::default()) } else { self.text(json) });
        Hook { animation, visible: self.flag(json.given("visible")), ..self.bodiless_hook(json) }
    }

    /// Just the `say` and the `call` of an object.
    pub fn bodiless_hook(&mut self, json: &Json) -> Hook {
        let calls = json.given("call").map_or(&[][..], Json::one_or_many);
        let calls = calls.iter().filter_map(|json| self.call(json)).collect();
        Hook { say: self.text(json.given("say")), calls, ..Hook::default() }
    }

    fn call(&mut self, json: &Json) -> Option<Call> {
        self.object(json, "a call", &[&["group", "method", "once"]])?;
        let [group, method] = ["group", "method"].map(|key| {
            let name = self.required(json, "a call", key);
            self.filled_text(name)
        });
        let once = self.flag(json.given("once")).unwrap_or(false);
        Some(Call { group: group?, method: method?, once })
    }
}

/// Every location that a block names.
pub(in crate::author) fn locations_of(block: &Block) -> impl Iterator<Item = &Location> {
    let stops = match &block.roaming {
        Some(crate::content::Roaming::Patrol(stops)) => &stops[..],
        _ => &[],
    };
    block.at.iter().chain(&block.walk_from).chain(&block.otherwise).chain(stops.iter().map(|stop| &stop.at))
}
