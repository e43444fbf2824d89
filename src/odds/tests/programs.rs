//! Generates small programs that are sure to pass the checker.

use proptest::prelude::*;
use proptest::sample::select;

pub(super) const RULES: &str = r#"
choice Side { Red, Blue }
ladder Nerve { Broken, Wavering, Steady }
die skew { 0, 0, 1, 5 }
state alarms = 0
state ground: 0 to 3 = 1
state held(side: Side) = 0
state seen: list of number = []
kind Unit {
  strength: 0 to 4 = 3
  weak = strength < 2
}
roster Unit {
  id    | strength
  line  | 4
  levy  | 2
}
modifiers edge(unit: Unit) {
  aimed | +1 each | "Aimed"
  worn  | -1      | "Worn" if unit.weak
  one of {
    hedge | -1 | "Hedge"
    high  | +2 | "High" if ground > 1
  }
}
deck pips reshuffles {
  2 | 1
  1 | 2 do { alarms += 1 }
  1 | 3 if ground > 0
}
deck orders(side: Side) { 1 | n for n in 1 to 3 }
table luck(shift = 0) on d3 + shift {
  1 or less | 0
  2         | d2
  3+        | 2 do { ground += 1 }
}
rule hits(rolled: pool of number, needs) { count(rolled, >= needs) }
rule handful(n) { (n)d3 }
rule shot(unit: Unit) { if d3 + edge(unit) >= 3 { 1 } else { 0 } }
rule wound(unit: Unit, by) {
  require unit.strength > 0 else "gone"
  unit.strength -= by
  unit.strength
}
rule again(n) gives number { if n <= 0 or d2 == 1 { n } else { 1 + again(n - 1) + alarms } }
"#;

fn pool() -> BoxedStrategy<String> {
    let suffix = select(vec!["", "", "kh2", "kl2", "dh", "dl", "ro1", "ro>1", "kh1"]);
    let dice = (0..5u32, select(vec!["d2", "d3", "dF"]), suffix.clone(), suffix)
        .prop_map(|(count, die, a, b)| format!("{count}{die}{a}{b}"));
    let other = select(vec![
        "(3 of skew)",
        "(2 of 2d2)",
        "(3 of d2kh1)",
        "handful(3)",
        "pool(2d2, d3)",
        "reroll(3d3, 1)",
        "reroll(3d2kh2, < 2)",
        "(2 of d2)",
        "highest(4d3, 2)",
        "lowest(pool(2d3, skew), 2)",
    ]);
    prop_oneof![2 => dice, 1 => other.prop_map(String::from)].boxed()
}

/// A number read from the pool `r`. `x` is a number.
fn reading() -> impl Strategy<Value = &'static str> {
    select(vec![
        "sum(r)",
        "count(r)",
        "count(r, 2+)",
        "count(r, 1, 3)",
        "count(r, odd)",
        "count(r, >= x)",
        "hits(r, x)",
        "hits(r, d2)",
        "sum(highest(r, 2))",
        "sum(lowest(r, 1))",
        "count(highest(r, 3), 2)",
        "(if count(r) > 1 { r[2] } else { 9 })",
        "(if count(r) > 0 { highest(r) - lowest(r) } else { 0 })",
        "sum(r where it > 1)",
        "sum(without(r, 2))",
        "count(pool(r, d2), 2)",
    ])
}

pub(super) fn dice_reading() -> impl Strategy<Value = String> {
    (pool(), prop::collection::vec(reading(), 1..4)).prop_map(|(pool, readings)| {
        format!("let x = 2; let r = {pool}; [{}]", readings.join(", "))
    })
}

fn number() -> BoxedStrategy<String> {
    let plain = vec![
        "1",
        "2",
        "x",
        "y",
        "d2",
        "d3",
        "skew",
        "alarms",
        "ground",
        "held(Red)",
        "levy.strength",
        "sum(seen)",
        "draw(pips)",
        "take(orders(Red))",
        "sum(left(pips))",
        "luck",
        "luck(y)",
        "luck at d2",
        "shot(levy)",
        "(shot(line) with 2 aimed)",
        "(shot(line) + shot(levy) with hedge for levy)",
        "wound(levy, 1)",
        "wound(choose(all Unit, \"Who?\"), d2)",
        "again(2)",
        "sum(2 of shot(levy))",
        "count(2 of draw(pips), 1)",
        "rung(Wavering up d3 - 2)",
        "(d2 + d3 rolling 2)",
    ];
    let leaf = prop_oneof![4 => select(plain).prop_map(|number| format!("({number})")), 1 => reading().prop_map(String::from)];
    leaf.prop_recursive(2, 4, 2, |inner| {
        let form = select(vec![
            "($ + &)",
            "($ - &)",
            "($ * &)",
            "min($, &)",
            "(if $ > 1 { & } else { 0 })",
            "($ mod 2 + &)",
        ]);
        (form, inner.clone(), inner).prop_map(|(form, a, b)| form.replace('$', &a).replace('&', &b))
    })
    .boxed()
}

fn statements() -> BoxedStrategy<String> {
    let forms = vec![
        "x = @",
        "y += @",
        "x -= @",
        "alarms += @",
        "ground -= @",
        "held(Red) += @",
        "seen += @",
        "levy.strength -= @",
        "say \"{@}\"",
        "require @ < 3 else \"too high\"",
    ];
    let simple = prop_oneof![
        8 => (select(forms), number()).prop_map(|(form, number)| form.replace('@', &number)),
        1 => pool().prop_map(|pool| format!("r = {pool}")),
        1 => Just("shuffle(pips)".to_owned()),
        1 => Just("for i in 1 to count(r) { if r[i] > 1 { x += 1 } else { y -= 1 } }".to_owned()),
    ];
    let statement = simple.prop_recursive(2, 4, 2, |inner| {
        let form = select(vec![
            "if @ > 1 { $ } else { & }",
            "if @ == 2 { $; return x }",
            "for i in 1 to 2 { $ }",
            "{ let n = 0; while n < 2 and @ > 1 { n += 1; $ } }",
            "when @ { 1 | { $ }; else | { & } }",
        ]);
        let fill = |(form, number, a, b): (&str, String, String, String)| {
            form.replace('@', &number).replace('$', &a).replace('&', &b)
        };
        (form, number(), inner.clone(), inner).prop_map(fill)
    });
    prop::collection::vec(statement, 1..4).prop_map(|statements| statements.join("\n  ")).boxed()
}

/// Rules, and a line to ask the odds of.
pub(super) fn program() -> impl Strategy<Value = (String, String)> {
    let line = select(vec![
        "main(1)",
        "main(d2)",
        "main(1); alarms",
        "[main(2), ground, levy.strength]",
        "main(0); count(left(pips))",
    ]);
    (pool(), statements(), number(), line).prop_map(|(pool, statements, result, line)| {
        (format!("{RULES}rule main(x) gives number {{\n  let y = 0\n  let r = {pool}\n  {statements}\n  {result}\n}}\n"), line.to_owned())
    })
}
