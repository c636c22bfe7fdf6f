//! Blocks and their hooks, in schedules and in overrides.

use super::block_errors::marked;
use super::block_layout::{BlockLayout, TimedBlock};
use super::reader::ContentReader;
use crate::author::ids::id_span;
use crate::author::limits;
use crate::author::report::Report;
use crate::author::schema::fields;
use crate::content::{Block, Call, Hook, Location, Once, OverrideDef, Reserve, Unknown};
use crate::text::{Code, Decimal, Finding, Json, JsonKind, Member, Name, Span};

impl ContentReader<'_> {
    /// `span` is that of the schedule which holds the list.
    pub(super) fn blocks(&mut self, json: &Json, span: Span) -> BlockLayout {
        let (layout, errors) = self.catch(Unknown::Times, |reader| {
            let Some(listed) = reader.report.list(json) else { return BlockLayout::default() };
            let timed_blocks = listed.iter().map(|json| reader.timed_block(json)).collect();
            reader.lay_out(timed_blocks, span)
        });
        BlockLayout { blocks: marked(layout.blocks, errors), ..layout }
    }

    fn timed_block(&mut self, json: &Json) -> Option<TimedBlock> {
        self.report.object(json, "a block", &[fields::BLOCK_TIMES, fields::BLOCK])?;
        let from = self.report.required(json, "a block", "from");
        let from = self.report.time(from);
        let to = json.given("to").map(|to| Some((self.report.time(to)?, to.span)));
        let id = self.report.id(json.given("id")).map(|id| (id, id_span(json)));
        let block = self.block(json, "a block");
        let (errors, to) = (block.errors.clone(), to.map_or(Some(None), |to| to.map(Some)));
        let timed = from.zip(to).and_then(|(from, to)| self.with_times(block, id, from, to));
        if timed.is_none() {
            self.report.raise(errors);
        }
        timed
    }

    /// Reads an override. The caller reads `extra_keys` itself, and they are left out of what a save holds.
    pub fn override_def(&mut self, json: &Json, extra_keys: &[&str]) -> Option<OverrideDef> {
        let daily = json.given("blocks").is_some();
        let blocks = if let Some(blocks) = json.given("blocks") {
            self.report.object(
                json,
                "an override with `blocks`",
                &[fields::DAILY_BLOCKS, fields::ALLOW, extra_keys],
            );
            self.report.filled_list(blocks, "blocks")?;
            self.blocks(blocks, json.span).blocks
        } else {
            self.report.object(json, "an override", &[fields::BLOCK, fields::DAILY_BLOCKS, extra_keys])?;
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

    /// Reads all of a block but its id and its times.
    fn block(&mut self, json: &Json, what: &str) -> Block {
        let mark = self.report.mark();
        let at =
            self.report.required(json, what, "at").map(|at| self.destinations(json, at)).unwrap_or_default();
        let facing = json.given("facing").and_then(|json| self.facing(json)).map(Box::new);
        let (otherwise, roaming) = (self.location(json.given("else")), self.roaming(json));
        let report = &mut *self.report;
        let picks_nearest = report.choice(json.given("pick"), &fields::PICKS).unwrap_or(false);
        let usual = if picks_nearest { Reserve::Exclusive } else { Reserve::None };
        let reserve =
            json.given("reserve").map_or(Some(usual), |json| report.choice(json, &fields::RESERVES));
        if let Some(pick) = json.given("pick").filter(|_| picks_nearest && reserve == Some(Reserve::None)) {
            let message = "`pick` says which spot she reserves, but this block reserves none";
            report.add(Finding::new(Code::UnusedField, pick.span, message));
        }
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
            timing: report.choice(json.given("timing"), &fields::TIMINGS).unwrap_or_default(),
            speed: report.speed(json.given("speed")),
            priority: report.whole(json.given("priority"), 0..=u32::MAX).unwrap_or(0),
            interrupt: report.choice(json.given("interrupt"), &fields::INTERRUPTS).unwrap_or_default(),
            reserve: reserve.unwrap_or_default(),
            otherwise,
            jitter: report.count(json.given("jitter"), 0, limits::JITTER).unwrap_or(0),
            roaming,
            picks_nearest,
            facing,
            activity,
            tag,
            behavior,
            interaction,
            dialogue,
            tags: report.texts(json.given("tags")),
            on_start,
            on_arrive,
            on_end,
            errors: report.catch_since(mark, Unknown::Places).into(),
            span: json.span,
            ..Block::default()
        }
    }

    fn destinations(&mut self, block: &Json, json: &Json) -> Vec<Location> {
        if ["with", "distance", "follow"].iter().any(|key| json.get(key).is_some()) {
            return Vec::from_iter(self.escort(block, json));
        }
        let listed = if json.is_object() {
            self.report.object(json, "a choice of locations", &[fields::LOCATION_CHOICE]);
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
    pub(super) fn hook(&mut self, json: Option<&Json>) -> Hook {
        let Some(json) = self.object(json, "a hook", &[fields::APPEARANCE, fields::HOOK]) else {
            return Hook::default();
        };
        let animation = json
            .get("animation")
            .and_then(|json| if json.is_null() { Some(Name::default()) } else { self.text(json) });
        Hook { animation, visible: self.flag(json.given("visible")), ..self.say_and_calls(json, Once::No) }
    }

    /// Reads just the `say` and the `call` of an object. `usual` applies to a call with no `once`.
    pub fn say_and_calls(&mut self, json: &Json, usual: Once) -> Hook {
        let calls = json.given("call").map_or(&[][..], Json::one_or_many);
        let calls = calls.iter().filter_map(|json| self.call(json, usual)).collect();
        Hook { say: self.text(json.given("say")), calls, ..Hook::default() }
    }

    fn call(&mut self, json: &Json, usual: Once) -> Option<Call> {
        self.object(json, "a call", &[fields::CALL])?;
        let [group, method] = ["group", "method"].map(|key| {
            let name = self.required(json, "a call", key);
            self.filled_text(name)
        });
        let once = json.given("once").map_or(Some(usual), |json| match (json.as_bool(), json.as_str()) {
            (Some(true), _) => Some(Once::EachTime),
            (Some(false), _) => Some(Once::No),
            (_, Some("ever")) => Some(Once::Ever),
            _ => self.expected(json, r#"true, false or "ever""#),
        });
        Some(Call { group: group?, method: method?, once: once? })
    }
}
