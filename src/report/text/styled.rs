//! Text with looks, as data. Whatever goes in is made harmless first.

use crate::plain::plain;
use anstyle::{AnsiColor, Style};
use std::fmt::{Display, Write};
use std::ops::{Add, AddAssign, Range};

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Look {
    Plain,
    /// Results, and the names in headings.
    Strong,
    /// Notes, hints and what was dropped.
    Faint,
    /// Dice, and the bars of a chart.
    Accent,
    /// House rules, assumed figures and unused claims.
    Marked,
    Good,
    Bad,
}

impl Look {
    pub fn style(self) -> Style {
        match self {
            Look::Plain => Style::new(),
            Look::Strong => Style::new().bold(),
            Look::Faint => Style::new().dimmed(),
            Look::Accent => AnsiColor::Cyan.on_default(),
            Look::Marked => AnsiColor::Yellow.on_default(),
            Look::Good => AnsiColor::Green.on_default(),
            Look::Bad => AnsiColor::Red.on_default(),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Styled(Vec<(Look, String)>);

pub(crate) fn paint(look: Look, text: impl Display) -> Styled {
    let mut styled = Styled::default();
    styled.add_painted(look, &text.to_string());
    styled
}

impl Styled {
    pub fn join(parts: impl IntoIterator<Item = Styled>, between: &str) -> Styled {
        parts.into_iter().reduce(|all, part| all + between + part).unwrap_or_default()
    }

    /// As `+= paint(look, text)`, without making the part first.
    pub fn add_painted(&mut self, look: Look, text: &str) {
        self.push(look, &plain(text));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Without its looks.
    pub fn bare(&self) -> String {
        self.0.iter().map(|(_, text)| text.as_str()).collect()
    }

    /// With a terminal's codes for its looks.
    pub fn ansi(&self) -> String {
        let mut coded = String::new();
        for (look, text) in &self.0 {
            _ = write!(coded, "{0}{text}{0:#}", look.style());
        }
        coded
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| textwrap::core::display_width(text)).sum()
    }

    pub fn trim_end(mut self) -> Styled {
        while self.0.pop_if(|(_, text)| text.trim_end().is_empty()).is_some() {}
        if let Some((_, text)) = self.0.last_mut() {
            text.truncate(text.trim_end().len());
        }
        self
    }

    /// Broken at spaces, and indented. Each line has its line end.
    pub fn wrapped(&self, width: usize, first: &str, rest: &str) -> Styled {
        let (bare, mut lines, mut done) = (self.bare(), Styled::default(), 0);
        for (position, line) in
            textwrap::wrap(&bare, at_spaces(width, first, rest)).iter().enumerate()
        {
            let indent = if position == 0 { first } else { rest };
            // textwrap does not indent an empty line.
            let words = line.get(indent.len()..).unwrap_or_default();
            let start = done + bare[done..].find(words).unwrap_or(0);
            done = start + words.len();
            lines += Styled::from(indent) + self.slice(start..done) + "\n";
        }
        lines
    }

    fn slice(&self, bytes: Range<usize>) -> Styled {
        let (mut slice, mut start) = (Styled::default(), 0);
        for (look, text) in &self.0 {
            let within = |byte: usize| byte.saturating_sub(start).min(text.len());
            slice.push(*look, &text[within(bytes.start)..within(bytes.end)]);
            start += text.len();
        }
        slice
    }

    fn push(&mut self, look: Look, text: &str) {
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some((last, before)) if *last == look => before.push_str(text),
            _ => self.0.push((look, text.to_owned())),
        }
    }
}

/// Text of one look, indented. Unlike [`Styled::wrapped`], it breaks a word that is too long.
pub(super) fn filled(look: Look, text: &str, width: usize, first: &str, rest: &str) -> Styled {
    let options = textwrap::Options::new(width).initial_indent(first).subsequent_indent(rest);
    textwrap::wrap(&plain(text), options).iter().map(|line| paint(look, line) + "\n").collect()
}

/// Breaks only at spaces, so that a name or a path stays whole.
pub(super) fn at_spaces<'a>(width: usize, first: &'a str, rest: &'a str) -> textwrap::Options<'a> {
    textwrap::Options::new(width)
        .initial_indent(first)
        .subsequent_indent(rest)
        .break_words(false)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
}

impl From<&str> for Styled {
    fn from(text: &str) -> Styled {
        paint(Look::Plain, text)
    }
}

impl From<String> for Styled {
    fn from(text: String) -> Styled {
        paint(Look::Plain, text)
    }
}

impl<T: Into<Styled>> AddAssign<T> for Styled {
    fn add_assign(&mut self, more: T) {
        let mut more = more.into().0.into_iter();
        // Only the first part can have the look of the one before it.
        if let Some((look, text)) = more.next() {
            self.push(look, &text);
        }
        self.0.extend(more);
    }
}

impl<T: Into<Styled>> Add<T> for Styled {
    type Output = Styled;

    fn add(mut self, more: T) -> Styled {
        self += more;
        self
    }
}

impl FromIterator<Styled> for Styled {
    fn from_iter<I: IntoIterator<Item = Styled>>(parts: I) -> Styled {
        parts.into_iter().fold(Styled::default(), Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_look_goes_on_past_the_end_of_a_line() {
        let text = Styled::from("a long ") + paint(Look::Accent, "roll of dice") + " ends";
        let expected = Styled::from("  a long ") + paint(Look::Accent, "roll") + "\n    ";
        let expected = expected + paint(Look::Accent, "of dice") + "\n    ends\n";
        assert_eq!(text.wrapped(14, "  ", "    "), expected);
    }

    #[test]
    fn an_empty_line_can_be_indented() {
        assert_eq!(Styled::default().wrapped(20, "  ", "    ").bare(), "  \n");
        assert_eq!(Styled::from("a\n\nb").wrapped(20, "  ", "    ").bare(), "  a\n    \n    b\n");
    }

    #[test]
    fn only_our_own_codes_reach_the_terminal() {
        let text = paint(Look::Strong, "\u{1b}[2J") + "\u{1b}";
        assert_eq!(text.ansi(), "\u{1b}[1m<U+001B>[2J\u{1b}[0m<U+001B>");
    }
}
