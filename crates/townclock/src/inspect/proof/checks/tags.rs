//! Tags that conditions ask for and nobody has. An NPC made in play may have one, so alone it is no fault.

use std::collections::BTreeSet;

use crate::content::Condition;
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::logic::conditions;
use crate::text::{Code, Finding, Name, Span, nearest};

impl Prover<'_> {
    /// Returns help that names the first tag in these conditions that nobody has.
    pub fn missing_tag<'c>(&mut self, conditions: impl IntoIterator<Item = &'c Condition>) -> Option<String> {
        let (tag, _, near) = self.missing_tags(conditions).into_iter().next()?;
        let help = format!("nobody has the tag `{tag}`");
        self.record.told_tags.insert(tag.clone());
        self.told_tags.insert(tag);
        Some(near.map_or_else(|| help.clone(), |near| format!("{help}; did you mean `{near}`?")))
    }

    /// Reports the missing tags that look like misspellings, unless another message has named them.
    pub fn report_misspelt_tags(&mut self) {
        for (tag, span, near) in self.missing_tags(conditions(self.content)) {
            let Some(near) = near.filter(|_| !self.content.allowances.covers(Code::NearName, span)) else {
                continue;
            };
            let finding = Finding::new(Code::NearName, span, format!("nobody has the tag `{tag}`"));
            if self.told_tags.insert(tag) {
                self.causes.add(finding.help(format!("did you mean `{near}`?")), None);
            }
        }
    }

    /// Lists the missing tags, each with where it is first asked for and the tag that may have been meant.
    fn missing_tags<'c>(
        &self,
        conditions: impl IntoIterator<Item = &'c Condition>,
    ) -> Vec<(Name, Span, Option<Name>)> {
        let (mut asked, mut seen) = (Vec::new(), BTreeSet::new());
        for condition in conditions {
            condition.for_each_leaf(&mut |leaf| {
                if let Condition::Tag(tag, span) = leaf
                    && !self.tags.contains(&**tag)
                    && seen.insert(tag)
                {
                    asked.push((tag.clone(), *span, nearest(tag, self.tags.iter().copied()).map(Name::from)));
                }
            });
        }
        asked
    }
}
