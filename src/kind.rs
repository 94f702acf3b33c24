//! The kinds of line. js/engine/kinds.js lists them in the same order, and docs/rules.md describes them.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
#[repr(u8)]
pub enum Kind {
    #[default]
    Text,
    Blank,
    Repeat,
    Boilerplate,
    Progress,
    Pass,
    Skip,
    Notice,
    Frame,
    Heading,
    Step,
    Row,
    Detail,
    Explanation,
    Pointer,
    Mention,
    Trace,
    Prefix,
    Summary,
    Status,
    Warning,
    Error,
    Failure,
    Verdict,
}

impl Kind {
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Text | Self::Mention | Self::Trace)
    }

    pub fn is_noise(self) -> bool {
        matches!(self, Self::Progress | Self::Pass)
    }

    pub fn is_error(self) -> bool {
        matches!(self, Self::Error | Self::Failure | Self::Verdict)
    }

    pub fn is_evidence(self) -> bool {
        self.is_error() || matches!(self, Self::Summary | Self::Status | Self::Warning)
    }

    /// Whether the lines below it can belong to it.
    pub fn leads(self) -> bool {
        matches!(self, Self::Warning | Self::Error | Self::Failure | Self::Frame)
    }

    /// Whether it belongs to a line above it.
    pub fn follows(self) -> bool {
        matches!(self, Self::Detail | Self::Explanation | Self::Pointer)
    }
}
