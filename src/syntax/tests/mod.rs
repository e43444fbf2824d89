//! Tests of the parser, the formatter and the highlighter.

mod cases;
