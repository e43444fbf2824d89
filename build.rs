//! The games in `rules/` are embedded, so a change there must rebuild the program.

fn main() {
    println!("cargo::rerun-if-changed=rules");
}
