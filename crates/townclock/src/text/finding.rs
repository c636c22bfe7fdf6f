//! Something wrong with a town, before its span has been turned into a file, a line and a field.

use super::{Affected, Fix, Name, Span};

/// Whether an issue stops a town from being used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Probably a slip, but the town works.
    Warning,
    /// It must be mended.
    Error,
}

impl Severity {
    /// `warning` or `error`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

macro_rules! codes {
    ($($code:ident $name:literal $severity:ident,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Code {
            $($code,)+
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$code,)+];

            /// Its name, and its usual severity.
            pub fn describe(self) -> (&'static str, Severity) {
                match self {
                    $(Self::$code => ($name, Severity::$severity),)+
                }
            }
        }
    };
}

codes! {
    Syntax "syntax" Error,
    MissingField "missing-field" Error,
    BadValue "bad-value" Error,
    DuplicateId "duplicate-id" Error,
    Limit "limit" Error,
    Unreadable "unreadable" Error,
    Encoding "encoding" Error,
    MixedEncodings "mixed-encodings" Warning,
    LeftOut "left-out" Warning,
    UnknownField "unknown-field" Warning,
    UnusedField "unused-field" Warning,
    UnknownName "unknown-name" Error,
    NearName "near-name" Warning,
    HiddenKey "hidden-key" Warning,
    OffWalkable "off-walkable" Error,
    EmptyBlock "empty-block" Error,
    Overlap "overlap" Error,
    Circle "circle" Error,
    Gap "gap" Warning,
    DanglingPortal "dangling-portal" Warning,
    Unreachable "unreachable" Error,
    NeverArrives "never-arrives" Error,
    CutShort "cut-short" Warning,
    Late "late" Warning,
    LongWait "long-wait" Warning,
    Stranded "stranded" Warning,
    MissedMeeting "missed-meeting" Warning,
    LeftBehind "left-behind" Warning,
    Teleport "teleport" Warning,
    Overbooked "overbooked" Error,
    SharedSpot "shared-spot" Warning,
    Shadowed "shadowed" Warning,
    NoSchedule "no-schedule" Warning,
    EventClash "event-clash" Warning,
    DroppedSchedule "dropped-schedule" Warning,
    StoryCycle "story-cycle" Error,
    BrokenPromise "broken-promise" Error,
    ModConflict "mod-conflict" Warning,
    Unproved "unproved" Warning,
}

impl Code {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.describe().0 == name)
    }

    /// Whether `allow` may name it. An error that stops a town from being read cannot be allowed.
    pub fn can_be_allowed(self) -> bool {
        use Code::{BrokenPromise, NeverArrives, Overbooked, StoryCycle, Unreachable};
        self.describe().1 == Severity::Warning
            || matches!(self, Unreachable | NeverArrives | Overbooked | StoryCycle | BrokenPromise)
    }

    /// The names of those that can be allowed.
    pub fn allowable<'a>() -> impl Iterator<Item = &'a str> {
        Self::ALL.iter().filter(|code| code.can_be_allowed()).map(|code| code.describe().0)
    }

    /// The names of those that are usually warnings.
    pub fn warnings<'a>() -> impl Iterator<Item = &'a str> {
        let described = Self::ALL.iter().map(|code| code.describe());
        described.filter(|(_, severity)| *severity == Severity::Warning).map(|(name, _)| name)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub code: Code,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    pub fixes: Vec<Fix>,
    pub npc: Option<Name>,
    pub block: Option<String>,
    pub also: Vec<Affected>,
    pub pairs: Vec<[String; 2]>,
    pub time: Option<String>,
    /// The field at fault, where the span can only show the object that should hold it.
    pub inner_field: Option<Name>,
    /// What tells it from other findings at the same place, such as those about two tiles of one layer.
    pub subject: Option<Name>,
}

impl Finding {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        let (severity, message) = (code.describe().1, message.into());
        Self {
            code,
            severity,
            span,
            message,
            help: None,
            fixes: Vec::new(),
            npc: None,
            block: None,
            also: Vec::new(),
            pairs: Vec::new(),
            time: None,
            inner_field: None,
            subject: None,
        }
    }

    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn at_time(self, time: String) -> Self {
        Self { time: Some(time), ..self }
    }

    pub fn within(self, field: &str) -> Self {
        Self { inner_field: Some(field.into()), ..self }
    }

    pub fn about(self, subject: Option<Name>) -> Self {
        Self { subject, ..self }
    }

    /// The whole path to the field at fault, given the path to its span.
    pub fn field_under(&self, path: String) -> String {
        match &self.inner_field {
            Some(inner) if path.is_empty() => inner.to_string(),
            Some(inner) => format!("{path}.{inner}"),
            None => path,
        }
    }

    /// The message and the help in one.
    pub fn sentence(&self) -> String {
        self.help.as_ref().map_or_else(|| self.message.clone(), |help| format!("{}; {help}", self.message))
    }
}

#[cfg(test)]
mod tests {
    use super::Code;

    #[test]
    fn the_manual_has_an_entry_for_each_code_with_its_severity() {
        let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/diagnostics.md");
        let manual = std::fs::read_to_string(manual).unwrap();
        for (name, severity) in Code::ALL.iter().map(|code| code.describe()) {
            assert!(manual.contains(&format!("\n| `{name}` | {}", severity.name())), "{name}");
        }
    }
}
