//! Prints what `show` and `help` say.

use super::Outcome;
use super::console::Console;
use crate::diagnostic::Diagnostic;
use crate::report::show::{Page, View};
use serde_json::json;

type Writer = fn(View, &str, usize) -> Result<Page, Diagnostic>;

/// In JSON the page stands under the name of its command, beside what every line has.
pub(super) fn print(console: &Console, command: &str, write: Writer, name: &str) -> Outcome {
    let (out, session) = (console.out, &console.session);
    let page = write(View::of(session), name, out.width())?;
    if out.json {
        out.object(
            &json!({ "value": null, "seed": session.seed(), "trace": [], command: page.json }),
        );
    } else {
        out.print(&page.text);
    }
    Ok(())
}
